package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"claudecut/launcher/config"
	"claudecut/launcher/state"
)

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := state.Write(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

// scratch gives the test a home of its own, with this config.
func scratch(t testing.TB, yaml string) *config.Config {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "CLAUDECUT_CONFIG", "CLAUDECUT_GUARD", "CLAUDE_CODE_AUTO_COMPACT_WINDOW", "NO_COLOR"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	if t, ok := t.(*testing.T); ok {
		t.Chdir(home)
	}
	write(t, config.UserFile(), yaml)
	c, err := config.Load(".")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func newGuard(t testing.TB, yaml string) *Guard {
	t.Helper()
	return &Guard{Profile: ProfileOf(scratch(t, yaml)), Session: &Session{}, Figures: Figures{Model: "claude-opus-5-6"}}
}

// reasons lists what g has decided, and forgets it.
func reasons(g *Guard) string {
	var all []string
	for _, v := range g.Verdicts {
		all = append(all, v.Reason)
	}
	g.Verdicts = nil
	return strings.Join(all, " ")
}

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestCeiling(t *testing.T) {
	for _, c := range []struct {
		yaml                           string
		model, launched, routine, deep int
	}{
		{"", 1e6, 0, 150_000, 250_000},
		{"", 0, 0, 150_000, 250_000},
		{"", 1e6, 200_000, 150_000, 157_000},
		{"", 200_000, 0, 150_000, 157_000},
		{"", 200_000, 500_000, 150_000, 157_000},
		{"", 1e6, 100_000, 57_000, 57_000},
		{"guard: {routine: 300k}", 1e6, 0, 300_000, 300_000},
		{"guard: {routine: 0}", 200_000, 0, 157_000, 157_000},
	} {
		g := newGuard(t, c.yaml)
		g.Limit = Limit(".", c.model, c.launched)
		routine := g.Ceiling()
		g.Session.Deep = true
		if routine != c.routine || g.Ceiling() != c.deep {
			t.Errorf("%+v: got %d and %d", c, routine, g.Ceiling())
		}
	}
}

func TestLimitFollowsTheUsersWindow(t *testing.T) {
	scratch(t, "")
	write(t, ".claude/settings.json", `{"autoCompactWindow": 120000}`)
	same(t, "setting", Limit(".", 1e6, 0), 87_000)
	same(t, "flag", Limit(".", 1e6, 200_000), 167_000)
	t.Setenv("CLAUDE_CODE_AUTO_COMPACT_WINDOW", "300000")
	same(t, "variable", Limit(".", 1e6, 200_000), 267_000)
	t.Setenv("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", "50")
	same(t, "percentage", Limit(".", 1e6, 200_000), 140_000)
	t.Setenv("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", "0.01")
	same(t, "during a prune", Limit(".", 300_000, 200_000), 167_000)
}

func TestWarningsComeOnce(t *testing.T) {
	for yaml, want := range map[string]string{
		"":                    "near ceiling",
		"guard.mode: enforce": "near ceiling stop",
		"guard.mode: off":     "",
		"guard: {mode: enforce, stop_at_ceiling: off}": "near ceiling",
	} {
		g := newGuard(t, yaml)
		for _, g.Context = range []int{0, 119_999, 120_000, 140_000, 40_000, 130_000, 150_000, 160_000, 40_000, 170_000} {
			g.Measure()
			g.Stop()
		}
		for _, v := range g.Verdicts {
			if v.Context != "" && v.Reason != "stop" {
				t.Errorf("%q: %s costs tokens", yaml, v.Reason)
			}
		}
		same(t, yaml, reasons(g), want)
	}
}

func TestTierRisesAndStays(t *testing.T) {
	g := newGuard(t, "")
	g.Context = 150_000
	g.Measure()
	for _, prompt := range []string{"fix it", "Refactor the parser", "fix a typo", "migrate too"} {
		g.RaiseTier(prompt)
		g.Measure()
	}
	g.Context = 200_000
	g.Measure()
	same(t, "verdicts", reasons(g), "ceiling deep near")
}

func TestMentions(t *testing.T) {
	words := []string{"migrat*", "typo", "From  Scratch", "重构", "c++, über", "", "*"}
	for prompt, want := range map[string]bool{
		"Migrating the DB": true, "a typo.": true, "from\nscratch": true, "请重构这个": true, "use C++": true, "ÜBER": true,
		"immigration": false, "typography": false, "see db/migrations": false, "my_typo": false, "": false,
		"why? " + strings.Repeat("log ", 900) + "migration " + strings.Repeat("log ", 900): false,
		strings.Repeat("log ", 9000) + "now migrate it":                                    true,
	} {
		if mentions(prompt, words) != want {
			t.Errorf("%.40q: want %v", prompt, want)
		}
	}
}

func TestCompact(t *testing.T) {
	for yaml, want := range map[string]string{"": "", "guard.mode: enforce": "compact", "guard: {mode: enforce, refuse_compact: off}": ""} {
		g := newGuard(t, yaml)
		g.Context = 900_000
		g.Compact(false)
		same(t, "automatic", reasons(g), "")
		g.Compact(true)
		g.Compact(true)
		same(t, yaml, reasons(g), want)
	}
}

func TestColdPrices(t *testing.T) {
	g := newGuard(t, "")
	g.Context = 49_000
	g.Cold(false, false)
	same(t, "small", reasons(g), "")
	g.Context = 120_000
	g.Rates = RatesOf(nil, g.Model, g.Context, false)
	g.Cold(false, false)
	g.Cold(true, false)
	g.Rates = RatesOf(nil, "claude-future-9", g.Context, false)
	g.Cold(false, false)
	same(t, "awaits the next pause", g.AwaitsCold(), false)
	for i, want := range []string{
		"going on: about $0.60 now and $0.0240 a request\n/wrap, then /clear: about $0.64 now and $0.0010 a request",
		"this session's handoff: about $0.0250 now",
		"going on writes all of it to the cache again",
	} {
		if !strings.Contains(g.Verdicts[i].Tell, want) {
			t.Errorf("want %q in %q", want, g.Verdicts[i].Tell)
		}
	}
}

func TestFailingRun(t *testing.T) {
	// Capitals fail: B is Bash, and E is Edit.
	for calls, want := range map[string]string{"BBB": "", "BBBBBBBBB": "failures", "BBBbBBB": "", "BeBeBeB": "failures", "BBBBbEEEE": "failures failures"} {
		g := newGuard(t, "")
		for _, c := range calls {
			g.Call(strings.ToLower(string(c)), c < 'a')
		}
		same(t, calls, reasons(g), want)
	}
}

func TestParseGear(t *testing.T) {
	level, prompt, err := ParseGear(" MAX\nwhy  does it\nhang? ")
	same(t, "parts", []any{level, prompt, err}, []any{"max", "why  does it\nhang?", nil})
	for _, args := range []string{"", "maximum x", "fix it"} {
		if _, _, err := ParseGear(args); err == nil {
			t.Errorf("%q was taken", args)
		}
	}
}

func TestAutomaticGears(t *testing.T) {
	prompts := []string{"rename a to b", "add a flag", "a deadlock", "rename, and refactor it", "flaky test", "segfault", "fix the typo"}
	for yaml, want := range map[string]string{
		"":                                  ",,,,,,",
		"{gears: auto, guard.max_turns: 2}": "low,,max,,max,,low",
		"{gears: auto, profile: creative}":  ",,,,,,",
		"{profile: creative, profiles: {creative: {gears: auto}}}": "low,,max,low,max,max,low",
	} {
		g := newGuard(t, yaml)
		var gears []string
		for _, prompt := range prompts {
			g.Shift(prompt)
			gears = append(gears, g.Session.Gear)
		}
		same(t, yaml, strings.Join(gears, ","), want)
	}
}

func TestShiftThatBreaksTheCache(t *testing.T) {
	for model, breaks := range map[string]bool{"claude-opus-5-5": false, "claude-sonnet-5-6": false, "claude-fable-5-1": false, "claude-fable-5": true, "claude-opus-5": true, "claude-sonnet-4-6": true} {
		g := newGuard(t, "gears: auto")
		g.Figures = Figures{Model: model, Context: 100_000, Warm: true, Rates: Rates{Read: 0.5e-6, Write: 6.5e-6}}
		g.Shift("/wrap the deadlock")
		same(t, "a command's gear", g.Session.Gear, "")
		g.Shift("a deadlock")
		same(t, model+" shifts unasked", g.Session.Gear == "max", !breaks)
		same(t, model+" names the price", strings.Contains(g.Arm("low"), "about $0.60"), breaks)
		g.Shift("")
		g.Shift("a deadlock")
		same(t, "the user's gear", g.Session.Gear, "low")
	}
}

func TestProfiles(t *testing.T) {
	const yaml = "guard: {routine: 90k, mode: enforce}\nprofiles:\n  creative:\n    guard: {deep: 400k, refuse_reads: off, mode: advise}\n"
	p := ProfileOf(scratch(t, yaml+"profile: Creative"))
	same(t, "creative", []any{p.Name, int(p.Guard.Routine), int(p.Guard.Deep), bool(p.Guard.RefuseReads), p.Guard.Mode}, []any{"creative", 90_000, 400_000, false, "advise"})
	same(t, "its words", []bool{mentions("my novel", p.Guard.DeepWords), mentions("refactor", p.Guard.DeepWords)}, []bool{true, false})
	p = ProfileOf(scratch(t, yaml+"profile: creatve"))
	same(t, "unknown", []any{p.Name, int(p.Guard.Deep), strings.Contains(p.Problem, `:5: no profile "creatve", so dev is used`)}, []any{"dev", 250_000, true})
}

func TestWholeReads(t *testing.T) {
	g := newGuard(t, "guard.mode: enforce")
	dir, _ := os.Getwd()
	for _, name := range []string{"big.log", "sub/my big.txt", "big.png"} {
		write(t, name, strings.Repeat("x", 60_001))
	}
	write(t, "small", "x")
	for command, refused := range map[string]bool{
		"cat big.log": true, "cat -n ./big.log 2>/dev/null": true, "ls && /bin/cat small big.log": true, "cat < big.log": true, "cat ~/big.log": true,
		`cd sub; cat "my big.txt"`: true, `cat sub/my\ big.txt`: true, "cat *.log": true, "cat big.log | nl": true, "(cd sub); cat big.log": true,
		"cat small": false, "cat big.log | grep x": false, "cat big.log > copy": false, "head big.log": false, "wc -l $(cat big.log)": false,
		"echo cat big.log": false, "cat >x <<E\ncat big.log\nE": false, "cd $X; cat big.log": false, "cat big.log |": false, "cat sub": false,
		"{ cat big.log; } > copy": false, "cat big.log | cat | tail": false,
	} {
		g.Session = &Session{}
		g.Read(ShellWhole(dir, command))
		same(t, command, reasons(g) == "read", refused)
	}
	g.Session = &Session{}
	g.Read(ReadWhole(dir, "big.png"))
	g.Read(ReadWhole(dir, filepath.Join(dir, "big.log")))
	g.Read(ShellWhole(dir, "cat big.log"))
	same(t, "once for a file", reasons(g), "read")
}

func FuzzShellWhole(f *testing.F) {
	f.Add(`cd "a b" && (cat -n 'x' <y | nl) 2>&1`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, command string) {
		if strings.ContainsAny(command, "/.") {
			t.Skip("would leave the folder")
		}
		if files := ShellWhole(dir, command); len(files) > 0 {
			t.Errorf("found %v in an empty folder", files)
		}
	})
}

func TestFormat(t *testing.T) {
	record := SessionOf("")
	record.Path = "testdata/format/guard-v1.json"
	s, err := record.Load()
	same(t, "session", []any{s, err}, []any{Session{
		Deep: true, Near: 250_000, Reached: 150_000, Stopped: 150_000, Cold: 60_000, Failures: 2, Failing: "Bash", Armed: "low", Gear: "max", MaxTurns: 1,
		RefusedCompact: true, RefusedReads: []string{"0f3a"}, Instruction: "Write prose.", Problem: "no profile",
	}, nil})
}
