package main

import (
	"bytes"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestAllHelpIsInSentences(t *testing.T) {
	t.Parallel()
	sentence := regexp.MustCompile(`^[^a-z].*\.$|^\w+, .*\.$`)
	for name, v := range verbs {
		parser, err := v.parser(name)
		if err != nil {
			t.Fatal(err)
		}
		_ = kong.Visit(parser.Model.Node, func(item kong.Visitable, next kong.Next) error {
			switch item := item.(type) {
			case *kong.Node:
				if !item.Hidden && !sentence.MatchString(item.Help) {
					t.Errorf("%s: %q", item.FullPath(), item.Help)
				}
			case *kong.Value:
				if !sentence.MatchString(item.Help) {
					t.Errorf("%s %s: %q", name, item.Name, item.Help)
				}
			}
			return next(nil)
		})
	}
}

// typed runs a line in an empty home. A pair of single quotes is an empty word.
func typed(t *testing.T, line string) (stdout, stderr string, status int) {
	t.Helper()
	words := strings.Fields(line)
	for i := range words {
		words[i] = strings.Trim(words[i], "'")
	}
	fake, err := exec.LookPath("true")
	if err != nil {
		t.Fatal(err)
	}
	var out, said bytes.Buffer
	cmd := exec.Command("claudecut", words...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &out, &said
	cmd.Env = []string{"HOME=" + t.TempDir(), "CLAUDECUT_CLAUDE_BIN=" + fake}
	_ = cmd.Run()
	return out.String(), said.String(), cmd.ProcessState.ExitCode()
}

func TestAWrongLineHasStatus2AndAHint(t *testing.T) {
	t.Parallel()
	lines := map[string]string{
		"--preset reed":                 `no preset "reed"`,
		"--presets sh":                  "--presets cannot be used with sh",
		"audit --by":                    "--by needs a value",
		"audit --by --json":             `--by needs a value before "--json"`,
		"audit --csv ''":                "--csv needs a value",
		"audit --recent -1":             `--recent cannot be "-1"`,
		"audit --recent x":              `--recent: "x" is not a whole number of 1 or more`,
		"bench --presets":               "--presets needs a value",
		"bench --presets ''":            "--presets needs a value",
		"bench --replay --effort high":  "--tasks, --repeat, --dir and --effort need --live",
		"bench --replay --preset reed":  `no preset "reed"`,
		"config get":                    "missing <key>\nclaudecut: hint: see: claudecut config get --help",
		"config get nokey":              `unknown key "nokey"`,
		"config set autocompact 5":      `config set: autocompact cannot be "5"`,
		"config set preset reed":        `no preset "reed"`,
		"config set sh_timeout_ms -5":   "a value that starts with - needs -- before it",
		"context --preset reed":         `no preset "reed"`,
		"predict -n 0 hi":               `--limit: "0" is not a whole number of 1 or more`,
		"setup --yes --link ''":         "--link needs a value",
		"skills":                        `missing one of "sync", "export"`,
		"task --show --preset reed fix": `no preset "reed"`,
	}
	for name := range verbs {
		lines[name+" --no-such-flag"] = "unknown flag --no-such-flag\nclaudecut: hint: see: claudecut " + name + " --help"
	}
	for line, want := range lines {
		out, said, status := typed(t, line)
		if status != 2 || out != "" || !strings.HasPrefix(said, "claudecut: "+want+"\n") || !strings.Contains(said, "claudecut: hint: ") {
			t.Errorf("%s: status %d, printed %q, said %q", line, status, out, said)
		}
	}
}

func TestHelpHasTheDefaultCommandsFlags(t *testing.T) {
	t.Parallel()
	for verb, flag := range map[string]string{"bench": "--repeat", "config": "--json", "handoff": "--all", "index": "--tasks"} {
		if out, said, status := typed(t, verb+" --help"); status != 0 || said != "" || !strings.Contains(out, flag) {
			t.Errorf("%s: status %d, printed %q, said %q", verb, status, out, said)
		}
	}
}
