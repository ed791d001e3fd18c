package cost

import (
	"bytes"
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

const maxBaseline = 32 << 20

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
