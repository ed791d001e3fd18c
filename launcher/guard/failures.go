package guard

import "cmp"

func (g *Guard) failing() bool {
	return g.Guard.Failures > 0 && g.Session.Failures >= int(g.Guard.Failures)
}

// Call counts one tool call, and suggests a higher gear once in a run of
// failures. Only the failing tool ends a run: an edit between two failing tests does not.
func (g *Guard) Call(tool string, failed bool) {
	s := g.Session
	if !failed {
		if tool == s.Failing {
			s.Failures, s.Failing = 0, ""
		}
		return
	}
	s.Failures, s.Failing = s.Failures+1, tool
	if g.silent() || s.Failures != int(g.Guard.Failures) {
		return
	}
	advice := "/gear xhigh gives the next prompt more thought"
	switch effort := cmp.Or(s.Gear, g.Effort); {
	case g.Name == creative || effort == "max" || !takesEffort(g.Model):
		advice = "A hint from you may help"
	case effort == "xhigh":
		advice = "/gear max gives the next prompt more thought"
	}
	g.warnf("failures", "%d calls in a row have failed. %s", s.Failures, advice)
}
