package ui

import (
	"encoding/json"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// Table is rows under a header, aligned by their width on screen.
type Table struct {
	right []bool
	rows  [][]string
}

// NewTable starts a table. A heading that starts with ">" aligns its column to
// the right. With every heading empty, no header is printed.
func NewTable(headings ...string) *Table {
	t := &Table{}
	header := make([]string, len(headings))
	for i, h := range headings {
		name, right := strings.CutPrefix(h, ">")
		header[i], t.right = name, append(t.right, right)
	}
	if strings.Join(header, "") != "" {
		t.Row(header...)
	}
	return t
}

// Row adds a row. Its cells pass through Text.
func (t *Table) Row(cells ...string) {
	row := make([]string, len(t.right))
	for i, cell := range cells {
		row[i] = Text(cell)
	}
	t.rows = append(t.rows, row)
}

func (t *Table) String() string {
	widths := make([]int, len(t.right))
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], Width(cell))
		}
	}
	var out strings.Builder
	for _, row := range t.rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if t.right[i] {
				cells[i] = runewidth.FillLeft(cell, widths[i])
			} else {
				cells[i] = runewidth.FillRight(cell, widths[i])
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return out.String()
}

// Width is the number of terminal columns that s takes.
func Width(s string) int { return runewidth.StringWidth(s) }

// Clip shortens s to at most width columns.
func Clip(s string, width int) string { return runewidth.Truncate(s, width, "…") }

// Columns is the width of the terminal on stdout, or 100 without one.
func Columns() int {
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		return width
	}
	return 100
}

// JSON writes v as every --json flag does.
func JSON(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}
