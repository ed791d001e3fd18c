package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"claudecut/launcher/config"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

func init() { verbs["config"] = verb{groupManage, "Show and change the settings.", &configCmd{}} }

type configCmd struct {
	Show  configShow  `cmd:"" default:"withargs" help:"Show each setting and where its value came from (the default)."`
	Get   configGet   `cmd:"" help:"Print one value."`
	Set   configSet   `cmd:"" help:"Write one value to your config file; an empty one restores the default."`
	Edit  configEdit  `cmd:"" help:"Open your config file in your editor, and check it."`
	Allow configAllow `cmd:"" help:"Approve this project's .claudecut.yaml as it stands."`
}

type configShow struct {
	JSON bool `help:"Print JSON, with each key's help."`
}

func (c configShow) Run(cfg *config.Config) error {
	if cfg.Unapproved != "" {
		ui.Sayf("%s", cfg.UnapprovedNote())
	}
	if c.JSON {
		return ui.JSON(os.Stdout, cfg.Settings())
	}
	table := ui.NewTable("setting", "value", "from")
	for _, s := range cfg.Settings() {
		table.Row(s.Key, ui.Clip(cmp.Or(s.Value, "-"), 40), s.Origin)
	}
	fmt.Print(table)
	return nil
}

type configGet struct {
	Key string `arg:"" help:"A setting, as claudecut config lists it."`
}

func (c configGet) Run(cfg *config.Config) error {
	s, err := cfg.Get(c.Key)
	if err == nil {
		fmt.Println(ui.Lines(s.Value))
	}
	return err
}

type configSet struct {
	Key   string `arg:"" help:"A setting, as claudecut config lists it."`
	Value string `arg:"" help:"Its new value."`
}

func (c configSet) Run() error {
	if c.Key == "preset" && c.Value != "" {
		if _, err := presets.Chosen(c.Value, nil); err != nil {
			return err
		}
	}
	if err := config.Set(c.Key, c.Value); err != nil {
		return err
	}
	cfg, err := config.Load(".")
	if err != nil {
		return fmt.Errorf("saved, but the config has another fault: %w", err)
	}
	if from := cfg.Origin(c.Key); from != "default" && !strings.HasPrefix(from, config.UserFile()) {
		ui.Sayf("saved, but %s overrides it here", from)
	}
	return nil
}

type configEdit struct{}

func (configEdit) Run() error {
	path := config.UserFile()
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := state.WriteUserFile(path, config.Template()); err != nil {
			return err
		}
	}
	// An editor is a command line, such as "code --wait".
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	cmd := exec.Command("/bin/sh", "-c", editor+` "$1"`, "sh", path)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return ui.Errorf("%s: %w", editor, err).Hint("set EDITOR to your editor, or open %s yourself", path)
	}
	_, err := config.Load(".")
	return err
}

type configAllow struct{}

func (configAllow) Run() error {
	data, err := config.Allow(".")
	if errors.Is(err, fs.ErrNotExist) {
		return ui.Errorf("%s does not exist", config.ProjectFile(".")).Hint("write this project's settings in it first")
	} else if err == nil {
		fmt.Println(strings.TrimSpace(ui.Lines(string(data))))
		ui.Sayf("allowed %s, until it changes", config.ProjectFile("."))
	}
	return err
}
