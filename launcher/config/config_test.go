package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"claudecut/launcher/state"
)

func userFile(t testing.TB, text string) string {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_STATE_HOME", "")
	path := filepath.Join(os.Getenv("HOME"), "config.yaml")
	t.Setenv("CLAUDECUT_CONFIG", path)
	if err := os.WriteFile(path, []byte(text), 0o640); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSetChangesOnlyItsLines(t *testing.T) {
	for _, c := range []struct{ before, key, value, after string }{
		{"", "prune", "off", "prune: off\n"},
		{"# only a comment", "prune", "off", "# only a comment\nprune: off\n"},
		{"prune:   on   # why\r\n\r\n# next\r\nlearn: on\r\n", "prune", "off", "prune: off # why\r\n\r\n# next\r\nlearn: on\r\n"},
		{"system_prompt: |\n  a\n\n  b\n\nlearn: on\n", "system_prompt", "a: b # c", "system_prompt: 'a: b # c'\n\nlearn: on\n"},
		{"learn: on\n\n# end\n", "notes.vault", "/v", "learn: on\nnotes:\n  vault: /v\n\n# end\n"},
		{"notes:\n    vault: /a\nlearn: on\n", "notes.vault", "/v", "notes:\n    vault: /v\nlearn: on\n"},
		{"notes:\n", "notes.vault", "/v", "notes:\n  vault: /v\n"},
		{"notes.vault: /a\n", "notes.vault", "/v", "notes.vault: /v\n"},
		{"{learn: on, prune: on}\n", "prune", "off", "{learn: on, prune: off}\n"},
		{"", "profiles.dev.guard.deep_words", "[a, b c]", "profiles:\n  dev:\n    guard:\n      deep_words: [a, b c]\n"},
		{"", "system_prompt", "[a]", "system_prompt: '[a]'\n"},
		{"effort: low\n", "effort", "", "effort:\n"},
		{"", "system_prompt", "null", "system_prompt: \"null\"\n"},
	} {
		path := userFile(t, c.before)
		err := Set(c.key, c.value)
		if got, _ := os.ReadFile(path); err != nil || string(got) != c.after {
			t.Errorf("setting %s in %q gives %q, %v; want %q", c.key, c.before, got, err, c.after)
		}
	}
}

func TestSetWritesThroughALink(t *testing.T) {
	target := userFile(t, "learn: on\n")
	link := filepath.Join(t.TempDir(), "link.yaml")
	t.Setenv("CLAUDECUT_CONFIG", link)
	if err := cmp.Or(os.Symlink(target, link), Set("learn", "off")); err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(target)
	if got, _ := os.ReadFile(target); string(got) != "learn: off\n" || info.Mode().Perm() != 0o640 {
		t.Errorf("the target holds %q with mode %v", got, info.Mode())
	}
}

func TestCount(t *testing.T) {
	for text, want := range map[string]Count{
		"200000": 200000, "200k": 200000, "200K": 200000, "200,000": 200000, "200_000": 200000, "200 000": 200000, "0.2M": 200000,
		"200.000": -1, "1,5k": -1, "-1": -1, "1e9": -1, "inf": -1, "": -1,
	} {
		got := Count(-1)
		if _ = got.UnmarshalText([]byte(text)); got != want {
			t.Errorf("%q reads as %d, want %d", text, got, want)
		}
	}
}

func TestTheTemplateUncommentedIsTheDefaults(t *testing.T) {
	var text strings.Builder
	for block := range strings.SplitSeq(strings.TrimSpace(string(Template())), "\n\n") {
		_, setting, _ := strings.Cut(block, "\n# ")
		text.WriteString(setting + "\n")
	}
	userFile(t, text.String())
	c, err := Load(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range Default().Settings() {
		if got := c.Settings()[i]; got.Value != want.Value {
			t.Errorf("%s is %q, want %q", got.Key, got.Value, want.Value)
		}
	}
}

func TestAFileTooLargeIsRefused(t *testing.T) {
	userFile(t, strings.Repeat("#", MaxFile+1))
	if _, err := Load(t.TempDir()); err == nil || !strings.Contains(err.Error(), "larger than 1 MiB") {
		t.Error(err)
	}
}

func TestApprovalFormat1(t *testing.T) {
	record := approval("")
	record.Path = "testdata/format/allowed-v1.json"
	if hash, err := record.Load(); err != nil || hash != state.Key("prune: off\n") {
		t.Errorf("%q, %v; want %s", hash, err, state.Key("prune: off\n"))
	}
}

func FuzzEditSetsOnlyItsKey(f *testing.F) {
	f.Add("# c\nlearn: off\nnotes:\n  vault: /a\nsystem_prompt: >\n  a\n  b\n", "new: text")
	f.Fuzz(func(t *testing.T, before, value string) {
		want, got := Default(), Default()
		if Decode("f", []byte(before), want) != nil || value == "" || !utf8.ValidString(value) {
			return
		}
		after, err := edit("f", []byte(before), "system_prompt", valueNode("system_prompt", value))
		if err != nil {
			return
		}
		want.SystemPrompt = value
		if err := Decode("f", after, got); err != nil || !slices.Equal(want.Settings(), got.Settings()) {
			t.Errorf("%q became %q: %v", before, after, err)
		}
	})
}
