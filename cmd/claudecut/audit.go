package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/config"
	"claudecut/launcher/cost"
	"claudecut/launcher/state"
	"claudecut/launcher/transcript"
	"claudecut/launcher/ui"
)

func init() {
	verbs["audit"] = verb{groupSee, "Show where the tokens went, and why.", &auditCmd{}}
}

type auditCmd struct {
	Session   string `arg:"" optional:"" help:"Draw one session: the start of its id, the path of its transcript, or \"last\"."`
	By        string `placeholder:"WHAT" help:"List by day, week, month, project, model or session."`
	Since     string `placeholder:"DATE" help:"From this local date, such as 2026-03-01 or 7d."`
	Until     string `placeholder:"DATE" help:"Up to and including this local date."`
	Recent    count  `placeholder:"N" help:"Only the last N sessions, or with --by the last N days, weeks or months in use."`
	CSV       string `placeholder:"FILE" help:"Save the rows, by session unless --by says otherwise. - is stdout."`
	Baseline  string `placeholder:"FILE" help:"Compare a file from --csv with what has come since."`
	Save      bool   `help:"Keep a report of the last 7 days, compared with the one before."`
	Decisions bool   `help:"Sum up the warnings, gears, refusals and prunes."`
	JSON      bool   `help:"Print JSON. With no filter it covers everything."`
}

// Validate refuses a flag that would be ignored.
func (c *auditCmd) Validate() error {
	given := map[string]bool{
		"a session": c.Session != "", "--by": c.By != "", "--since": c.Since != "", "--until": c.Until != "", "--recent": c.Recent > 0,
		"--csv": c.CSV != "", "--baseline": c.Baseline != "", "--save": c.Save, "--decisions": c.Decisions,
	}
	for _, clash := range [][]string{
		{"a session", "--by", "--since", "--until", "--recent", "--baseline", "--save", "--decisions"},
		{"--save", "--by", "--since", "--until", "--recent", "--baseline", "--csv", "--decisions"},
		{"--decisions", "--by", "--recent", "--baseline", "--csv"},
	} {
		if at := slices.IndexFunc(clash[1:], func(flag string) bool { return given[flag] }); at >= 0 && given[clash[0]] {
			return fmt.Errorf("%s cannot be used with %s", clash[1+at], clash[0])
		}
	}
	switch {
	case sameFile(c.CSV, c.Baseline):
		return fmt.Errorf("--csv would replace the baseline: give it another name")
	case c.CSV == "-" && c.JSON:
		return fmt.Errorf("--json cannot be used with --csv -")
	case c.By != "" && !slices.Contains(cost.Groupings, c.By):
		return ui.Errorf("--by cannot be %q", c.By).Hint("%s", ui.Suggest(c.By, cost.Groupings))
	}
	return nil
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

func (c *auditCmd) Run(cfg *config.Config) error {
	now, prices := time.Now(), cost.Prices(cfg.Prices)
	period, err := cost.ParsePeriod(c.Since, c.Until, now)
	if err != nil {
		return err
	}
	query := cost.Query{Period: period, By: c.By, Recent: int(c.Recent)}
	switch {
	case c.Decisions:
		decisions, err := cost.SumDecisions(period)
		if err != nil {
			return err
		}
		return showCosts(decisions, &cost.Gaps{}, c.JSON)
	case c.Session != "":
		session, err := cost.AuditSession(c.Session, prices)
		if err != nil {
			return err
		}
		return c.show(session, &session.Gaps, session.CSV)
	case c.Save:
		weekly, err := cost.SaveWeekly(scanTranscripts(), prices, now)
		if err != nil {
			return err
		}
		defer ui.Sayf("saved %s", weekly.Path)
		return showCosts(weekly, &weekly.Gaps, c.JSON)
	case c.Baseline != "":
		before, err := cost.ReadBaseline(c.Baseline)
		if err != nil {
			return err
		} else if c.By != "" && c.By != before.By {
			return ui.Errorf("%s has a row for each %s, not for each %s", c.Baseline, before.By, c.By).Hint("leave out --by").Exit(ui.ExitUsage)
		}
		comparison := cost.Compare(before, scanTranscripts(), prices, query)
		return c.show(comparison, &comparison.Gaps, comparison.CSV)
	case c.By != "" || c.CSV != "" || c.Recent > 0:
		query.By = cmp.Or(c.By, "session")
		report := cost.Audit(scanTranscripts(), prices, query)
		return c.show(report, &report.Gaps, report.CSV)
	}
	return c.overview(scanTranscripts(), prices, period, now)
}

func (c *auditCmd) overview(archive *transcript.Archive, prices cost.Prices, period cost.Period, now time.Time) error {
	report := func(p cost.Period) *cost.Report { return cost.Audit(archive, prices, cost.Query{Period: p, By: "day"}) }
	var shown *cost.Report
	if !period.IsAll() || c.JSON {
		shown = report(period)
	} else if shown = report(cost.LastDays(30, now)); shown.Totals.Requests == 0 {
		if all := report(period); all.Totals.Requests > 0 {
			ui.Sayf("no requests in the last 30 days, so this is all of them")
			shown = all
		}
	}
	return showCosts(cost.Overview{Report: shown}, &shown.Gaps, c.JSON)
}

func (c *auditCmd) show(report fmt.Stringer, gaps *cost.Gaps, csv func() []byte) error {
	switch c.CSV {
	case "":
	case "-", "/dev/stdout":
		return showCosts(csvText(csv()), gaps, false)
	default:
		if err := saveCSV(c.CSV, csv()); err != nil {
			return ui.Errorf("cannot save %s: %w", c.CSV, err).Hint("give a file in a folder that you can write to")
		}
		defer ui.Sayf("saved %s", c.CSV)
	}
	return showCosts(report, gaps, c.JSON)
}

type csvText string

func (t csvText) String() string { return string(t) }

// saveCSV writes into a pipe or a device, where a rename would replace it.
func saveCSV(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o600)
	}
	return state.WriteUserFile(path, data)
}

func scanTranscripts() *transcript.Archive {
	archive := transcript.Scan(transcript.Roots())
	if len(archive.Files)+len(archive.Problems) == 0 {
		sayNoTranscripts()
	}
	return archive
}

func sayNoTranscripts() {
	ui.Report(ui.Errorf("found no transcripts in %s", strings.Join(transcript.Roots(), " or ")).
		Hint("if Claude Code keeps its files elsewhere, set CLAUDE_CONFIG_DIR"))
}
