package bench

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"claudecut/bench/standin"
	"claudecut/launcher/state"
	"claudecut/presets"
)

// Play runs the script through the real Claude Code under arm, in a scratch home
// and against the stand-in, and adds up what the stand-in charged.
func (rig Rig) Play(ctx context.Context, script Script, arm Arm) (Result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	p := &player{rig: rig, actor: newActor(script), abort: cancel}
	server, err := standin.Start(p.reply)
	if err != nil {
		return Result{}, err
	}
	defer server.Close()
	server.SetDensity(script.Density)
	p.server = server
	// A short name, since each note that pruning leaves holds a path under it.
	dir, err := os.MkdirTemp("", "b")
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if p.scratch, err = server.Scratch(dir); err == nil {
		err = p.run(ctx, arm)
	}
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return Result{}, fmt.Errorf("%s, request %d of %s: %w", arm.Name, p.result.Requests+1, script.Name, err)
	}
	p.result.Rereads, p.result.Refused = p.actor.rereads, len(server.Refusals())
	return p.result, nil
}

// player is both the user and the model of one run.
type player struct {
	rig     Rig
	server  *standin.Server
	scratch *standin.Scratch
	abort   func(error)

	mu     sync.Mutex
	actor  *actor
	result Result
	// context is the size of the last request, or 0 after a summary.
	context int
	// typed is how many steps had been played at the last prompt.
	typed int
	ttl   string
}

func (p *player) run(ctx context.Context, arm Arm) error {
	args := []string{"--allowedTools=Bash,Read,Edit,Write"}
	if arm.Preset == nil {
		flags, stop := bareShell(os.DirFS(p.scratch.Project))
		defer stop()
		args = append(args, flags...)
	} else {
		// A user's preset may name another API.
		_, settings := confine(p.server, slices.Collect(maps.Keys(arm.Preset.Env)), nil)
		args = append(args, settings)
	}
	// The user's claude may be a script that needs their PATH.
	env := append(slices.Clone(p.scratch.Env), "PATH="+os.Getenv("PATH"))
	if p.rig.Lifetime == standin.LongLife {
		env = append(env, "ENABLE_PROMPT_CACHING_1H=1")
	}
	// The user's own presets, and none of their other settings.
	if err := cmp.Or(p.wait(0), os.Symlink(presets.Dir(), p.config("presets"))); err != nil {
		return err
	}
	chat, err := startChat(p.rig.command(ctx, arm, p.scratch.Project, env, args...))
	if err != nil {
		return err
	}
	return chat.end(p.converse(chat))
}

func (p *player) config(name string) string {
	return filepath.Join(p.scratch.Home, ".config", "claudecut", name)
}

// converse types each prompt once the turn before it has ended.
func (p *player) converse(c *chat) error {
	for {
		step, err := p.prompt()
		if err != nil || step.Prompt == 0 {
			return err
		}
		result, err := c.say(filler(step.Prompt), func(gjson.Result) {})
		if err != nil {
			return err
		}
		if p.midTurn() {
			return fmt.Errorf("the turn ended early: %s", result.Get("result"))
		}
	}
}

func (p *player) prompt() (Step, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	step := p.actor.coming()
	p.typed = p.actor.requests
	return step, p.wait(step.Pause)
}

// midTurn reports whether the script has more to do before its next prompt.
func (p *player) midTurn() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.typed == p.actor.requests || !p.actor.done() && p.actor.coming().Prompt == 0
}

// wait makes a pause without waiting. The stand-in's clock moves on, and the
// cache_ttl setting tells claudecut that the cache has expired, or that it has not.
func (p *player) wait(pause time.Duration) error {
	p.server.Advance(pause)
	ttl := "1000h"
	if pause >= p.rig.Lifetime {
		ttl = "1ns"
	}
	if ttl == p.ttl {
		return nil
	}
	p.ttl = ttl
	return state.Write(p.config("config.yaml"), []byte("cache_ttl: "+ttl+"\n"))
}

func (p *player) reply(r *standin.Request) standin.Reply {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.server.Forget()
	var reply standin.Reply
	switch {
	case r.IsSummary():
		reply.Text = "<summary>" + filler(summaryBytes) + "</summary>"
		p.result.Summaries, p.context = p.result.Summaries+1, 0
	case len(r.Tools) == 0 || p.actor.done():
		reply.Text = "done"
	default:
		if r.Usage.Context() < p.context {
			p.result.Prunes++
		}
		p.context = r.Usage.Context()
		var err error
		if reply, err = p.act(r); err != nil {
			p.abort(err)
		}
	}
	usage := r.Usage
	usage.Output = p.server.Tokens(reply.Weight())
	if !p.actor.copied {
		p.result.charge(p.rig.Price, usage)
	}
	return reply
}

func (p *player) act(r *standin.Request) (standin.Reply, error) {
	for _, b := range r.Messages[len(r.Messages)-1].Content {
		if b.IsError {
			return standin.Reply{}, fmt.Errorf("a tool failed: %s", b.Content)
		}
	}
	step := p.actor.next(func(o origin) bool { return o.inView(r) })
	reply := standin.Reply{ID: replyID(p.actor.requests), Thinking: filler(step.Thinking), Text: filler(step.Text)}
	for i, c := range step.Calls {
		call, err := origin{c, p.actor.requests, i}.stage(p.scratch.Project, r.ToolNames())
		if err != nil {
			return reply, err
		}
		reply.Calls = append(reply.Calls, call)
	}
	if len(step.Calls) == 0 {
		return reply, nil
	}
	return reply, p.wait(p.actor.coming().Pause)
}
