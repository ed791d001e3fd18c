package guard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/ui"
)

// Status is what the status line shows. What is not known is zero.
type Status struct {
	Guard
	// Title is the model's name as people read it, and Window is its context's size.
	Title  string
	Window int
	// CacheLeft is how long the cache stays warm, and below zero once it is cold.
	CacheLeft time.Duration
	// Pruned is the tokens that pruning has taken out.
	Pruned int
	Quotas []Quota
	// Wrapped says that the last turn wrote a handoff.
	Wrapped bool
}

// Quota is one of a plan's rate-limit windows.
type Quota struct {
	Name    string
	Percent float64
	// Left is the time until it resets.
	Left time.Duration
}

// part is a piece of the line. The lowest rank is the first to go from a narrow one.
type part struct {
	text   string
	colour ui.Colour
	rank   int
	// joined parts follow the one before after a space alone.
	joined bool
}

// Lines is the status line, and a second one when there is a next step, in at most width columns.
func (s *Status) Lines(width int) []string {
	parts := slices.DeleteFunc(s.parts(), func(p part) bool { return p.text == "" })
	for len(parts) > 1 && columns(join(parts, false)) > width {
		least := slices.MinFunc(parts, func(a, b part) int { return a.rank - b.rank })
		i := slices.Index(parts, least)
		if i+1 < len(parts) && !least.joined {
			parts[i+1].joined = false
		}
		parts = slices.Delete(parts, i, i+1)
	}
	var lines []string
	if len(parts) > 0 {
		if columns(parts[0].text) > width {
			parts[0].text = ui.Clip(parts[0].text, width)
		}
		lines = append(lines, join(parts, true))
	}
	if long, short := s.nextStep(); long != "" {
		if columns(long) > width {
			long = ui.Clip(short, width)
		}
		lines = append(lines, cmp.Or(s.warning(), ui.Yellow).Force(long))
	}
	return lines
}

// columns is ui.Width, spared our own symbols: for them it would build its
// tables, which takes longer than all else that the status line does.
func columns(s string) int {
	return ui.Width(strings.Map(func(r rune) rune {
		if strings.ContainsRune("·█░→", r) {
			return '.'
		}
		return r
	}, s))
}

func join(parts []part, coloured bool) string {
	var line strings.Builder
	for i, p := range parts {
		if i > 0 && p.joined {
			line.WriteString(" ")
		} else if i > 0 {
			line.WriteString(" · ")
		}
		if coloured && p.colour != "" {
			p.text = p.colour.Force(p.text)
		}
		line.WriteString(p.text)
	}
	return line.String()
}

func (s *Status) warning() ui.Colour {
	switch {
	case s.silent() || !s.near():
		return ""
	case s.over():
		return ui.Red
	}
	return ui.Yellow
}

func (s *Status) parts() []part {
	parts := []part{{text: ui.Text(s.Title), rank: 6}, {text: ui.Text(s.Effort), rank: 5, joined: s.Title != ""}}
	if s.Session.Gear != "" {
		parts[1].text, parts[1].colour = s.Session.Gear, ui.Bold
	} else if s.Session.Armed != "" {
		parts[1].text = strings.TrimSpace(parts[1].text + " → " + s.Session.Armed)
	}
	whole, tier := s.Ceiling(), s.Tier()
	if s.silent() {
		whole, tier = s.Window, ""
	}
	if colour := cmp.Or(s.warning(), ui.Green); s.Context > 0 && whole > 0 {
		const cells = 10
		full := min(cells, int(math.Round(float64(s.Context)/float64(whole)*cells)))
		parts = append(parts,
			part{strings.Repeat("█", full) + strings.Repeat("░", cells-full), colour, 3, false},
			part{ui.Tokens(s.Context) + "/" + ui.Tokens(whole), colour, 10, true})
	} else if s.Context > 0 {
		parts = append(parts, part{text: ui.Tokens(s.Context), rank: 10})
	}
	parts = append(parts, part{text: tier, rank: 1, joined: s.Context > 0})
	if s.Name != dev {
		parts = append(parts, part{text: s.Name, rank: 8})
	}
	if s.CacheLeft < 0 {
		parts = append(parts, part{text: "cache cold", colour: ui.Yellow, rank: 7})
	} else if s.CacheLeft > 0 {
		parts = append(parts, part{text: "cache " + ui.Span(s.CacheLeft), rank: 7})
	}
	if s.Pruned > 0 {
		parts = append(parts, part{text: "pruned " + ui.Tokens(s.Pruned), rank: 2})
	}
	for i, q := range s.Quotas {
		parts = append(parts, q.part(4-i))
	}
	return parts
}

func (q Quota) part(rank int) part {
	p := part{text: fmt.Sprintf("%s %.0f%%", q.Name, q.Percent), rank: rank}
	if q.Percent >= 100*nearShare {
		p.colour, p.rank = ui.Yellow, 9
		if q.Left > 0 {
			p.text += " (resets in " + ui.Span(q.Left) + ")"
		}
	}
	if q.Percent >= 95 {
		p.colour = ui.Red
	}
	return p
}

func (s *Status) nextStep() (long, short string) {
	switch {
	case s.warning() == "":
		return ui.Text(s.Problem), "check: claudecut config"
	case s.Wrapped:
		return "The handoff is saved: /clear goes on in a small session", "/clear"
	case s.over():
		return "At the ceiling: /wrap, then /clear, goes on in a small session", "/wrap, then /clear"
	}
	return "Near the ceiling: at the next good stop, /wrap, then /clear", "soon: /wrap, then /clear"
}
