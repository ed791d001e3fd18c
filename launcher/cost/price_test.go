package cost

import (
	"math"
	"testing"

	"claudecut/launcher/config"
	"claudecut/launcher/transcript"
)

type usage = transcript.Usage

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func settings(t *testing.T, yaml string) *config.Config {
	t.Helper()
	cfg := config.Default()
	must(t, config.Decode("config.yaml", []byte(yaml), cfg))
	return cfg
}

func TestCost(t *testing.T) {
	own := Prices(settings(t, `
prices:
  claude-opus-4-1: {output: $10}
  claude-future-9: {input: 2, output: 10, long_from: 200k, long: 2}
  Local: {input: 0, output: 0}
  half: {input: 1}`).Prices)
	const unknown, million = -1, 1_000_000
	for _, c := range []struct {
		model string
		usage usage
		want  float64
	}{
		{"claude-sonnet-4-5-20250929", usage{CacheWrite5m: 40_000, CacheWrite1h: 100_000}, 0.75},
		{"us.anthropic.claude-sonnet-4-5-20250929-v1:0", usage{Input: million}, 3},
		{"claude-3-5-haiku@20241022", usage{Output: million}, 4},
		{"anthropic/claude-opus-4.5", usage{Output: million}, 25},
		{"claude-opus-4-0", usage{Output: million}, 75},
		{"opus[1m]", usage{Output: million, Fast: true, US: true, Searches: 3}, 44.03},
		{"claude-haiku-5-5", usage{Input: 100_000}, 0.01},
		{"claude-haiku-5-5", usage{Input: 1, CacheRead: 100_000, Output: 1000}, 0.0075005},
		{"claude-opus-4-1-20250805", usage{Input: million, Output: million}, 25},
		{"claude-future-9", usage{CacheRead: million, CacheWrite1h: million}, 8.4},
		{"local", usage{Input: million}, 0},
		{"half", usage{}, unknown},
		{"claude-opus-4-9", usage{}, unknown},
		{"claude-opus-5-60", usage{}, unknown},
		{"opus-4", usage{}, unknown},
		{"#", usage{}, unknown},
		{"", usage{}, unknown},
	} {
		if price, known := own.For(c.model); known != (c.want != unknown) || known && !near(price.Cost(c.usage), c.want) {
			t.Errorf("%s, %+v: got %v, %t, want %v", c.model, c.usage, price.Cost(c.usage), known, c.want)
		}
	}
}
