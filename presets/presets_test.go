package presets

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"claudecut/launcher/ui"
)

func own(t testing.TB, files map[string]string) {
	t.Helper()
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	_ = os.MkdirAll(Dir(), 0o700)
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(Dir(), name+".yaml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func summary(p *Preset) string {
	return fmt.Sprintf("%s; %s; %d; %q", p.Tools, p.Servers, p.Window, p.Flags.Words())
}

func TestLoad(t *testing.T) {
	const web = `Bash, WebFetch; none; 200000; []`
	for text, want := range map[string]string{
		"":                                 `Bash, Read, Edit, Write, ExitPlanMode; none; 200000; []`,
		"extend: bash\ntools: [+WebFetch]": web,
		"\ufeffextend: bash\r\ntools:\r\n- +WebFetch":     web,
		"---\nextend: bash\ntools: +WebFetch\n---\n":      web,
		"tools: Bash, WebFetch\nautocompact: 200,000":     web,
		"extend: sh-read\ntools: [-Read, +Teleporter]":    `sh, Teleporter; none; 200000; []`,
		"extend: tuned\ntools: [-Agent]":                  `all but Agent; all; 0; []`,
		"extend: bash\nmcp_servers: [a]\nautocompact: 1M": `Bash; a; 1000000; []`,
		"extend: bash\nflags: --name 'a; b' --verbose":    `Bash; none; 200000; ["--name" "a; b" "--verbose"]`,
		"extend: bash\nflags: [--name=a b, --model x]":    `Bash; none; 200000; ["--name=a b" "--model" "x"]`,
	} {
		own(t, map[string]string{"p": text})
		if p, err := Load("p"); err != nil || summary(p) != want {
			t.Errorf("%q gives %v, %v; want %s", text, p, err, want)
		}
	}
}

func TestAUsersFileStartsFromTheBuiltInOfItsName(t *testing.T) {
	own(t, map[string]string{"read-edit": "tools: [+Skill]\nautocompact: 300k", "stock": "tools: [Bash]", "p": "tools: [-Write]"})
	for name, want := range map[string]string{
		"read-edit": `Bash, Read, Edit, Write, ExitPlanMode, Skill; none; 300000; []`,
		"p":         `Bash, Read, Edit, ExitPlanMode, Skill; none; 300000; []`,
		"bash":      `Bash; none; 200000; []`,
		"stock":     `all; all; 0; []`,
	} {
		if p, err := Load(name); err != nil || summary(p) != want {
			t.Errorf("%s gives %v, %v; want %s", name, p, err, want)
		}
	}
}

func TestMistakesNameTheLineAndTheFix(t *testing.T) {
	for text, want := range map[string]string{
		"\ntools: [Bash,\n  Reed]":       `p.yaml:3: no tool "Reed" | did you mean "Read"?`,
		"tools: [+webfetch]":             `p.yaml:1: no tool "webfetch" | did you mean "WebFetch"?`,
		"tools:\n- Bash(git:*)":          `is a permission rule`,
		"tools: [mcp__a__b]":             `mcp_servers`,
		"\ntool: [Bash]":                 `p.yaml:2: unknown key "tool" | did you mean "tools"?`,
		"extends: bash":                  `did you mean "extend"?`,
		"\nextend: bsah":                 `p.yaml:2: no preset "bsah" | did you mean "bash"?`,
		"extend: q":                      `q.yaml:1: extend makes a cycle: p → q → p`,
		"extend: p":                      `cycle: p → p`,
		"autocompact: 99999":             `p.yaml:1: autocompact cannot be "99999" | write a size of 100k or more`,
		"tools: [Bash\nflags: x":         `p.yaml:`,
		"tools:\n\t- Bash":               `line 2 is indented with a tab`,
		"```yaml\ntools: [Bash]":         `Markdown fence`,
		"extend: bash\ntools:\u00a0Bash": `line 2 has a no-break space`,
		"flags: --name a;b":              `p.yaml:1: cannot split the flags`,
		"flags: --model":                 `--model needs a value`,
		"flags: verbose":                 `"verbose" is not a flag`,
		"tools: [Bash]\ntools: [Read]":   `p.yaml:2: "tools" is already set on line 1`,
	} {
		own(t, map[string]string{"p": text, "q": "extend: p"})
		_, err := Load("p")
		hint, _ := ui.Explain(err)
		if got := fmt.Sprint(err, " | ", hint); !strings.Contains(got, want) || hint == "" {
			t.Errorf("%q gives %s; want %s", text, got, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("extend: sh\ntools: [+Read, -sh]\nflags: [-n a, --debug]\nenv: {A: 1}\nmcp_servers: all")
	f.Fuzz(func(t *testing.T, text string) {
		own(t, map[string]string{"p": text})
		if _, err := Load("p"); err != nil && !strings.Contains(err.Error(), "p.yaml") {
			t.Errorf("the error names no file: %v", err)
		}
	})
}
