package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"claudecut/launcher/config"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

// printPresets lists every preset that loads, and then reports the first that does not.
func printPresets(cfg *config.Config, asJSON bool) (failed error) {
	type row struct {
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Tools       string   `json:"tools"`
		Keeps       []string `json:"keeps"`
		GivesUp     []string `json:"gives_up"`
	}
	var rows []row
	for _, name := range presets.Names() {
		p, err := presets.Load(name)
		if failed = cmp.Or(failed, err); err == nil {
			keeps, givesUp := p.Features()
			rows = append(rows, row{name, cmp.Or(p.Description, p.File), p.Tools.String(), append([]string{}, keeps...), append([]string{}, givesUp...)})
		}
	}
	if asJSON {
		return cmp.Or(ui.JSON(os.Stdout, rows), failed)
	}
	for _, r := range rows {
		if r.Name == cfg.Preset {
			r.Name += " (default)"
		}
		fmt.Printf("%s: %s\n", ui.Bold.Paint(ui.Text(r.Name)), ui.Text(r.Description))
		table := ui.NewTable("", "")
		table.Row("  tools", r.Tools)
		table.Row("  keeps", cmp.Or(strings.Join(r.Keeps, ", "), "your guards and CLAUDE.md"))
		table.Row("  gives up", cmp.Or(strings.Join(r.GivesUp, ", "), "nothing"))
		fmt.Println(table)
	}
	fmt.Printf("Your own presets go in %s\n", ui.Text(presets.Dir()))
	return failed
}
