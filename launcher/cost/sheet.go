package cost

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"claudecut/launcher/ui"
)

// The header may have this many lines of titles above it.
const maxTitles = 50

// The columns that a baseline is read from. It can do without the last two.
var baselineColumns = []string{"requests", "cache_read", "peak_context", "cost_usd", "last_unix", "incomplete"}

// sheet is a file that --csv wrote, as a spreadsheet may have saved it again.
type sheet struct {
	path, by string
	// rows have their cells in the order of baselineColumns.
	rows []sheetRow
}

type sheetRow struct {
	line  int
	cells [6]string
}

func foldHeading(cell string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) }), "_")
}

func newCSVReader(data []byte, comma rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(data))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = comma, -1, true, comma != '\t'
	return r
}

// read finds the header, and from it the separator.
func (s *sheet) read(data []byte) error {
	missing := baselineColumns[:4]
	for _, comma := range ",;\t|" {
		r := newCSVReader(data, comma)
		for range maxTitles {
			header, _ := r.Read()
			for i := range header {
				header[i] = foldHeading(header[i])
			}
			lacks := slices.DeleteFunc(slices.Clone(baselineColumns[:4]), func(name string) bool { return slices.Contains(header, name) })
			if len(lacks) == 0 {
				return s.readRows(r, header)
			} else if len(lacks) < len(missing) {
				missing = lacks
			}
		}
	}
	return ui.Errorf("%s has no column %s", s.path, strings.Join(missing, ", ")).Hint("give a file that claudecut audit --csv wrote, saved as CSV with its header")
}

func (s *sheet) readRows(r *csv.Reader, header []string) error {
	key := -1
	for _, by := range Groupings {
		// A session's row also has a project, and sessions come last.
		if at := slices.Index(header, by); at >= 0 {
			s.by, key = by, at
		}
	}
	if key < 0 {
		return ui.Errorf("%s does not say what its rows are", s.path).Hint("it needs one of the columns %s", strings.Join(Groupings, ", "))
	}
	for {
		record, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return ui.Errorf("%s: %w", s.path, err).Hint("save it again as CSV")
		}
		cell := func(at int) string {
			if at < 0 || at >= len(record) {
				return ""
			}
			return strings.TrimSpace(record[at])
		}
		var row sheetRow
		row.line, _ = r.FieldPos(0)
		for i, name := range baselineColumns {
			row.cells[i] = cell(slices.Index(header, name))
		}
		// Users add notes and sums, and join two files with their headers.
		name := foldHeading(cell(key))
		if row.cells == [6]string{} || cell(key) == "" || name == s.by || strings.HasPrefix(cell(0), "#") ||
			slices.Contains([]string{"total", "totals", "sum", "grand_total", "subtotal", "average"}, name) {
			continue
		}
		for at := len(header); at < len(record); at++ {
			if cell(at) != "" {
				return ui.Errorf("%s:%d: the row has more cells than the header", s.path, row.line).Hint("put quotes around a number that holds a comma")
			}
		}
		s.rows = append(s.rows, row)
	}
}
