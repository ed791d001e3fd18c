package claude

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"claudecut/launcher/state"
)

// Tested is the release that the tables in this package describe.
const Tested = "2.1.358"

// The first release with mods, and the oldest on which the tests of sh pass.
const (
	FirstWithMods = "2.1.287"
	FirstWithSh   = "2.1.339"
)

// ProbeVariable is set while a candidate is asked for its version. A claudecut
// that sees it answers with the name alone, which gives away a wrapper around us.
const ProbeVariable = "CLAUDECUT_PROBE"

// CLI is an installed Claude Code.
type CLI struct {
	Path string
	// Banner is what --version printed, and Version the number in it, if any.
	Banner, Version string
	// Help is the grammar in --help, read for any release but Tested.
	Help Grammar
	Ours bool

	Stamp string
}

// AtLeast reports whether the CLI is that release or a later one.
func (c *CLI) AtLeast(version string) bool {
	return slices.Compare(numbers(c.Version), numbers(version)) >= 0
}

// Takes reports whether the CLI knows a flag that Tested lists in its help.
func (c *CLI) Takes(flag string) bool {
	_, listed := c.Help.Flags[flag]
	return listed || c.Help.Flags == nil
}

func numbers(version string) []int {
	n := make([]int, 3)
	if _, err := fmt.Sscanf(version, "%d.%d.%d", &n[0], &n[1], &n[2]); err != nil {
		return nil
	}
	return n
}

// inspect learns what is at path once for each change of the file. It returns
// nil when that is no program, or is this one.
func inspect(path string) *CLI {
	path, _ = filepath.Abs(path)
	info, err := os.Stat(path)
	if err != nil || info.IsDir() || unix.Access(path, unix.X_OK) != nil || isSelf(path) {
		return nil
	}
	stamp := fmt.Sprint(info.ModTime().UnixNano(), info.Size())
	if info.Size() < 50<<20 {
		// Claude Code is larger. What a shim starts can change while the shim does not.
		stamp += state.Key(os.Getenv("PATH"), time.Now().Format(time.DateOnly))
	}
	known := state.Record[CLI]{Path: state.CachePath("claude", state.Key(path)+".json"), Version: 1}
	if cli, err := known.Load(); err == nil && cli.Stamp == stamp {
		return &cli
	}
	cli := &CLI{Path: path, Stamp: stamp}
	banner, err := cli.output("--version")
	cli.Ours = strings.Contains(banner, ProbeVariable)
	for line := range strings.Lines(banner) {
		if word, _, _ := strings.Cut(strings.TrimSpace(line), " "); numbers(word) != nil && cli.Version == "" {
			cli.Banner, cli.Version = strings.TrimSpace(line), word
		}
	}
	if cli.Version != "" && cli.Version != Tested {
		var help string
		help, err = cli.output("--help")
		cli.Help = ReadHelp(help)
	}
	if err == nil {
		_ = known.Save(*cli)
	}
	return cli
}

func (c *CLI) output(flag string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	var out strings.Builder
	cmd := exec.CommandContext(ctx, c.Path, flag)
	cmd.Env = append(os.Environ(), ProbeVariable+"=1")
	cmd.Stdout, cmd.WaitDelay = &out, 100*time.Millisecond
	err := cmd.Run()
	return out.String(), err
}
