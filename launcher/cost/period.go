package cost

import (
	"math"
	"strconv"
	"strings"
	"time"

	"claudecut/launcher/ui"
)

// Period is the time from Since up to, but not including, Until. A zero end is open.
type Period struct {
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
}

// LastDays is today and the days before it, n in all.
func LastDays(n int, now time.Time) Period { return Period{Since: midnight(now, 1-n)} }

// midnight is the start of the local day that is some days after t's.
func midnight(t time.Time, days int) time.Time {
	y, m, d := t.Local().Date()
	return dayStart(y, m, d+days)
}

func dayStart(y int, m time.Month, d int) time.Time {
	start := time.Date(y, m, d, 0, 0, 0, 0, time.Local)
	// Where the clocks skip midnight, Date gives an hour of the day before.
	if start.Hour() > 12 {
		_, start = start.ZoneBounds()
	}
	return start
}

// ParsePeriod reads two ends as users type them. Both are included: a day or a
// month as the end means all of it.
func ParsePeriod(since, until string, now time.Time) (p Period, err error) {
	if p.Since, _, err = parseSpan("--since", since, now); err != nil {
		return p, err
	}
	if _, p.Until, err = parseSpan("--until", until, now); err == nil && until != "" && !p.Since.Before(p.Until) {
		err = ui.Errorf("--since %s is after --until %s", since, until).Hint("swap the two").Exit(ui.ExitUsage)
	}
	return p, err
}

func parseSpan(flag, text string, now time.Time) (from, to time.Time, err error) {
	word := strings.ToLower(strings.TrimSpace(text))
	switch word {
	case "":
		return from, to, nil
	case "today":
		return midnight(now, 0), midnight(now, 1), nil
	case "yesterday":
		return midnight(now, -1), midnight(now, 0), nil
	}
	if n, err := strconv.ParseUint(word[:len(word)-1], 10, 16); err == nil && n > 0 {
		if days := map[byte]int{'d': 1, 'w': 7}[word[len(word)-1]]; days > 0 {
			from = LastDays(days*int(n), now).Since
			return from, midnight(from, 1), nil
		}
	}
	text = strings.NewReplacer("/", "-", " ", "T").Replace(strings.ToUpper(word))
	for _, layout := range []string{"2006-1-2", "20060102"} {
		if t, err := time.Parse(layout, text); err == nil {
			return dayStart(t.Date()), dayStart(t.Year(), t.Month(), t.Day()+1), nil
		}
	}
	if t, err := time.Parse("2006-1", text); err == nil {
		return dayStart(t.Date()), dayStart(t.Year(), t.Month()+1, 1), nil
	}
	for _, layout := range []string{"2006-1-2T15:04", "2006-1-2T15:04:05", time.RFC3339} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return t, t.Add(time.Millisecond), nil
		}
	}
	return from, to, ui.Errorf("%s cannot be %q", flag, word).Hint("write the year first, as in 2026-03-01, or 7d, 2w, today or yesterday").Exit(ui.ExitUsage)
}

// IsAll reports whether the period has no end on either side.
func (p Period) IsAll() bool { return p.Since.IsZero() && p.Until.IsZero() }

// milliseconds is the period's ends in Unix time. A request with no time, which
// is at 0, is only in the period that has no ends.
func (p Period) milliseconds() (from, to int64) {
	if p.IsAll() {
		return 0, math.MaxInt64
	} else if p.Until.IsZero() {
		return max(1, p.Since.UnixMilli()), math.MaxInt64
	}
	return max(1, p.Since.UnixMilli()), p.Until.UnixMilli()
}

// calendar names the local day, week or month of a time. Requests come in runs,
// so it keeps the last answer.
type calendar struct {
	unit     string
	from, to int64
	name     string
}

const undated = "undated"

func (c *calendar) of(at int64) string {
	if at <= 0 {
		return undated
	}
	if at < c.from || at >= c.to {
		t := time.UnixMilli(at)
		c.from, c.to = midnight(t, 0).UnixMilli(), midnight(t, 1).UnixMilli()
		switch c.unit {
		case "month":
			c.name = t.Format("2006-01")
		case "week":
			c.name = midnight(t, -(int(t.Weekday())+6)%7).Format(time.DateOnly)
		default:
			c.name = t.Format(time.DateOnly)
		}
	}
	return c.name
}
