package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// synced is what skills sync remembers. It is state, not a lock file beside the
// recipe, which may be in a dotfiles repository.
type synced struct {
	Commits map[string]string `json:"commits"`
	// Made holds the key of each skill that we wrote. While one is being replaced
	// it has two, so that a kill leaves it ours.
	Made map[string][]string `json:"made"`
}

func syncedRecord() state.Record[synced] {
	return state.Record[synced]{Path: state.Path("skills", configKey()+".json"), Version: 1}
}

// What a sync does to one skill.
const (
	added     = "added"
	updated   = "updated"
	removed   = "removed"
	unchanged = "unchanged"
)

// Outcome is what a sync did to one skill.
type Outcome struct{ Skill, Action, Origin string }

// Sync builds the skills that the recipe in file lists. It writes nothing until
// all of them are built and known to be safe to write.
func Sync(file string, dryRun bool) (outcomes []Outcome, notes []string, err error) {
	r, base, err := readRecipe(file)
	if err != nil {
		return nil, nil, err
	}
	record := syncedRecord()
	if !dryRun {
		unlock, err := state.Lock(record.Path)
		if err != nil {
			return nil, nil, err
		}
		defer unlock()
	}
	was, err := record.Load()
	if err != nil {
		return nil, nil, err
	}
	b := &builder{file: file, base: base, commits: map[string]string{}}
	maps.Copy(b.commits, was.Commits)
	skills, err := b.build(r)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(was.Made)) {
		if !slices.ContainsFunc(skills, func(s skill) bool { return s.name == name }) {
			skills = append(skills, skill{name: name})
		}
	}
	during, after := synced{b.commits, map[string][]string{}}, synced{b.commits, map[string][]string{}}
	for _, s := range skills {
		action, ours, err := s.decide(was.Made[s.name])
		if err == nil && action != unchanged {
			err = writable(skillsPath(""))
		}
		if err != nil {
			return nil, nil, err
		}
		outcomes = append(outcomes, Outcome{s.name, action, s.origin})
		if key := s.files.key(); ours {
			during.Made[s.name] = append(slices.Clone(was.Made[s.name]), key)
			if s.files != nil {
				after.Made[s.name] = []string{key}
			}
		}
	}
	if dryRun {
		return outcomes, b.notes, nil
	}
	err = record.Save(during)
	for i, s := range skills {
		if err == nil && outcomes[i].Action != unchanged {
			err = s.files.replace(skillsPath(s.name))
		}
	}
	if err != nil {
		return nil, nil, ui.Errorf("%w", err).Hint("fix that, then run the sync again to finish it")
	}
	return outcomes, b.notes, record.Save(after)
}

// decide compares s with the folder in its place. made holds the keys under
// which that folder is as we wrote it. A skill with no files is off the list.
func (s skill) decide(made []string) (action string, ours bool, err error) {
	dir := skillsPath(s.name)
	info, err := os.Lstat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && s.files == nil:
		return removed, false, nil
	case errors.Is(err, fs.ErrNotExist):
		return added, true, nil
	case err != nil:
		return "", false, err
	}
	// A link, a clone or the source itself in that place is the user's doing.
	ours = made != nil && info.IsDir() && physical(dir) != physical(s.origin) && !exists(filepath.Join(dir, ".git"))
	if !ours && s.files == nil {
		return unchanged, false, nil
	}
	have, err := readTree(dir)
	switch key := have.key(); {
	case err == nil && s.files != nil && key == s.files.key():
		return unchanged, ours, nil
	case !ours:
		return "", false, ui.Errorf("%s exists, and skills sync did not make it", dir).Hint("move it away, or leave %s out of the list", s.name)
	case err != nil:
		return "", false, fmt.Errorf("%s: %w", dir, err)
	case !slices.Contains(made, key):
		return "", false, ui.Errorf("%s was changed after skills sync made it", dir).Hint("keep the change as a patch or a local skill, then delete that folder")
	case s.files == nil:
		return removed, true, nil
	}
	return updated, true, nil
}
