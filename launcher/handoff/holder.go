package handoff

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"claudecut/launcher/state"
)

// Holder is a session and the Claude Code process that runs it. The process
// outlives a /clear, and shows that a session was killed, which sends no event.
type Holder struct {
	Session string `json:"session"`
	Host    string `json:"host"`
	PID     int    `json:"pid"`
}

// Caller is the holder for a session whose hook is running.
func Caller(session string) Holder {
	host, _ := os.Hostname()
	return Holder{session, host, os.Getppid()}
}

// running takes a session on another machine, or in a container, to be running.
func (h Holder) running() bool {
	return h.Host != Caller("").Host || h.PID > 0 && !errors.Is(syscall.Kill(h.PID, 0), syscall.ESRCH)
}

// Take gives by the newest waiting handoff that is no older than maxAge.
func (s Store) Take(by Holder, maxAge time.Duration) (*Handoff, error) {
	return s.change(
		func(h Handoff) bool { return h.State() == "waiting" && time.Since(h.Time) <= maxAge },
		func(h *Handoff) { h.Holder = &by })
}

// TakeOwn gives by the handoff that its process wrote before a /clear.
func (s Store) TakeOwn(by Holder) (*Handoff, error) {
	return s.change(
		func(h Handoff) bool {
			return !h.Used && h.Holder != nil && *h.Holder == Holder{h.Session, by.Host, by.PID}
		},
		func(h *Handoff) { h.Holder = &by })
}

// Resume ties a session's own handoff to the process that now runs it, unless another session has it.
func (s Store) Resume(by Holder) error {
	_, err := s.change(
		func(h Handoff) bool {
			return h.Session == by.Session && (h.heldBy(by.Session) || h.State() == "waiting")
		},
		func(h *Handoff) { h.Holder = &by })
	return err
}

// Use marks the handoff that session loaded as used.
func (s Store) Use(session string) error {
	_, err := s.change(
		func(h Handoff) bool { return h.heldBy(session) && h.Session != session },
		func(h *Handoff) { h.Holder, h.Used = nil, true })
	return err
}

// Release frees what an ending session holds: its own handoff, and one that it
// loaded but never used.
func (s Store) Release(session string) error {
	for {
		h, err := s.change(func(h Handoff) bool { return h.heldBy(session) }, func(h *Handoff) { h.Holder = nil })
		if h == nil {
			return err
		}
	}
}

func (h Handoff) heldBy(session string) bool { return h.Holder != nil && h.Holder.Session == session }

// change edits the newest handoff that fits, under the folder's lock.
func (s Store) change(fits func(Handoff) bool, edit func(*Handoff)) (*Handoff, error) {
	if _, err := os.Stat(s.dir()); err != nil {
		return nil, nil //nolint:nilerr // Most folders have no handoff, and get no lock file.
	}
	unlock, err := state.Lock(s.dir())
	if err != nil {
		return nil, err
	}
	defer unlock()
	all, _ := s.List()
	i := slices.IndexFunc(all, fits)
	if i < 0 {
		return nil, nil
	}
	edit(&all[i])
	if err := all[i].record().Save(all[i]); err != nil {
		return nil, err
	}
	return &all[i], nil
}
