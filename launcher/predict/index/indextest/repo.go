// Package indextest makes small projects for tests.
package indextest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Project is a folder, which is a repository once it has a commit.
type Project struct {
	Root string
	t    testing.TB
}

// New writes files, given as paths and contents in turn. It moves the home
// folder to a scratch one, and the working directory to the project.
func New(t testing.TB, files ...string) *Project {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{"XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "ANTHROPIC_MODEL"} {
		t.Setenv(name, "")
	}
	p := &Project{t: t}
	var err error
	p.Root, err = filepath.EvalSymlinks(t.TempDir())
	p.Must(err)
	t.Chdir(p.Root)
	p.Write(files...)
	return p
}

// Must ends the test on an error.
func (p *Project) Must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// Write takes paths and contents in turn.
func (p *Project) Write(files ...string) {
	p.t.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(p.Root, files[i])
		p.Must(os.MkdirAll(filepath.Dir(path), 0o700))
		p.Must(os.WriteFile(path, []byte(files[i+1]), 0o600))
	}
}

// Git runs git in the project.
func (p *Project) Git(args ...string) {
	p.t.Helper()
	cmd := exec.Command("git", append([]string{"-C", p.Root, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

// Commit writes files, and commits all that has changed.
func (p *Project) Commit(subject string, files ...string) {
	p.t.Helper()
	if _, err := os.Lstat(filepath.Join(p.Root, ".git")); err != nil {
		p.Git("init", "-q", "-b", "main")
	}
	p.Write(files...)
	p.Git("add", "-A")
	p.Git("commit", "-q", "--allow-empty", "-m", subject)
}
