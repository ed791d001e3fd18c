package predict

import (
	"encoding/binary"
	"strings"
	"time"

	"claudecut/launcher/predict/index"
	"claudecut/launcher/predict/words"
)

// Digest is the part of a Memory that a prediction needs, in a form that is
// quick to read. It is written with every change to the Memory.
type Digest struct {
	Tuning
	// Lessons is oldest first.
	Lessons []Lesson `json:"lessons"`
}

// Lesson is a task that edited files.
type Lesson struct {
	ID   int   `json:"id"`
	Time int64 `json:"time"`
	// Terms holds four bytes for each term of the prompt, and Files has a NUL between paths.
	Terms []byte `json:"terms"`
	Files string `json:"files"`
}

// Digest takes from old the terms that it has worked out before.
func (m *Memory) Digest(old Digest) Digest {
	known := map[[2]int64][]byte{}
	for _, l := range old.Lessons {
		known[[2]int64{int64(l.ID), l.Time}] = l.Terms
	}
	d := Digest{Tuning: m.Tuning}
	var splitter words.Splitter
	for _, t := range m.Tasks {
		if len(t.Edited) == 0 || len(t.Edited) > index.MaxChange {
			continue
		}
		terms, ok := known[[2]int64{int64(t.ID), t.Time.Unix()}]
		if !ok {
			for _, mention := range splitter.Phrase(t.Prompt) {
				terms = binary.LittleEndian.AppendUint32(terms, uint32(mention.Term))
			}
		}
		d.Lessons = append(d.Lessons, Lesson{t.ID, t.Time.Unix(), terms, strings.Join(t.Edited, "\x00")})
	}
	return d
}

func (l *Lesson) age(now time.Time) time.Duration { return now.Sub(time.Unix(l.Time, 0)) }
