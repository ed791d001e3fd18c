package ui

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"
)

// Count writes a whole number with thousands separators: 1,234,567.
func Count[N ~int | ~int64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Tokens writes a token count briefly: 950, 1.2k, 120k, 3.4M.
func Tokens[N ~int | ~int64](n N) string {
	v, unit := float64(n), ""
	for _, next := range []string{"k", "M", "B"} {
		if math.Abs(v) >= 999.5 {
			v, unit = v/1000, next
		}
	}
	if math.Abs(v) >= 9.95 {
		return fmt.Sprintf("%.0f%s", v, unit)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", v), ".0") + unit
}

// Dollars writes an amount in cents, or finer when it is below ten cents.
func Dollars(v float64) string {
	switch {
	case v < 0:
		return "-" + Dollars(-v)
	case v > 0 && v < 0.0995:
		return fmt.Sprintf("$%.4f", v)
	}
	cents := int64(math.Round(v * 100))
	return fmt.Sprintf("$%s.%02d", Count(cents/100), cents%100)
}

// Span writes a duration in its two largest units: 45s, 12m, 3h 5m, 2d 4h.
func Span(d time.Duration) string {
	minutes := int(d.Minutes())
	switch {
	case minutes < 1:
		return fmt.Sprintf("%ds", int(d.Seconds()))
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	case minutes < 24*60:
		return strings.TrimSuffix(fmt.Sprintf("%dh %dm", minutes/60, minutes%60), " 0m")
	}
	return strings.TrimSuffix(fmt.Sprintf("%dd %dh", minutes/(24*60), minutes/60%24), " 0h")
}

// Bar draws value as a share of whole, in at most width columns.
func Bar(value, whole float64, width int) string {
	if value <= 0 || whole <= 0 {
		return ""
	}
	eighths := max(1, int(math.Round(min(value/whole, 1)*float64(width*8))))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// Colour is a terminal style.
type Colour string

// The styles in use.
const (
	Bold   Colour = "1"
	Dim    Colour = "2"
	Red    Colour = "31"
	Green  Colour = "32"
	Yellow Colour = "33"
)

// Force styles s unless NO_COLOR is set, for output that reaches a terminal
// through a pipe.
func (c Colour) Force(s string) string {
	if os.Getenv("NO_COLOR") != "" || s == "" {
		return s
	}
	return "\x1b[" + string(c) + "m" + s + "\x1b[0m"
}

// Paint styles s when stdout is a terminal.
func (c Colour) Paint(s string) string {
	if !IsTerminal(os.Stdout) {
		return s
	}
	return c.Force(s)
}
