package cost

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"claudecut/launcher/ui"
)

const (
	maxBaseline = 32 << 20
	// The header may have this many lines of titles above it.
	maxTitles = 50
)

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

// ReadBaseline sums up a file that --csv wrote.
func ReadBaseline(path string) (Figures, error) {
	f, err := os.Open(path)
	if err != nil {
		return Figures{}, ui.Errorf("%w", err).Hint("make a baseline with: %s", ui.Quote("claudecut", "audit", "--csv", path))
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(f, textunicode.BOMOverride(transform.Nop)), maxBaseline+1))
	if err != nil {
		return Figures{}, ui.Errorf("%w", err).Hint("give a file that claudecut audit --csv wrote")
	} else if len(data) > maxBaseline {
		return Figures{}, ui.Errorf("%s is larger than 32 MiB", path).Hint("give a file that claudecut audit --csv wrote")
	}
	s := &sheet{path: path}
	if err := s.read(bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))); err != nil {
		return Figures{}, err
	}
	return s.figures()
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

// figures reads the numbers with a decimal point and with a decimal comma. One
// of the two must fit the whole file, or both must agree.
func (s *sheet) figures() (Figures, error) {
	if len(s.rows) == 0 {
		return Figures{}, ui.Errorf("%s has no rows", s.path).Hint("save a baseline from a time with some use")
	}
	point, pointErr := s.numbers(".", ",")
	comma, commaErr := s.numbers(",", ".")
	switch {
	case pointErr != nil && commaErr != nil && len(comma) > len(point):
		return Figures{}, commaErr
	case pointErr != nil && commaErr != nil:
		return Figures{}, pointErr
	case pointErr != nil:
		point = comma
	case commaErr == nil:
		for i := range point {
			if point[i] != comma[i] {
				row := s.rows[i/5]
				return Figures{}, ui.Errorf("%s:%d: %s %q could be %v or %v", s.path, row.line, baselineColumns[i%5], row.cells[i%5], point[i], comma[i]).
					Hint("save cost_usd with 2 or 4 decimals")
			}
		}
	}
	rows := make([]*Row, len(s.rows))
	for i := range rows {
		v := point[i*5:]
		rows[i] = &Row{Tally: Tally{Requests: int(v[0]), CacheRead: int(v[1]), USD: v[3]}, PeakContext: int(v[2])}
		rows[i].Incomplete = slices.Contains([]string{"yes", "true", "1"}, strings.ToLower(s.rows[i].cells[5]))
		// A time that was rounded, as in 1.77E+09, would cut at the wrong day.
		if !strings.ContainsAny(s.rows[i].cells[4], "eE") {
			rows[i].Last = localTime(int64(v[4]) * 1000)
		}
	}
	// A sum under the rows may be labelled in any language.
	if n := len(rows) - 1; n > 1 {
		if above := figuresOf(s.by, rows[:n]); above.Requests == rows[n].Requests && above.CacheRead == rows[n].CacheRead && above.CacheRead > 0 && isSumTime(rows[n].Last, above.Last) {
			return above, nil
		}
	}
	return figuresOf(s.by, rows), nil
}

// isSumTime reports whether a row's time is missing, or too late to be anything but a sum of times.
func isSumTime(t, latest time.Time) bool { return t.IsZero() || t.After(latest.AddDate(30, 0, 0)) }

// numbers returns five for each row, as far as it could read.
func (s *sheet) numbers(decimal, group string) ([]float64, error) {
	var all []float64
	plain := strings.NewReplacer(decimal, ".", group, ",", " ", ",", "\u00a0", ",", "\u202f", ",", "'", ",", "’", ",")
	for _, row := range s.rows {
		for i, cell := range row.cells[:5] {
			text := plain.Replace(strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`$USD'="+`, r) }))
			v, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
			// Accounting formats write zero as a dash.
			if text == "-" || cell == "" && baselineColumns[i] == "last_unix" {
				v = 0
			} else if err != nil || !wellGrouped().MatchString(text) || v > 1e15 || baselineColumns[i] != "cost_usd" && v != math.Trunc(v) {
				return all, ui.Errorf("%s:%d: %s cannot be %q", s.path, row.line, baselineColumns[i], cell).Hint("write it as a plain number, as claudecut audit --csv does")
			}
			all = append(all, v)
		}
	}
	return all, nil
}

// Thousands come in threes, or in India in twos before the last three.
var wellGrouped = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?([eE][-+]?\d+)?$`)
})
