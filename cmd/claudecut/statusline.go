package main

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"time"

	"claudecut/launcher/guard"
)

func init() {
	verbs["statusline"] = verb{groupInternal, "print the status line for the JSON on stdin", &statuslineCmd{}}
}

type statuslineCmd struct {
	Window int `help:"The cap that the launcher set on the context, in tokens."`
}

func (c *statuslineCmd) Run() error {
	status, err := guard.ReadStatus(os.Stdin, c.Window, time.Now())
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
