package cost

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"
	"time"

	"claudecut/launcher/ui"
)

// CSV is the report's rows, with plain numbers.
func (r *Report) CSV() []byte { return writeCSV(r.By, r.Rows) }

// CSV has a row for each request.
func (s *Session) CSV() []byte {
	rows := make([]*Row, len(s.Requests))
	for i := range s.Requests {
		rows[i] = &s.Requests[i].Row
	}
	return writeCSV("request", rows)
}

func writeCSV(by string, rows []*Row) []byte {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	// A spreadsheet rewrites a date in its own way, so last_unix says it again as a number.
	header := []string{by, "requests", "input", "output", "cache_read", "cache_write", "peak_context", "cost_usd", "cost_per_request", "incomplete", "last", "last_unix"}
	if by == "session" {
		header = append(header, "project")
	}
	_ = w.Write(header)
	for _, row := range rows {
		cells := []string{asText(row.Key)}
		for _, n := range []int{row.Requests, row.Input, row.Output, row.CacheRead, row.CacheWrite, row.PeakContext} {
			cells = append(cells, strconv.Itoa(n))
		}
		incomplete, last, unix := "no", "", ""
		if row.Incomplete {
			incomplete = "yes"
		}
		if !row.Last.IsZero() {
			last, unix = row.Last.Format(time.DateTime), strconv.FormatInt(row.Last.Unix(), 10)
		}
		cells = append(cells, strconv.FormatFloat(row.USD, 'f', 8, 64), strconv.FormatFloat(row.CostPerRequest, 'f', 8, 64), incomplete, last, unix, asText(row.Project))
		_ = w.Write(cells[:len(header)])
	}
	w.Flush()
	return out.Bytes()
}

// asText keeps a spreadsheet from running a name as a formula.
func asText(cell string) string {
	cell = ui.Text(cell)
	if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}
