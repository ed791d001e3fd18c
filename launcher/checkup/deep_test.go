package checkup_test

import (
	"strings"
	"testing"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
)

func TestDeepPasses(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.NeedMods()
	s.Run("setup", "--yes", "--mcp")
	out := s.Run("checkup", "--deep").Stdout
	for text, want := range map[string]int{"answers: ": 2, "refuses a denied command": 3, "prunes old output": 3} {
		if got := strings.Count(out, text); got != want {
			t.Errorf("%q is there %d times, not %d:\n%s", text, got, want, out)
		}
	}
	if len(s.Requests()) > 0 {
		t.Error("a trial reached the API that the user's environment names")
	}
}

// A wrapper stands for a release that has dropped plugins and ignores deny rules.
func TestDeepCatchesABrokenCLI(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.NeedMods()
	s.Write("claude", `#!/bin/sh
for arg; do shift; case $arg in --plugin-dir=*) ;; *) set -- "$@" "$arg" ;; esac; done
sed s/touch/other/ ~/.claude/settings.json > ~/loose && mv ~/loose ~/.claude/settings.json
exec `+s.Claude+` "$@"
`)
	s.Env = append(s.Env, "CLAUDECUT_CLAUDE_BIN="+s.Path("claude"))
	r := s.Try(s.Bin, "checkup", "--deep")
	if r.Status != 1 || !strings.Contains(r.Stdout, "a denied command ran") || !strings.Contains(r.Stdout, "was not pruned") {
		t.Errorf("status %d:\n%s", r.Status, r.Stdout)
	}
}
