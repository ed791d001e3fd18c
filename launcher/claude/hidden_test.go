package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestHidden(t *testing.T) {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	dir := filepath.Join(home, "my [app]")
	file := filepath.Join(dir, "src/keys/a b.go")
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(dir, filepath.Join(home, "link")); err != nil {
		t.Fatal(err)
	}
	for rule, want := range map[string]bool{
		"Read": true, "Read(*.go)": true, "Read(a b.go)": true, "Read(keys)": true, "Read(keys/)": true, "Read(src/keys/**)": true, "Read(./src/**/*.go)": true,
		"Read(/src)": true, "Read(~/*/src/**)": true, "Read(~/link/src/**)": true, "Read(/" + home + "/**)": true, "Read(//**/keys/*)": true, "Read(./**)": true,
		"Edit(*.go)": false, "Read(*.ts)": false, "Read(./keys/**)": false, "Read(key)": false, "Read(~/src/**)": false, "Read(//src/**)": false, "Bash(cat:*)": false,
	} {
		for _, words := range [][]string{
			{fmt.Sprintf(`--settings={"permissions":{"deny":[%q]}}`, rule)},
			{fmt.Sprintf(`--settings={"permissions":{"ask":[%q]}}`, rule)},
			{"--disallowed-tools", "WebFetch," + rule},
		} {
			if got := Hidden(dir, Grammar{}.Scan(words))(file); got != want {
				t.Errorf("%q hides the file: %v", words, got)
			}
		}
	}
	if !Hidden(dir, Grammar{}.Scan([]string{"--settings={,}"}))(file) {
		t.Error("settings that cannot be read hid nothing")
	}
}
