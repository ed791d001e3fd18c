package guard

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"claudecut/launcher/ui"
)

// A mechanical edit is asked for in a prompt no longer than this.
const mechanicalPrompt = 200

// ParseGear splits the arguments of /gear into a level and a prompt.
func ParseGear(args string) (level, prompt string, err error) {
	levels := []string{"low", "medium", "high", "xhigh", "max"}
	args = strings.TrimSpace(args) + " "
	at := strings.IndexFunc(args, unicode.IsSpace)
	level, prompt = strings.ToLower(strings.TrimRight(args[:at], ":,")), strings.TrimSpace(args[at:])
	switch {
	case level == "":
		err = ui.Errorf("/gear needs a level").Hint("type /gear %s [prompt]", strings.Join(levels, "|"))
	case !slices.Contains(levels, level):
		err = ui.Errorf("no gear %q, so nothing was sent", ui.Clip(level, 20)).Hint("%s", ui.Suggest(level, levels))
	}
	return level, prompt, err
}

// GearText is what follows /gear's arguments in the request. A long prompt is
// not paid for twice, unless it names a file, which is attached only from here.
func GearText(prompt string) string {
	if len(prompt) <= mechanicalPrompt || strings.Contains(prompt, "@") {
		return prompt
	}
	return "My request is in the arguments above, after the effort level."
}

// Arm sets the gear for the next turn, and says what will happen.
func (g *Guard) Arm(level string) string {
	if g.Session.Armed = level; !takesEffort(g.Model) {
		return g.noEffort()
	}
	return fmt.Sprintf("your next prompt runs at %s effort%s", level, g.shiftPrice())
}

func (g *Guard) noEffort() string {
	return g.Model + " has no effort setting, so the gear does nothing"
}

// Shift picks the gear of the turn that prompt starts, or none.
func (g *Guard) Shift(prompt string) {
	s := g.Session
	// A notification starts a turn too, and must not use up the user's gear.
	if s.Gear = ""; prompt == "" {
		return
	}
	s.Gear, s.Armed = s.Armed, ""
	if !takesEffort(g.Model) {
		if s.Gear != "" {
			g.add(Verdict{Tell: g.noEffort()})
		}
		s.Gear = ""
		return
	}
	if s.Gear != "" {
		g.add(Verdict{Kind: "gear", Reason: s.Gear, Tell: fmt.Sprintf("this turn runs at %s effort%s", s.Gear, g.shiftPrice())})
		return
	}
	// No gear saves what a rewrite of the cache costs, so that is left to the user.
	// So is the effort of a slash command, such as the /wrap that follows a bad run.
	if g.Gears != "auto" || strings.HasPrefix(prompt, "/") || g.shiftPrice() != "" {
		return
	}
	why := ""
	switch {
	case g.failing() || mentions(prompt, g.Guard.MaxWords):
		if s.MaxTurns >= int(g.Guard.MaxTurns) {
			return
		}
		s.MaxTurns++
		s.Gear, s.Failures, why = "max", 0, fmt.Sprintf("a hard fault (%d of %d this session)", s.MaxTurns, g.Guard.MaxTurns)
	case len(prompt) <= mechanicalPrompt && mentions(prompt, g.Guard.LowWords) && !mentions(prompt, g.Guard.DeepWords):
		s.Gear, why = "low", "a mechanical edit"
	default:
		return
	}
	v := Verdict{Kind: "gear", Reason: "auto " + s.Gear}
	if !g.silent() {
		v.Tell = fmt.Sprintf("this turn runs at %s effort, for %s", s.Gear, why)
	}
	g.add(v)
}

// shiftPrice is the end of a sentence that says what a change of effort costs, or "".
func (g *Guard) shiftPrice() string {
	if g.Context == 0 || !g.Warm || effortPerMessage(g.Model) && !g.PlainAPI {
		return ""
	}
	price := ""
	if extra := g.Rates.Write - g.Rates.Read; extra > 0 {
		price = ", about " + ui.Dollars(float64(g.Context)*extra) + " each time"
	}
	return fmt.Sprintf(". Here a change of effort breaks the cache: %s tokens are written again, now and on the way back%s", ui.Tokens(g.Context), price)
}

// generation is 55 for claude-opus-5-5 and 50 for claude-opus-5, or 0 for a name with no number.
func generation(model string) int {
	var digits []int
	for word := range strings.FieldsFuncSeq(model, func(r rune) bool { return strings.ContainsRune("-.@[", r) }) {
		if n, err := strconv.Atoi(word); err == nil && len(word) == 1 {
			digits = append(digits, n)
		}
	}
	digits = append(digits, 0, 0)
	return 10*digits[0] + digits[1]
}

// effortPerMessage is true for a model whose effort can change without breaking the cache.
func effortPerMessage(model string) bool {
	g := generation(model)
	return g >= 55 || strings.Contains(model, "fable") && g != 50
}

// takesEffort is false for a model that is known to have no effort setting.
func takesEffort(model string) bool {
	g := generation(model)
	return g == 0 || g > 45 || g == 45 && strings.Contains(model, "opus")
}
