package ui

import (
	"math"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// size is that of the terminal on stdout. A pipe has room for anything.
func size() (columns, lines int) {
	if columns, lines, err := term.GetSize(int(os.Stdout.Fd())); err == nil && columns > 0 && lines > 0 {
		return columns, lines
	}
	return math.MaxInt32, math.MaxInt32
}

// Excess is the number of columns by which the table is wider than the terminal.
func (t *Table) Excess() int {
	columns, _ := size()
	total := -len("  ")
	for column := range t.right {
		if width := t.widest(column); width > 0 || column < len(t.right)-1 {
			total += width + len("  ")
		}
	}
	return max(0, total-columns)
}

func (t *Table) widest(column int) (width int) {
	for _, row := range t.rows {
		width = max(width, Width(row[column]))
	}
	return width
}

// Shorten clips the cells of one column, as far as it takes to fit the terminal.
func (t *Table) Shorten(column int, clip func(s string, width int) string) *Table {
	const least = 12
	if excess := t.Excess(); excess > 0 {
		width := max(least, t.widest(column)-excess)
		for _, row := range t.rows {
			row[column] = clip(row[column], width)
		}
	}
	return t
}

// ClipStart is Clip for a path, whose end is what tells it from others.
func ClipStart(s string, width int) string { return runewidth.TruncatePrefix(s, width, "…") }

// Screen drops the blank lines of a text that would otherwise scroll its first
// line away, with the prompt after it.
func Screen(text string) string {
	if _, lines := size(); strings.Count(text, "\n") >= lines {
		return strings.ReplaceAll(text, "\n\n", "\n")
	}
	return text
}
