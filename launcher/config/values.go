package config

import (
	"errors"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"claudecut/launcher/state"
)

// Count is a whole number as people write it: 200000, 200,000, 200k or 1.5M.
type Count int

var grouped = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d{1,3}([,_ ]\d{3})+$`) })

// UnmarshalText reads the number.
func (c *Count) UnmarshalText(text []byte) error {
	s, scale := strings.ToLower(strings.TrimSpace(string(text))), 1.0
	if n, ok := strings.CutSuffix(s, "k"); ok {
		s, scale = strings.TrimSpace(n), 1e3
	} else if n, ok := strings.CutSuffix(s, "m"); ok {
		s, scale = strings.TrimSpace(n), 1e6
	}
	if strings.ContainsAny(s, ",_ ") && grouped().MatchString(s) {
		s = strings.NewReplacer(",", "", "_", "", " ", "").Replace(s)
	}
	v, err := strconv.ParseFloat(s, 64)
	// Without a unit, 200.000 is 200 to some and 200,000 to others.
	if err != nil || strings.Trim(s, "0123456789.") != "" || scale == 1 && strings.Contains(s, ".") || v*scale > 1e15 {
		return errors.New("write a whole number, such as 200000 or 200k")
	}
	*c = Count(math.Round(v * scale))
	return nil
}

// MarshalText writes the shortest exact form.
func (c Count) MarshalText() ([]byte, error) {
	if c != 0 && c%1000 == 0 {
		return []byte(strconv.Itoa(int(c)/1000) + "k"), nil
	}
	return []byte(strconv.Itoa(int(c))), nil
}

// Switch is on or off.
type Switch bool

// UnmarshalText also takes true, false, yes, no, 1 and 0.
func (s *Switch) UnmarshalText(text []byte) error {
	switch strings.ToLower(strings.TrimSpace(string(text))) {
	case "on", "true", "yes", "1":
		*s = true
	case "off", "false", "no", "0":
		*s = false
	default:
		return errors.New("write on or off")
	}
	return nil
}

// MarshalText writes on or off.
func (s Switch) MarshalText() ([]byte, error) {
	if s {
		return []byte("on"), nil
	}
	return []byte("off"), nil
}

// Duration is a time with its unit: 3s, 90m or 5h.
type Duration time.Duration

// UnmarshalText reads a time above zero.
func (d *Duration) UnmarshalText(text []byte) error {
	v, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(string(text), " ", "")))
	if err != nil || v <= 0 {
		return errors.New("write a time with its unit, such as 30s, 5m or 5h")
	}
	*d = Duration(v)
	return nil
}

// MarshalText leaves out units that are zero.
func (d Duration) MarshalText() ([]byte, error) {
	return []byte(strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(time.Duration(d).String())), nil
}

// Path is a file or folder, with a leading ~ or $HOME expanded.
type Path string

// UnmarshalText expands the path.
func (p *Path) UnmarshalText(text []byte) error {
	*p = Path(text)
	if first, rest, _ := strings.Cut(string(text), "/"); first == "~" || first == "$HOME" || first == "${HOME}" {
		*p = Path(filepath.Join(state.Home(), rest))
	}
	return nil
}
