package config

import (
	"errors"
	"strconv"
	"strings"
)

// Costs holds the settings for prices and budgets.
type Costs struct {
	Budget Budget           `yaml:"budget"`
	Prices map[string]Price `yaml:"prices" help:"your own prices by model, in dollars a million tokens"`
}

// Budget is what the user means to spend, and when to be told.
type Budget struct {
	Window       Duration `yaml:"window" default:"5h" help:"the length of the short window"`
	WindowTokens Count    `yaml:"window_tokens" help:"tokens of every kind to spend in a window"`
	WindowUSD    Dollars  `yaml:"window_usd" help:"dollars to spend in a window"`
	WeekTokens   Count    `yaml:"week_tokens" help:"tokens of every kind to spend in 7 days"`
	WeekUSD      Dollars  `yaml:"week_usd" help:"dollars to spend in 7 days"`
	Warn         Percent  `yaml:"warn" default:"70" help:"the share of a limit at which a session first warns, or off"`
	Alert        Percent  `yaml:"alert" default:"90" help:"the share at which it warns again, or off"`
	Block        Switch   `yaml:"block" help:"hold the prompt once at the upper level"`
}

// Price replaces a model's built-in rates, or prices a model that has none.
type Price struct {
	Input        *Dollars `yaml:"input,omitempty"`
	Output       *Dollars `yaml:"output,omitempty"`
	CacheRead    *Dollars `yaml:"cache_read,omitempty"`
	CacheWrite5m *Dollars `yaml:"cache_write_5m,omitempty"`
	CacheWrite1h *Dollars `yaml:"cache_write_1h,omitempty"`
	Fast         float64  `yaml:"fast,omitempty"`
	LongFrom     Count    `yaml:"long_from,omitempty"`
	Long         float64  `yaml:"long,omitempty"`
}

// Dollars is an amount as people write it: 20, 0.30 or $20.
type Dollars float64

// UnmarshalText reads the amount.
func (d *Dollars) UnmarshalText(text []byte) error {
	v, ok := plainNumber(strings.Trim(string(text), "$ "))
	if !ok {
		return errors.New("write dollars with a point and no comma, such as 20 or 0.30")
	}
	*d = Dollars(v)
	return nil
}

// Percent is a share of a limit: 70 or 70%. Zero is written off.
type Percent float64

// UnmarshalText refuses a fraction such as 0.7, which may be meant as 70%.
func (p *Percent) UnmarshalText(text []byte) error {
	v, ok := plainNumber(strings.Trim(string(text), "% "))
	if on := Switch(true); !ok && on.UnmarshalText(text) == nil && !bool(on) {
		ok = true
	}
	if !ok || v > 100 || v > 0 && v < 1 {
		return errors.New("write a percentage from 1 to 100, such as 70, or off")
	}
	*p = Percent(v)
	return nil
}

func plainNumber(s string) (float64, bool) {
	v, err := strconv.ParseFloat(s, 64)
	return v, err == nil && strings.Trim(s, "0123456789.") == ""
}
