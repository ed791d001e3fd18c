package checkup

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// recordVersion is that of every state.Record so far.
const recordVersion = 1

func checkState() (all []Finding) {
	const check = "state"
	root := state.Path()
	for at := root; ; at = filepath.Dir(at) {
		if err := unix.Access(at, unix.W_OK); err == nil {
			break
		} else if !errors.Is(err, fs.ErrNotExist) {
			return []Finding{fault(check, ui.Errorf("cannot write %s: %w", at, err).Hint("set XDG_STATE_HOME to a folder that you can write"))}
		}
	}
	if info, err := os.Stat(root); err != nil {
		return []Finding{ok(check, "nothing is stored yet")}
	} else if info.Mode().Perm()&0o077 != 0 {
		f := note(check, "other users can look into "+root, "make it owner-only")
		f.Repair = &Repair{"state-mode", true, func() error { return os.Chmod(root, 0o700) }}
		all = append(all, f)
	}
	// These hold the user's own text, or are checked with the set-up.
	others := []string{"out", "backups", "installed"}
	records := 0
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(root, name); {
		case err != nil:
			all = append(all, fault(check, ui.Errorf("in %s: %w", root, err)))
		case entry.IsDir() && (slices.Contains(others, name) || strings.HasPrefix(name, ".tmp-")):
			return fs.SkipDir
		case entry.Type().IsRegular() && filepath.Ext(name) == ".json":
			records++
			all = append(all, checkRecord(path)...)
		}
		return nil
	})
	if all == nil {
		return []Finding{ok(check, "%s; records read: %s", root, ui.Count(records))}
	}
	return all
}

func checkRecord(path string) []Finding {
	_, err := state.Record[json.RawMessage]{Path: path, Version: recordVersion}.Load()
	if err == nil {
		return nil
	}
	f := fault("state", err)
	if errors.Is(err, state.ErrDamaged) {
		f.Fix = "set it aside as " + filepath.Base(path) + ".damaged"
		f.Repair = &Repair{"state-damaged", true, func() error { return os.Rename(path, path+".damaged") }}
	}
	return []Finding{f}
}
