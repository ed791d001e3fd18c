package cost

import (
	"os"
	"strings"
	"testing"
	"time"

	"claudecut/launcher/config"
	"claudecut/launcher/state"
)

// install puts the fixture of a stored format at path.
func install(t *testing.T, fixture, path string) {
	t.Helper()
	data, err := os.ReadFile("testdata/format/" + fixture)
	must(t, err)
	must(t, state.Write(path, data))
}

func TestBudgetRolls(t *testing.T) {
	a := archive(file(
		request(-8*24*60, usage{Input: 9e6}), request(-6*60, usage{Input: 1e6}), request(-270, usage{Input: 300e3}),
		request(-30, usage{Input: 50e3}), request(-1, usage{Input: 50e3}), request(24*60, usage{Input: 9e6}),
	))
	// At 200k an hour, with 300k leaving the window in half an hour.
	for limit, want := range map[string]time.Duration{"400k": 0, "450k": 15 * time.Minute, "600k": 150 * time.Minute, "2M": -1} {
		b := Measure(a, Plan{}, &settings(t, "budget.window_tokens: "+limit).Costs, noon)
		if b.Window.Tokens() != 400e3 || b.Week.Tokens() != 1400e3 || b.TokensPerHour != 200e3 || !near(b.USDPerHour, 0.6) || len(b.Gauges) != 1 {
			t.Fatalf("got %+v", b)
		}
		if full := b.Gauges[0].FullAt; full.IsZero() != (want < 0) || want >= 0 && full.Sub(noon) != want {
			t.Errorf("%s is reached at %v, want in %v", limit, full, want)
		}
	}
	if b := Measure(a, Plan{}, &settings(t, "budget: {window: 1h, week_usd: 6}").Costs, noon); b.Window.Requests != 2 || percent(b.Gauges[0].Percent) != "70%" {
		t.Errorf("got %+v", b)
	}
	if b := Measure(a, Plan{}, &config.Default().Costs, noon); len(b.Gauges) != 0 {
		t.Errorf("a limit was guessed: %+v", b.Gauges)
	}
}

func TestPlanIsShownWithItsAgeUntilItResets(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	install(t, "plan-v1.json", planRecord().Path)
	plan, err := LoadPlan()
	must(t, err)
	shown := Measure(archive(), plan, &config.Default().Costs, noon.Add(-100*time.Minute)).String()
	for _, want := range []string{"72%", "24.2%", "reached in 1h 8m", "in 1h 40m", "read 20m ago"} {
		if !strings.Contains(shown, want) {
			t.Errorf("no %q in:\n%s", want, shown)
		}
	}
	if b := Measure(archive(), plan, &config.Default().Costs, noon); len(b.Gauges) != 0 {
		t.Errorf("after the reset: %+v", b.Gauges)
	}
}

func TestAnIdleSessionDoesNotTurnThePlanBack(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	for i, c := range []struct {
		percent float64
		window  time.Duration
		fresh   bool
		want    float64
	}{{80, 1, false, 80}, {20, 1, false, 80}, {95, 0, false, 80}, {85, 1, false, 85}, {10, 1, true, 10}, {5, 2, false, 5}} {
		must(t, Plan{noon, []Limit{{"five_hour", c.percent, noon.Add(c.window * 5 * time.Hour)}}}.Record(c.fresh))
		if got, err := LoadPlan(); err != nil || got.Limits[0].PercentUsed != c.want {
			t.Errorf("after reading %d: %+v, %v", i+1, got, err)
		}
	}
}

func TestEachLevelIsHeardOnceAWindow(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	install(t, "told-v1.json", toldRecord().Path)
	for i, c := range []struct {
		listener, config string
		hours            time.Duration
		percent          float64
		want             Level
	}{
		{"s1", "", -1, 72, Below}, // The fixture has heard this one.
		{"s2", "", -1, 69.9, Below},
		{"s2", "", -1, 70, Warn},
		{"s2", "", -1, 89, Below},
		{"s2", "", -1, 90, Alert},
		{"s2", "", -1, 99, Below},
		{"s2", "budget.block: on", -1, 99, Hold},
		{"s2", "budget.block: on", -1, 99, Below},
		{"s2", "", 1, 71, Warn},
		{"s3", "budget: {warn: off, alert: 50%}", 1, 51, Alert},
		{"s4", "budget: {warn: off, alert: off, block: on}", 1, 100, Below},
	} {
		now := noon.Add(c.hours * time.Hour)
		plan := Plan{now, []Limit{{"five_hour", c.percent, now.Add(time.Hour)}}}
		news, err := Unheard(Check(&settings(t, c.config).Costs, plan, false, now), c.listener, now)
		if must(t, err); len(news) != min(1, int(c.want)) || len(news) == 1 && news[0].Level != c.want {
			t.Errorf("step %d: got %+v, want level %d", i, news, c.want)
		}
	}
	t.Setenv("XDG_STATE_HOME", os.DevNull)
	if news, _ := Unheard([]Warning{{Level: Hold}}, "s1", noon); len(news) != 0 {
		t.Error("a prompt is held although that cannot be noted")
	}
}

func TestWeeklyReportFollowsTheOneBefore(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	install(t, "report-v1.json", weeklyRecord("2026-02-23").Path)
	must(t, state.Write(weeklyRecord("2026-02-24").Path, []byte("{")))
	a := archive(file(request(-8*24*60, usage{Input: 9e6}), request(-1, usage{Input: 4000, CacheRead: 500})))
	for range 2 {
		w, err := SaveWeekly(a, nil, noon)
		must(t, err)
		saved, err := os.ReadFile(w.Path)
		if must(t, err); w.PreviousDate != "2026-02-23" || w.Totals.Requests != 1 || !strings.Contains(string(saved), "4,500    -50%") {
			t.Errorf("got:\n%s", saved)
		}
	}
}
