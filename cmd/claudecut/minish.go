package main

import (
	"context"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"claudecut/launcher/config"
	"claudecut/launcher/state"
	"claudecut/minish"
)

func init() {
	verbs["mini-sh"] = verb{groupInternal, "Serve the sh tool over MCP. By hand, it runs all it is sent.", &miniShCmd{}}
}

type miniShCmd struct {
	Passes string `placeholder:"DIR" help:"Run only the commands that the mod has checked and noted in DIR."`
}

func (c miniShCmd) Run(cfg *config.Config) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return minish.Serve(ctx, minish.Options{
		Shell:     string(cfg.Shell),
		Timeout:   time.Duration(cfg.ShTimeoutMS) * time.Millisecond,
		MaxOutput: int(cfg.ShMaxOutput),
		SpillDir:  filepath.Join(state.OutputDir("."), "sh"),
		Passes:    c.Passes,
	})
}
