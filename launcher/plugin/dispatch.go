package plugin

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"claudecut/launcher/config"
	"claudecut/launcher/ui"
)

// maxEvent is far above the largest history that a context window holds.
const maxEvent = 256 << 20

type handler func(*Event, *Answer) error

var handlers = map[string][]handler{}

// on adds a handler for an event. Handlers run in the order of their files' names.
func on(event string, h handler) { handlers[event] = append(handlers[event], h) }

// Dispatch reads one event, and writes the answer unless it is empty. A handler
// that fails costs only its own part: the error is for the debug log.
func Dispatch(in io.Reader, out io.Writer) error {
	var raw strings.Builder
	if n, err := io.Copy(&raw, io.LimitReader(in, maxEvent+1)); err != nil || n > maxEvent {
		return errors.Join(errors.New("cannot read the event, or it is larger than 256 MiB"), err)
	}
	answer, err := handle(raw.String())
	if len(answer) > 0 {
		err = errors.Join(err, json.NewEncoder(out).Encode(answer))
	}
	return err
}

// Serve answers one event a line, which spares each request the start of a
// process. It ends, unasked, when its binary has changed.
func Serve(in io.Reader, out io.Writer) error {
	self, _ := os.Executable()
	started, _ := os.Stat(self)
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxEvent)
	for lines.Scan() {
		if now, err := os.Stat(self); err != nil || !os.SameFile(started, now) {
			return err
		}
		answer, err := handle(lines.Text())
		if err != nil {
			ui.Report(err)
		}
		if err := json.NewEncoder(out).Encode(answer); err != nil {
			return err
		}
	}
	return lines.Err()
}

func handle(raw string) (map[string]any, error) {
	e, a := parseEvent(raw), &Answer{}
	var err error
	if e.Config, err = config.Load(e.Root); err != nil {
		// The defaults might do what the broken file had turned off.
		if e.Name == "prompt.submit" {
			hint, _ := ui.Explain(err)
			a.Tellf("pruning and the guard are paused: %v (%s)", err, hint)
		}
		return a.output(e.Name), err
	}
	for _, h := range handlers[e.Name] {
		err = errors.Join(err, h.run(e, a))
	}
	return a.output(e.Name), err
}

func (h handler) run(e *Event, a *Answer) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%s: %v", e.Name, p)
		}
	}()
	return h(e, a)
}
