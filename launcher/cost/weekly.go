package cost

import (
	"errors"
	"os"
	"strings"
	"time"

	"claudecut/launcher/state"
	"claudecut/launcher/transcript"
	"claudecut/launcher/ui"
)

// Weekly is the report of the last seven days.
type Weekly struct {
	*Report
	Figures   Figures    `json:"figures"`
	Decisions *Decisions `json:"decisions"`
	// Previous is the figures of the last report of an earlier date, or else of today.
	Previous     *Figures `json:"previous"`
	PreviousDate string   `json:"previous_date,omitempty"`
	// Path is where the report's text is kept.
	Path string `json:"path"`
}

func weeklyRecord(day string) state.Record[Figures] {
	return state.Record[Figures]{Path: state.Path("reports", day+".json"), Version: 1}
}

// SaveWeekly keeps today's report in the state folder, in place of any other of today's.
func SaveWeekly(a *transcript.Archive, prices Prices, now time.Time) (w *Weekly, err error) {
	today := date(now)
	w = &Weekly{Report: Audit(a, prices, Query{Period: LastDays(7, now), By: "day"}), Path: state.Path("reports", today+".txt")}
	w.Figures = figuresOf("session", w.sessions)
	if w.Decisions, err = SumDecisions(w.Period); err != nil {
		return nil, err
	}
	saved, _ := os.ReadDir(state.Path("reports"))
	for _, file := range saved {
		day, ok := strings.CutSuffix(file.Name(), ".json")
		if ok && (day < today || day == today && w.Previous == nil) {
			if figures, err := weeklyRecord(day).Load(); err == nil {
				w.Previous, w.PreviousDate = &figures, day
			}
		}
	}
	if err := errors.Join(weeklyRecord(today).Save(w.Figures), state.Write(w.Path, []byte(w.String()))); err != nil {
		return nil, ui.Errorf("cannot save the report: %w", err).Hint("check that the disk has room and the folder is writable")
	}
	return w, nil
}

func (w *Weekly) String() string {
	comparison := "There is no earlier report to compare with.\n"
	if w.Previous != nil {
		comparison = sideBySide("week to "+w.PreviousDate, "this week", *w.Previous, w.Figures)
	}
	return paragraphs(Overview{w.Report}.spaced(), comparison, w.Decisions.String())
}
