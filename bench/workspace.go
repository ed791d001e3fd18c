package bench

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"claudecut/launcher/claude"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

// The most that is copied for each live run.
const (
	maxCopyFiles = 100_000
	maxCopyBytes = 1 << 30
)

// workspace is the files of the user's folder. A run gets a copy of them.
type workspace struct {
	dir   string
	names []string
}

// survey lists what git does not ignore, or outside a repository every file.
// Links are left out, since a write through one would reach the user's file.
func survey(dir string) (*workspace, error) {
	w, size := &workspace{dir: dir}, int64(0)
	take := func(name string) error {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() {
			w.names, size = append(w.names, name), size+info.Size()
		}
		if len(w.names) > maxCopyFiles || size > maxCopyBytes {
			return ui.Errorf("%s has over %s files or 1 GB, too much to copy for each run", dir, ui.Count(maxCopyFiles)).
				Hint("choose a smaller folder with --dir")
		}
		return nil
	}
	listed, err := exec.Command("git", "-C", dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard").Output()
	if err != nil || len(listed) == 0 {
		return w, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() && entry.Name() == ".git" {
				return fs.SkipDir
			}
			return take(name)
		})
	}
	// The last two are ignored by git, and hold the user's rules.
	for name := range strings.SplitSeq(string(listed)+".claude/settings.local.json\x00CLAUDE.local.md", "\x00") {
		if err := take(name); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// lay puts the task's own files in to, or else a copy of the user's.
func (w *workspace) lay(t Task, to string) error {
	var errs []error
	for name, text := range t.files {
		errs = append(errs, state.Write(filepath.Join(to, name), []byte(text)))
	}
	if t.files != nil {
		return errors.Join(errs...)
	}
	for _, name := range w.names {
		from, to := filepath.Join(w.dir, name), filepath.Join(to, name)
		info, err := os.Stat(from)
		data, unread := os.ReadFile(from)
		// What has gone since, or cannot be read, the model could not read either.
		if err == nil && unread == nil {
			if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.WriteFile(to, data, info.Mode()|0o600)); err != nil {
				return err
			}
		}
	}
	return nil
}

// fence returns the flags that deny a run in scratch any edit to the user's
// files: their folder, their home, and the folders that they have added.
func (w *workspace) fence(p *presets.Preset, scratch string) (flags []string) {
	settings := claude.ReadSettings(scratch, p.Flags)
	added := settings.Rules("additionalDirectories")
	for _, arg := range p.Flags {
		if arg.Flag == "--add-dir" {
			added = append(added, arg.Values...)
		}
	}
	// A rule on Edit makes the launcher add the file tools to a lone shell, which is
	// then another arm. Unless it is given leave, such a shell can write only in scratch.
	if !p.Tools.Has(toolEdit, toolWrite) && len(added)+len(p.Flags) == 0 && !slices.ContainsFunc(settings.Rules("allow"), letsWrite) {
		return nil
	}
	for _, dir := range distinct(append(added, w.dir, state.ProjectRoot(w.dir), state.Home())) {
		if rest, ok := strings.CutPrefix(dir, "~/"); ok {
			dir = filepath.Join(state.Home(), rest)
		}
		if filepath.IsAbs(dir) && !within(scratch, dir) {
			flags = append(flags, "--disallowedTools=Edit("+claude.RulePath(filepath.Clean(dir))+"/**)")
		}
	}
	return flags
}

func letsWrite(rule string) bool {
	tool, pattern, _ := strings.Cut(rule, "(")
	return tool == toolWrite || strings.HasSuffix(tool, toolEdit) || tool == toolShell && strings.Trim(pattern, ":*)") == ""
}

func within(path, dir string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}
