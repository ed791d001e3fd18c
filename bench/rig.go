package bench

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"claudecut/launcher/cost"
	"claudecut/launcher/ui"
)

// Rig is what all arms share.
type Rig struct {
	// Self is claudecut, and Claude is the CLI, of that Version.
	Self, Claude, Version string
	// Without a Model, the user's own model, effort and setting sources hold.
	Model, Effort string
	Price         cost.Price
	// Lifetime is the prompt cache's.
	Lifetime time.Duration
}

// command prepares Claude Code to run under arm in dir, with env as its whole environment.
func (rig Rig) command(ctx context.Context, arm Arm, dir string, env []string, args ...string) *exec.Cmd {
	args = append([]string{"-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"}, args...)
	if rig.Model != "" {
		args = append(args, "--model="+rig.Model, "--effort="+rig.Effort, "--setting-sources=user,project,local")
	}
	program := rig.Claude
	if arm.Preset != nil {
		program, args = rig.Self, append([]string{"--preset=" + arm.Preset.Name}, args...)
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(slices.Clone(env), "PWD="+dir, "OLDPWD="+dir, "CLAUDECUT_CLAUDE_BIN="+rig.Claude, fmt.Sprint("CLAUDECUT_PRUNE=", arm.Prune))
	cmd.Dir, cmd.WaitDelay = dir, 5*time.Second
	// Claude Code stops its own children when it is asked to end, and not when killed.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd
}

// chat is a running Claude Code that takes one prompt after another.
type chat struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout io.Reader
	events *json.Decoder
	stderr bytes.Buffer
}

func startChat(cmd *exec.Cmd) (*chat, error) {
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	if err := cmp.Or(errIn, errOut); err != nil {
		return nil, err
	}
	c := &chat{cmd: cmd, stdin: stdin, stdout: stdout, events: json.NewDecoder(stdout)}
	cmd.Stderr = &c.stderr
	return c, cmd.Start()
}

var errStopped = errors.New("claude stopped before it answered")

// say sends a prompt, shows each event to see, and returns the turn's result.
func (c *chat) say(prompt string, see func(event gjson.Result)) (gjson.Result, error) {
	text, _ := json.Marshal(prompt)
	fmt.Fprintf(c.stdin, `{"type":"user","message":{"role":"user","content":%s}}`+"\n", text)
	for {
		var raw json.RawMessage
		if c.events.Decode(&raw) != nil {
			return gjson.Result{}, errStopped
		}
		event := gjson.ParseBytes(raw)
		switch {
		case event.Get("type").Str != "result":
			see(event)
		case event.Get("is_error").Bool() || event.Get("num_turns").Int() == 0 && prompt != "/prune" && prompt != "/compact":
			return event, fmt.Errorf("claude: %s", cmp.Or(event.Get("result").Str, event.Get("errors.0").Str, event.Get("subtype").Str))
		default:
			return event, nil
		}
	}
}

// told has the launcher's notes that were passed on, since every run repeats them.
var told sync.Map

// end waits for Claude Code to leave. It returns err, with what was said on
// stderr if that is the only clue.
func (c *chat) end(err error) error {
	_ = c.stdin.Close()
	_, _ = io.Copy(io.Discard, c.stdout)
	_ = c.cmd.Wait()
	if said := strings.TrimSpace(c.stderr.String()); errors.Is(err, errStopped) && c.cmd.ProcessState.Exited() && said != "" {
		return fmt.Errorf("%w: %s", err, said)
	}
	for line := range strings.Lines(c.stderr.String()) {
		if note, ours := strings.CutPrefix(strings.TrimSpace(line), "claudecut: "); ours {
			if _, again := told.LoadOrStore(note, true); !again {
				ui.Sayf("%s", note)
			}
		}
	}
	return err
}
