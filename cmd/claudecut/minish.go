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
	verbs["mini-sh"] = verb{groupInternal, "serve the sh tool over MCP; by hand it runs whatever it is sent", &miniShCmd{}}
}

type miniShCmd struct {
	Passes string `placeholder:"DIR" help:"run only the commands that the mod has checked and noted in DIR"`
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
