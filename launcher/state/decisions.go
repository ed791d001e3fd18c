package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"time"
)

const (
	decisionsVersion = 1
	// The log and its one predecessor each stop at this size.
	decisionsCap = 1 << 20
)

// Decision is one thing that claudecut chose to do. It never holds a prompt's text.
type Decision struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	Session string    `json:"session,omitempty"`
	Kind    string    `json:"kind"`             // warning, tier, gear, refusal, prune or repair
	Reason  string    `json:"reason"`           // one of a few fixed words for each kind
	Tokens  int       `json:"tokens,omitempty"` // the context at the time
	Freed   int       `json:"freed,omitempty"`  // what a prune took out of it
}

func decisionsPath() string { return Path("decisions.jsonl") }

// Log adds d to the size-capped log of decisions. A log that cannot be written
// must not undo the decision, so Log reports nothing.
func Log(d Decision) {
	d.Version, d.Time = decisionsVersion, time.Now().UTC()
	line, _ := json.Marshal(d)
	path := decisionsPath()
	unlock, err := Lock(path)
	if err != nil {
		return
	}
	defer unlock()
	if info, err := os.Stat(path); err == nil && info.Size() > decisionsCap {
		_ = os.Rename(path, path+".1")
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	// The leading newline keeps this line clear of one that a full disk cut short.
	_, _ = f.Write(append([]byte("\n"), line...))
	_ = f.Close()
}

// Decisions reads the log, oldest first, passing over damaged lines.
func Decisions() ([]Decision, error) {
	var all []Decision
	for _, path := range []string{decisionsPath() + ".1", decisionsPath()} {
		raw, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range bytes.Lines(raw) {
			var d Decision
			if json.Unmarshal(line, &d) == nil && d.Version == decisionsVersion {
				all = append(all, d)
			}
		}
	}
	return all, nil
}
