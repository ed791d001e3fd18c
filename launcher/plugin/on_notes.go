package plugin

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"claudecut/launcher/handoff"
	"claudecut/launcher/ui"
)

func init() {
	on("SessionStart", loadSummary)
	on("SessionEnd", writeNote)
}

func loadSummary(e *Event, a *Answer) error {
	if source := e.Get("source").Str; e.Config.Notes.Vault == "" || source != "startup" && source != "clear" {
		return nil
	}
	vault, err := handoff.OpenVault(string(e.Config.Notes.Vault), e.Root)
	text, cut := "", false
	if err == nil {
		text, cut, err = vault.Summary(int(e.Config.Notes.Max))
	}
	if err != nil {
		hint, _ := ui.Explain(err)
		a.Tellf("no notes were loaded: %s", strings.TrimSuffix(fmt.Sprintf("%v; %s", err, hint), "; "))
	}
	if text == "" {
		return err
	}
	a.AddContext("The user's notes on this project, from " + vault.SummaryPath() + ":\n\n" + text)
	if cut {
		a.Tellf("only the first %s bytes of %s were loaded; notes.max sets the cap", ui.Count(e.Config.Notes.Max), vault.SummaryPath())
	}
	return nil
}

func writeNote(e *Event, _ *Answer) error {
	if e.Config.Notes.Vault == "" {
		return nil
	}
	trail, err := handoff.TrailOf(e.Session).Load()
	if trail.Asked == "" {
		return err
	}
	vault, err := handoff.OpenVault(string(e.Config.Notes.Vault), e.Root)
	if err != nil {
		return err
	}
	own, _ := handoff.In(e.Root).Own(e.Session)
	err = vault.Write(handoff.Note{Session: e.Session, Time: time.Now(), Trail: trail, Facts: handoff.Gather(e.Root, trail), Handoff: own.Text})
	return errors.Join(err, amend(handoff.TrailOf(e.Session), func(t *handoff.Trail) { t.Asked, t.Said = "", "" }))
}
