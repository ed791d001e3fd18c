package prune

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/state"
)

// A sweep runs once in this time, and leaves whatever has changed within it: a
// running session may have no transcript, or one that lags.
const sweepEvery = 24 * time.Hour

// transcriptDepth reaches PROJECT/SESSION/subagents/workflows/RUN/FILE.
const transcriptDepth = 6

// sweeps is when the last sweep started, and the `projects` folder of every
// Claude Code config that has been used with this state folder.
type sweeps struct {
	Last  time.Time `json:"last"`
	Roots []string  `json:"roots"`
}

func sweepsRecord() state.Record[sweeps] {
	return state.Record[sweeps]{Path: state.Path("sweep.json"), Version: 1}
}

// SweepDue notes where a session keeps its transcript, and reports, once a day,
// that it is time to Sweep.
func SweepDue(transcript string, now time.Time) (due bool, err error) {
	root, record := filepath.Dir(filepath.Dir(transcript)), sweepsRecord()
	if s, _ := record.Load(); !filepath.IsAbs(root) || now.Sub(s.Last) < sweepEvery && slices.Contains(s.Roots, root) {
		return false, nil
	}
	err = record.Update(func(s *sweeps) error {
		if !slices.Contains(s.Roots, root) {
			s.Roots = append(s.Roots, root)
		}
		if now.Sub(s.Last) >= sweepEvery {
			due, s.Last = !s.Last.IsZero(), now
		}
		return nil
	})
	return due && err == nil, err
}

// Sweep removes the sessions' state and the saved output that no transcript needs
// any longer. If a transcript cannot be read, it removes no output.
func Sweep(now time.Time) error {
	s, err := sweepsRecord().Load()
	if err != nil || len(s.Roots) == 0 {
		return err
	}
	transcripts, err := filesUnder(s.Roots, ".jsonl", transcriptDepth)
	if err != nil {
		return err
	}
	kept := map[string]bool{}
	for _, path := range transcripts {
		kept[copyFolder(strings.TrimSuffix(filepath.Base(path), ".jsonl"))] = true
	}
	sessions, _ := entries(state.Path("sessions"))
	for _, dir := range sessions {
		if name := copyFolder(filepath.Base(dir)); !isOld(dir, now) {
			kept[name] = true
		} else if !kept[name] {
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}
	return errors.Join(err, sweepOutput(transcripts, kept, now))
}

// sweepOutput removes the copies of sessions that are gone, and the sh server's
// clipped output, unless a transcript names them, as a fork names its parent's.
func sweepOutput(transcripts []string, kept map[string]bool, now time.Time) error {
	unwanted := map[string]string{}
	var live []string
	projects, _ := entries(state.Path("out"))
	for _, project := range projects {
		dirs, _ := entries(project)
		for _, dir := range dirs {
			paths := []string{dir}
			if filepath.Base(dir) == "sh" {
				paths, _ = entries(dir)
			} else if kept[filepath.Base(dir)] {
				live, paths = append(live, dir), nil
			}
			for _, path := range paths {
				if isOld(path, now) {
					unwanted[strings.TrimPrefix(path, state.Path("out")+"/")] = path
				}
			}
		}
	}
	// A copy may itself name clipped output, so the copies that stay are read too.
	for sources := transcripts; len(unwanted) > 0 && len(sources)+len(live) > 0; {
		named, err := takeNamed(sources, unwanted)
		if err == nil {
			sources, err = filesUnder(append(live, named...), "", 1)
		}
		if live = nil; err != nil {
			return err
		}
	}
	var err error
	for _, path := range unwanted {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}

// filesUnder lists the files with a suffix at or below paths. It follows links, to a depth.
func filesUnder(paths []string, suffix string, depth int) (files []string, err error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		var below []string
		switch {
		case err == nil && info.Mode().IsRegular() && strings.HasSuffix(path, suffix):
			files = append(files, path)
		case err == nil && info.IsDir() && depth > 0:
			if below, err = entries(path); err == nil {
				below, err = filesUnder(below, suffix, depth-1)
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		files = append(files, below...)
	}
	return files, nil
}

func entries(dir string) (paths []string, err error) {
	list, err := os.ReadDir(dir)
	for _, entry := range list {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths, err
}

func isOld(path string, now time.Time) bool {
	info, err := os.Lstat(path)
	return err == nil && now.Sub(info.ModTime()) > sweepEvery
}
