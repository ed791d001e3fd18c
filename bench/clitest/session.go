// Package clitest runs claudecut and the real Claude Code in tests: with an
// empty environment, a scratch home and the stand-in for an API.
package clitest

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"claudecut/bench/standin"
)

const patience = 3 * time.Minute

// Session is a scratch home, a project and a stand-in, for any number of runs.
type Session struct {
	*standin.Server
	Home, Project string
	// Env is the whole environment of a run. A later entry wins.
	Env []string
	// Bin is claudecut, and Claude is the CLI under test.
	Bin, Claude string
	// Stdin is piped to the next run.
	Stdin string

	t testing.TB
}

// New starts a stand-in for model. It skips the test unless scripts/test, or
// someone as careful, has named the two programs.
func New(t testing.TB, model standin.Model) *Session {
	t.Helper()
	bin, claude := os.Getenv("CLAUDECUT_TEST_BIN"), os.Getenv("CLAUDECUT_TEST_CLAUDE")
	if bin == "" || claude == "" {
		t.Skip("needs the real CLI: run scripts/test, which sets CLAUDECUT_TEST_BIN and CLAUDECUT_TEST_CLAUDE")
	}
	server, err := standin.Start(model)
	must(t, err)
	t.Cleanup(server.Close)
	// Not t.TempDir: the length of a path changes the size of a request.
	dir, err := os.MkdirTemp("", "t")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	scratch, err := server.Scratch(dir)
	must(t, err)
	return &Session{
		Server: server, Home: scratch.Home, Project: scratch.Project,
		Env: append(scratch.Env, "CLAUDECUT_CLAUDE_BIN="+claude), Bin: bin, Claude: claude, t: t,
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Path resolves a name in the project, or in the home when it starts with "~/".
func (s *Session) Path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(s.Home, rest)
	}
	return filepath.Join(s.Project, name)
}

// Write makes the file at Path(name), executable if it starts with "#!".
func (s *Session) Write(name, content string) {
	s.t.Helper()
	mode := os.FileMode(0o600)
	if strings.HasPrefix(content, "#!") {
		mode = 0o700
	}
	must(s.t, os.MkdirAll(filepath.Dir(s.Path(name)), 0o700))
	must(s.t, os.WriteFile(s.Path(name), []byte(content), mode))
}

// Exists reports whether there is a file at Path(name).
func (s *Session) Exists(name string) bool {
	_, err := os.Lstat(s.Path(name))
	return err == nil
}

// Config writes claudecut's config file.
func (s *Session) Config(yaml string) { s.Write("~/.config/claudecut/config.yaml", yaml) }

// Result is how a run ended.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Command prepares program to run in the project.
func (s *Session) Command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.Project, slices.Clone(s.Env), 5*time.Second
	return cmd
}

// Try runs program to its end, whatever its status.
func (s *Session) Try(program string, args ...string) Result {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := s.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if s.Stdin != "" {
		cmd.Stdin, s.Stdin = strings.NewReader(s.Stdin), ""
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs claudecut, which must succeed.
func (s *Session) Run(args ...string) Result {
	s.t.Helper()
	r := s.Try(s.Bin, args...)
	if r.Status != 0 {
		s.t.Fatalf("claudecut %q: status %d\n%s%s", args, r.Status, r.Stdout, r.Stderr)
	}
	return r
}

// Last is the latest request.
func (s *Session) Last() *standin.Request {
	s.t.Helper()
	requests := s.Requests()
	if len(requests) == 0 {
		s.t.Fatal("no request reached the stand-in")
	}
	return requests[len(requests)-1]
}

// Version is the version of the CLI under test, such as [2 1 358].
func (s *Session) Version() []int {
	s.t.Helper()
	v := make([]int, 3)
	_, err := fmt.Sscanf(s.Try(s.Claude, "--version").Stdout, "%d.%d.%d", &v[0], &v[1], &v[2])
	must(s.t, err)
	return v
}

// NeedMods skips the test on a CLI that has no mods.
func (s *Session) NeedMods() {
	s.t.Helper()
	if slices.Compare(s.Version(), []int{2, 1, 287}) < 0 {
		s.t.Skip("this CLI has no mods")
	}
}
