package clitest

import (
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
)

// Terminal is a program running on a pty.
type Terminal struct {
	t    testing.TB
	tty  *os.File
	done chan struct{}

	mu     sync.Mutex
	output []byte
	// seen is where the output stood when a key was last sent.
	seen int
}

// Terminal starts program on a pty. The test's end stops it.
func (s *Session) Terminal(program string, args ...string) *Terminal {
	s.t.Helper()
	cmd := s.Command(program, args...)
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 160})
	must(s.t, err)
	term := &Terminal{t: s.t, tty: tty, done: make(chan struct{})}
	go func() { _, _ = io.Copy((*screen)(term), tty) }()
	go func() { _ = cmd.Wait(); close(term.done) }()
	s.t.Cleanup(func() { _ = tty.Close(); <-term.done })
	return term
}

// Interactive starts claudecut on a pty and waits until it takes a prompt.
func (s *Session) Interactive(args ...string) *Terminal {
	s.t.Helper()
	term := s.Terminal(s.Bin, args...)
	term.Wait("❯")
	return term
}

type screen Terminal

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.output = append(s.output, p...)
	return len(p), nil
}

var (
	escapes = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(\a|\x1b\\)|[()][A-Z0-9]|[0-~])`)
	spaces  = regexp.MustCompile(`[\s\x{a0}]+`)
)

// Output is the text drawn since a key was last sent.
func (term *Terminal) Output() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return escapes.ReplaceAllString(string(term.output[term.seen:]), "")
}

// Shows reports whether text was drawn since a key was last sent. Spaces do not
// count, since the CLI moves the cursor in their place.
func (term *Terminal) Shows(text string) bool {
	return strings.Contains(spaces.ReplaceAllString(term.Output(), ""), spaces.ReplaceAllString(text, ""))
}

// Wait waits until the terminal Shows text.
func (term *Terminal) Wait(text string) {
	term.t.Helper()
	term.Until(text, func() bool { return term.Shows(text) })
}

// Until waits for a condition, and fails with the screen if it does not come.
func (term *Terminal) Until(what string, ready func() bool) {
	term.t.Helper()
	for deadline := time.Now().Add(patience / 2); !ready(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			term.t.Fatalf("waited in vain for %q; the terminal showed:\n%s", what, term.Output())
		}
	}
}

// Press sends keys as they are.
func (term *Terminal) Press(keys string) {
	term.t.Helper()
	term.mu.Lock()
	term.seen = len(term.output)
	term.mu.Unlock()
	_, err := term.tty.WriteString(keys)
	must(term.t, err)
}

// Send types a line and presses Enter. It waits for the echo in between, or the
// CLI would take both for one paste.
func (term *Terminal) Send(line string) {
	term.t.Helper()
	term.Press(line)
	term.Until("the echo of "+line, func() bool { return strings.TrimSpace(term.Output()) != "" })
	time.Sleep(200 * time.Millisecond)
	term.Press("\r")
}

// Exit leaves Claude Code and waits for it to end.
func (term *Terminal) Exit() {
	term.t.Helper()
	term.Send("/exit")
	term.Until("the exit", func() bool {
		select {
		case <-term.done:
			return true
		default:
			return false
		}
	})
}
