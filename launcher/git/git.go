// Package git reads a repository that may be untrusted. It takes no lock, so
// that it never trips the user's own git, and runs no program that the
// repository's config names.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Command prepares a git for the work tree whose top is root. A command that
// looks at a work file's content would still run its filters: see Status.
func Command(ctx context.Context, root string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-pager", "--no-optional-locks", "--work-tree=.", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	cmd.Dir = root
	// Inside a git hook these point at another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_FLUSH=0")
	return cmd
}

// Run returns what a Command prints, which may be something even with an error.
func Run(root string, args ...string) (string, error) {
	out, err := Command(context.Background(), root, args...).Output()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		first, _, _ := strings.Cut(string(exit.Stderr), "\n")
		err = errors.New(cmp.Or(first, err.Error()))
	}
	if err != nil {
		err = fmt.Errorf("git %s: %w", args[0], err)
	}
	return string(out), err
}

// Status returns the branch and the uncommitted files, or nothing if git fails or outlasts patience.
func Status(root string, patience time.Duration) (branch string, files []string) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	fields := func(env []string, args ...string) []string {
		cmd := Command(ctx, root, args...)
		cmd.Env, cmd.WaitDelay = append(cmd.Env, env...), 50*time.Millisecond
		out, _ := cmd.Output()
		return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
	}
	filters := fields(nil, "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	blank := []string{fmt.Sprint("GIT_CONFIG_COUNT=", len(filters))}
	for i, key := range filters {
		blank = append(blank, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", i))
	}
	for _, entry := range fields(blank, "status", "-z", "--porcelain", "--branch", "--no-renames", "--no-ahead-behind", "--ignore-submodules=dirty") {
		if head, ok := strings.CutPrefix(entry, "## "); ok {
			branch, _, _ = strings.Cut(strings.TrimPrefix(head, "No commits yet on "), "...")
		} else if len(entry) > len("XY ") {
			files = append(files, entry[len("XY "):])
		}
	}
	return branch, files
}
