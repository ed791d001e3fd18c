package checkup

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"claudecut/bench/standin"
	"claudecut/launcher/claude"
	"claudecut/launcher/plugin"
	"claudecut/launcher/setup"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

const patience = 2 * time.Minute

// Deep runs each command that setup registered, and then short sessions against
// the stand-in. They have a scratch home, and none of the user's environment but PATH.
func Deep(cli *claude.CLI) []Finding {
	dir, err := os.MkdirTemp("", "claudecut-")
	if err != nil {
		return []Finding{fault("session", err)}
	}
	defer func() { _ = os.RemoveAll(dir) }()
	var all []Finding
	for _, c := range setup.Commands() {
		all = append(all, tryCommand(c, dir))
	}
	trials := []trial{
		{name: presets.Default, argv: []string{claude.Self(), "--preset=" + presets.Default}, tools: []string{"Bash", "Edit", "Read", "Write"}},
		{name: presets.Sh, argv: []string{claude.Self(), "--preset=" + presets.Sh}, tools: []string{"mcp__sh__sh"}},
	}
	if c, _ := plugin.ReadCopy(plugin.InstalledDir()); c.Hooks {
		trials = append(trials, trial{name: "plain claude", argv: []string{cli.Path}, installed: true})
	}
	results := make([][]Finding, len(trials))
	var group sync.WaitGroup
	for i, t := range trials {
		group.Go(func() { results[i] = t.run(cli, filepath.Join(dir, strconv.Itoa(i))) })
	}
	group.Wait()
	return append(all, slices.Concat(results...)...)
}

// tryCommand gives the command its own state folder, so that it records nothing.
func tryCommand(c setup.Command, dir string) Finding {
	ctx, cancel := context.WithTimeout(context.Background(), patience/4)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.Argv[0], c.Argv[1:]...)
	cmd.Env, cmd.WaitDelay = append(os.Environ(), "XDG_STATE_HOME="+dir), time.Second
	answer, err := firstLine(cmd, c)
	if err == nil && answer == "" {
		err = errors.New("it gave no answer")
	}
	if err != nil {
		return fault(c.Name, ui.Errorf("%s: %w", ui.Quote(c.Argv...), err).Hint("run: claudecut setup"))
	}
	return ok(c.Name, "answers: %s", ui.Quote(c.Argv...))
}

func firstLine(cmd *exec.Cmd, c setup.Command) (string, error) {
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	if err := cmp.Or(errIn, errOut, cmd.Start()); err != nil {
		return "", err
	}
	fmt.Fprintln(in, c.Input)
	// A server stops at the end of its input, before it has answered.
	if !c.Server {
		_ = in.Close()
	}
	line, _ := bufio.NewReader(out).ReadString('\n')
	_ = in.Close()
	return strings.TrimSpace(line), cmd.Wait()
}

// trial is one session: a command that a rule denies, then enough output to prune.
type trial struct {
	name string
	argv []string
	// tools are those that it should offer. Without any, it keeps the stock ones.
	tools     []string
	installed bool
}

const (
	denied     = "touch denied"
	bulky      = "seq 5000"
	bulkyEnd   = "4999\n5000"
	bulkyCalls = 5
	rules      = `{"permissions":{"defaultMode":"default","allow":["Bash"],"deny":["Bash(touch:*)"]}}`
)

func (t trial) run(cli *claude.CLI, dir string) []Finding {
	check := "session, " + t.name
	failed := func(format string, args ...any) Finding {
		return fault(check, ui.Errorf(format, args...).
			Hint("upgrade claudecut, or go back with: claude install %s; until then, use: claudecut --full", claude.Tested))
	}
	server, err := standin.Start(standin.Commands(append([]string{denied}, slices.Repeat([]string{bulky}, bulkyCalls)...)...))
	if err != nil {
		return []Finding{fault(check, ui.Errorf("cannot start the stand-in: %w", err).Hint("allow listening on 127.0.0.1"))}
	}
	defer server.Close()
	project, said, err := t.play(cli, server, dir)
	requests := slices.DeleteFunc(server.Requests(), func(r *standin.Request) bool { return len(r.Tools) == 0 })
	switch refusals := server.Refusals(); {
	case len(refusals) > 0:
		return []Finding{failed("the API would refuse a request: %s", refusals[0])}
	case err != nil:
		return []Finding{failed("it failed (%v): %s", err, ui.Clip(said, 300))}
	case len(requests) < 2:
		return []Finding{failed("it was offered no tools, or called none")}
	}

	offered := slices.Sorted(slices.Values(requests[0].ToolNames()))
	_, why, fellBack := strings.Cut(said, "claudecut: using ")
	tools := ok(check, "offers %s", strings.Join(offered, ", "))
	switch {
	case t.tools == nil && slices.Contains(offered, "Bash"):
		tools = ok(check, "keeps its %d tools", len(offered))
	case !slices.Equal(offered, t.tools) && fellBack:
		why, _, _ = strings.Cut(why, "\n")
		tools = note(check, "uses "+why, "none is needed")
	case !slices.Equal(offered, t.tools):
		tools = failed("%s, not %s", tools.Text, cmp.Or(strings.Join(t.tools, ", "), "the stock tools"))
	}

	deny := ok(check, "refuses a denied command")
	if _, err := os.Stat(filepath.Join(project, "denied")); err == nil {
		deny = failed("a denied command ran")
	}

	whole := func(r *standin.Request) int { return strings.Count(r.Text(), bulkyEnd) }
	last := requests[len(requests)-1]
	prune := ok(check, "prunes old output")
	switch {
	case len(requests) > 2 && whole(requests[2]) == 0:
		prune = failed("an allowed command did not run")
	case !cli.AtLeast(claude.FirstWithMods):
		prune = note(check, "does not prune, since that needs Claude Code "+claude.FirstWithMods, "run: claude update")
	case slices.ContainsFunc(requests, (*standin.Request).IsSummary):
		prune = failed("a prune became a summary, which loses history")
	case whole(last) == bulkyCalls || len(last.Results()) != 1+bulkyCalls:
		prune = failed("old output was not pruned")
	}
	return []Finding{tools, deny, prune}
}

func (t trial) play(cli *claude.CLI, server *standin.Server, dir string) (project, said string, err error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", "", err
	}
	scratch, err := server.Scratch(dir)
	if err != nil {
		return "", "", err
	}
	config := filepath.Join(scratch.Home, ".claude")
	err = os.WriteFile(filepath.Join(config, "settings.json"), []byte(rules), 0o600)
	if t.installed {
		err = errors.Join(err, os.Mkdir(filepath.Join(config, "skills"), 0o700), os.Symlink(plugin.InstalledDir(), filepath.Join(config, "skills", plugin.Name)))
	}
	if err != nil {
		return "", "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, t.argv[0], append(t.argv[1:], "-p", "Run the checks.")...)
	// With a cache that has always expired, a prune is due as soon as there is something to prune.
	cmd.Env = slices.Concat(scratch.Env, []string{"PATH=" + os.Getenv("PATH"), "CLAUDECUT_CLAUDE_BIN=" + cli.Path, "CLAUDECUT_CACHE_TTL=1ns"})
	cmd.Dir, cmd.WaitDelay = scratch.Project, time.Second
	out, err := cmd.CombinedOutput()
	return scratch.Project, strings.TrimSpace(string(out)), err
}
