package main

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"time"

	"claudecut/launcher/config"
	"claudecut/launcher/guard"
)

func init() {
	verbs["statusline"] = verb{groupInternal, "Print the status line for the JSON on stdin.", &statuslineCmd{}}
}

type statuslineCmd struct {
	Window config.Count `placeholder:"TOKENS" help:"The cap that the launcher set on the context."`
}

func (c *statuslineCmd) Run() error {
	status, err := guard.ReadStatus(os.Stdin, int(c.Window), time.Now())
	if err != nil {
		return err
	}
	// Claude Code sets COLUMNS, and keeps a margin of two on each side.
	columns, _ := strconv.Atoi(os.Getenv("COLUMNS"))
	for _, line := range status.Lines(max(cmp.Or(columns, 200)-4, 9)) {
		fmt.Println(line)
	}
	return nil
}
