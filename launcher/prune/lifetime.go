package prune

import "claudecut/launcher/state"

// Habits counts a user's requests, and the pauses before them that only the
// 1-hour cache would have outlived.
type Habits struct {
	Requests int `json:"requests"`
	Pauses   int `json:"pauses"`
}

const (
	leastEvidence = 300
	// Past this many requests the counts are halved, so that they follow a change of habit.
	mostEvidence = 4_000
	// With pruning, the two lifetimes cost the same at about 4.5 pauses in 100
	// requests. Near that, a change would gain nothing and lose a warm cache.
	fewPauses, manyPauses = 0.035, 0.06
)

func habitsRecord() state.Record[Habits] {
	return state.Record[Habits]{Path: state.Path("pauses.json"), Version: 1}
}

// Learn adds a session's habits to the user's.
func Learn(session Habits) error {
	return habitsRecord().Update(func(h *Habits) error {
		h.Requests, h.Pauses = h.Requests+session.Requests, h.Pauses+session.Pauses
		for h.Requests > mostEvidence {
			h.Requests, h.Pauses = h.Requests/2, h.Pauses/2
		}
		return nil
	})
}

// CheaperLifetime is the cache lifetime that suits the user's pauses: "5m", "1h",
// or "" while neither is clearly cheaper.
func CheaperLifetime() string {
	h, _ := habitsRecord().Load()
	switch share := float64(h.Pauses) / float64(max(h.Requests, 1)); {
	case h.Requests < leastEvidence:
	case share < fewPauses:
		return "5m"
	case share > manyPauses:
		return "1h"
	}
	return ""
}
