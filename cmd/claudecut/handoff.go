package main

import (
	"fmt"
	"os"
	"time"

	"claudecut/launcher/handoff"
	"claudecut/launcher/ui"
)

func init() {
	verbs["handoff"] = verb{groupManage, "List, show and drop the handoffs that /wrap wrote.", &handoffCmd{}}
}

type handoffCmd struct {
	List handoffListCmd `cmd:"" default:"withargs" help:"List this folder's handoffs, newest first (the default)."`
	Show handoffShowCmd `cmd:"" help:"Print a handoff."`
	Drop handoffDropCmd `cmd:"" help:"Delete handoffs."`
}

type handoffListCmd struct {
	All  bool `help:"List those of every folder."`
	JSON bool `help:"Print JSON."`
}

type handoffRow struct {
	Session string    `json:"session"`
	Time    time.Time `json:"time"`
	State   string    `json:"state"`
	Folder  string    `json:"folder"`
	Goal    string    `json:"goal"`
}

// handoffs reports a damaged handoff, and goes on with the others.
func handoffs(everywhere bool) []handoff.Handoff {
	list := handoff.In(".").List
	if everywhere {
		list = handoff.All
	}
	all, err := list()
	if err != nil {
		ui.Report(err)
	}
	return all
}

func (c *handoffListCmd) Run() error {
	rows, table := []handoffRow{}, ui.NewTable("id", ">age", "state", "goal")
	if c.All {
		table = ui.NewTable("id", ">age", "state", "goal", "folder")
	}
	for _, h := range handoffs(c.All) {
		row := handoffRow{h.Session, h.Time, h.State(), h.Folder, handoff.Goal(h.Text)}
		cells := []string{h.ID(), ui.Span(time.Since(h.Time)), row.State, ui.Clip(row.Goal, max(20, ui.Columns()-30))}
		if c.All {
			cells = append(cells[:3], ui.Clip(row.Goal, 40), h.Folder)
		}
		rows = append(rows, row)
		table.Row(cells...)
	}
	switch {
	case c.JSON:
		return ui.JSON(os.Stdout, rows)
	case len(rows) == 0:
		ui.Sayf("no handoffs here; /wrap in a session writes one")
	default:
		fmt.Print(table)
	}
	return nil
}

type handoffShowCmd struct {
	ID string `arg:"" optional:"" help:"The start of its id (default: this folder's newest)."`
}

func (c *handoffShowCmd) Run() error {
	all := handoffs(c.ID != "")
	if c.ID != "" {
		h, err := handoff.Find(all, c.ID)
		if err != nil {
			return err
		}
		all = []handoff.Handoff{h}
	}
	if len(all) == 0 {
		return ui.Errorf("no handoffs here").Hint("/wrap in a session writes one, and claudecut handoff --all lists every folder's")
	}
	fmt.Print(ui.Lines(all[0].Text))
	return nil
}

type handoffDropCmd struct {
	IDs []string `arg:"" name:"id" help:"The start of each one's id."`
}

func (c *handoffDropCmd) Run() error {
	all, chosen := handoffs(true), map[string]handoff.Handoff{}
	for _, id := range c.IDs {
		h, err := handoff.Find(all, id)
		if err != nil {
			return err
		}
		chosen[h.Session] = h
	}
	for _, h := range chosen {
		if err := h.Drop(); err != nil {
			return err
		}
		ui.Sayf("dropped handoff %s", h.ID())
	}
	return nil
}
