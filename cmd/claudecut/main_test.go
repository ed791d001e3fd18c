package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"claudecut/launcher/claude"
)

func TestMain(m *testing.M) {
	// No test may find a claude that is installed on this machine.
	claude.SystemFolders = nil
	testscript.Main(m, map[string]func(){"claudecut": main, "fake-claude": fakeClaude})
}

// fakeClaude prints its arguments, one a line, in quotes.
func fakeClaude() {
	if len(os.Args) == 2 && os.Args[1] == "--version" {
		fmt.Println(cmp.Or(os.Getenv("FAKE_VERSION"), claude.Tested), "(Claude Code)")
		return
	}
	if help := os.Getenv("FAKE_HELP"); help != "" && os.Args[len(os.Args)-1] == "--help" {
		text, _ := os.ReadFile(help)
		fmt.Print(string(text))
		return
	}
	for _, arg := range os.Args[1:] {
		fmt.Printf("%q\n", arg)
	}
	if file := os.Getenv("FAKE_PID_FILE"); file != "" {
		_ = os.WriteFile(file, []byte(strconv.Itoa(os.Getpid())), 0o600)
		time.Sleep(time.Minute)
	}
	status, _ := strconv.Atoi(os.Getenv("FAKE_STATUS"))
	os.Exit(status)
}

// TestScripts runs testdata/*.txt, each with a home of its own in $WORK/home.
// $BIN holds claudecut and fake-claude, and $TOOLS the system's programs.
func TestScripts(t *testing.T) {
	bin, tools := filepath.SplitList(os.Getenv("PATH"))[0], t.TempDir()
	// A hard link to claudecut, as testscript makes it, would be taken for claudecut.
	fake := filepath.Join(bin, "fake-claude")
	program, err := os.ReadFile(fake)
	if err := cmp.Or(err, os.Remove(fake), os.WriteFile(fake, program, 0o700)); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{"/usr/bin", "/bin", "/usr/local/bin", "/opt/homebrew/bin"} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), "claude") {
				_ = os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(tools, entry.Name()))
			}
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			env.Setenv("BIN", bin)
			env.Setenv("TOOLS", tools)
			env.Setenv("PATH", bin+":"+tools)
			return os.MkdirAll(home, 0o700)
		},
	})
}
