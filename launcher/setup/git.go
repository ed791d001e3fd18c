package setup

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"slices"
	"strings"

	"claudecut/launcher/claude"
	"claudecut/launcher/ui"
)

// checkout is one tag in a scratch repository. Its files are read from the index
// and never checked out, so no filter or line-ending setting can change them.
type checkout struct{ dir, commit string }

func (c checkout) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir = c.dir
	// A git hook, or a shell set up for a bare dotfiles repository, exports these.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
	return cmd
}

func (c checkout) git(args ...string) (string, error) { return output(c.command(args...)) }

func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		cause, _, _ := strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
		err = errors.New(strings.TrimPrefix(strings.TrimPrefix(cause, "fatal: "), "error: "))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

func fetch(dir, url, tag string) (checkout, error) {
	c := checkout{dir: dir}
	if _, err := c.git("init", "--quiet", "--template="); err != nil {
		return c, ui.Errorf("cannot run git: %w", err).Hint("install git")
	}
	if _, err := c.git("check-ref-format", "refs/tags/"+tag); err != nil {
		return c, ui.Errorf("%q is not a tag's name", tag).Hint("list the tags with: %s", ui.Quote("git", "ls-remote", "--tags", url))
	}
	_, err := c.git("fetch", "--quiet", "--depth=1", "--no-tags", "--no-auto-gc", "--", url, "refs/tags/"+tag)
	if err == nil {
		c.commit, err = c.git("rev-parse", "--verify", "FETCH_HEAD^{commit}")
	}
	if err == nil {
		_, err = c.git("read-tree", c.commit)
	}
	if err != nil {
		return c, ui.Errorf("cannot fetch the tag %s of %s: %w", tag, url, err).Hint("list its tags with: %s", ui.Quote("git", "ls-remote", "--tags", url))
	}
	return c, nil
}

// patch applies a patch as an editor or PowerShell may have saved it.
func (c checkout) patch(data []byte) error {
	text := strings.TrimPrefix(claude.DecodeText(data).Body, "\ufeff")
	// Git ends the lines of a CRLF file so, but never its own header.
	if header, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(header, "\r") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	cmd := c.command("apply", "--cached", "--whitespace=nowarn")
	cmd.Stdin = strings.NewReader(strings.TrimSuffix(text, "\n") + "\n")
	_, err := output(cmd)
	return err
}

// indexed is one file in the index.
type indexed struct{ mode, object, name string }

func (c checkout) list() ([]indexed, error) {
	out, err := c.git("ls-files", "--stage", "-z")
	var all []indexed
	for line := range strings.SplitSeq(out, "\x00") {
		if about, name, ok := strings.Cut(line, "\t"); ok {
			fields := strings.Fields(about)
			all = append(all, indexed{fields[0], fields[1], name})
		}
	}
	return all, err
}

// read returns the files' contents through one process.
func (c checkout) read(files []indexed) (tree, error) {
	modes := map[string]fs.FileMode{"100644": plainMode, "100755": programMode, "120000": fs.ModeSymlink}
	var objects bytes.Buffer
	for _, f := range files {
		if modes[f.mode] == 0 {
			return nil, ui.Errorf("%s is a submodule", f.name).Hint("leave that skill out, by listing the others under skills")
		}
		fmt.Fprintln(&objects, f.object)
	}
	cmd := c.command("cat-file", "--batch=%(objectsize)", "--buffer")
	cmd.Stdin = &objects
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = pipe.Close(); _ = cmd.Wait() }()
	t, out, total := tree{}, bufio.NewReader(pipe), 0
	for _, f := range files {
		var size int
		if _, err := fmt.Fscanln(out, &size); err != nil {
			return nil, fmt.Errorf("cannot read %s from git: %w", f.name, err)
		}
		if total += size; total > maxSkills {
			return nil, errTooLarge()
		}
		data := make([]byte, size+len("\n"))
		if _, err := io.ReadFull(out, data); err != nil {
			return nil, fmt.Errorf("cannot read %s from git: %w", f.name, err)
		}
		if bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/")) {
			return nil, ui.Errorf("%s is kept in Git LFS", f.name).Hint("clone the repository, and list that skill under local")
		}
		t[f.name] = leaf{data[:size], modes[f.mode]}
	}
	return t, nil
}
