// Package ui gives claudecut one voice: messages, errors with a next step,
// questions, tables and figures. Data goes to stdout and messages to stderr.
package ui

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// Exit statuses other than 0 and 1.
const (
	ExitUsage       = 2
	ExitNotFound    = 127
	ExitInterrupted = 130
)

// Error is a failure that knows the user's next step.
type Error struct {
	Err    error
	Next   string
	Status int
}

// Errorf makes an Error. Start the text in lower case, and name the cause.
func Errorf(format string, args ...any) *Error {
	return &Error{Err: fmt.Errorf(format, args...)}
}

// Hint sets the next step.
func (e *Error) Hint(format string, args ...any) *Error {
	e.Next = fmt.Sprintf(format, args...)
	return e
}

// Exit sets the exit status, which is otherwise 1.
func (e *Error) Exit(status int) *Error {
	e.Status = status
	return e
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Explain returns the outermost hint and exit status that err carries.
func Explain(err error) (hint string, status int) {
	for e := (*Error)(nil); errors.As(err, &e); err = e.Err {
		if hint == "" {
			hint = e.Next
		}
		if status == 0 {
			status = e.Status
		}
	}
	return hint, max(status, 1)
}

// Report prints err with its hint, and returns the exit status.
func Report(err error) int {
	hint, status := Explain(err)
	Sayf("%v", err)
	if hint != "" {
		Sayf("hint: %s", hint)
	}
	return status
}

// Sayf prints one message on stderr.
func Sayf(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "claudecut: "+Lines(fmt.Sprintf(format, args...)))
}

// Text makes s safe to print as part of one line: no control character in a
// user's text reaches the terminal.
func Text(s string) string { return printable(s, "") }

// Lines is Text for several lines: it keeps newlines and tabs.
func Lines(s string) string { return printable(strings.ReplaceAll(s, "\r\n", "\n"), "\n\t") }

func printable(s, keep string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune(keep, r):
			return r
		case r == '\n' || r == '\t' || r == '\r':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// IsTerminal reports whether f is a terminal.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

var stdin = bufio.NewReader(os.Stdin)

// Ask puts a question and returns the answer. With no one to answer, the error
// points to --yes.
func Ask(question string) (string, error) {
	fmt.Fprint(os.Stderr, Lines(question)+" ")
	line, err := stdin.ReadString('\n')
	if err != nil && line == "" {
		fmt.Fprintln(os.Stderr)
		return "", Errorf("got no answer, so nothing was done").Hint("pass --yes to skip the question")
	}
	return strings.TrimSpace(line), nil
}

// Confirm asks a question whose default answer is no.
func Confirm(question string) (bool, error) {
	answer, err := Ask(question + " [y/N]")
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes"), err
}
