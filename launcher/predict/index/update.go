package index

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// Options says how to open an index.
type Options struct {
	// Rebuild reads everything again.
	Rebuild bool
	// Progress, if set, hears of files as they are read in a first build or a large update.
	Progress func(done, all int)
	// Warn, if set, hears of a fault that the index works without.
	Warn func(error)
}

// Open returns the index of the project at root, built or brought up to date.
func Open(root string, o Options) (*Index, error) {
	// Without the lock the work is done twice, and no more than that goes wrong.
	dir := folder(root)
	_ = os.MkdirAll(dir, 0o700)
	lock := flock.New(filepath.Join(dir, "lock"))
	defer func() { _ = lock.Unlock() }()
	if locked, err := lock.TryLock(); !locked && err == nil {
		if x, err := Stored(root); err == nil {
			if !o.Rebuild && x.Fresh() {
				return x, nil
			}
			x.Close()
		}
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		_, _ = lock.TryLockContext(ctx, 10*time.Millisecond)
	}

	old := &Index{}
	if x, err := Stored(root); err == nil && o.Rebuild {
		x.Close()
	} else if err == nil {
		old = x
	}
	x, err := update(root, old, o.Progress)
	if err != nil {
		old.Close()
		return nil, err
	}
	if x == old {
		return x, nil
	}
	if err := x.save(dir, old); err != nil && o.Warn != nil {
		o.Warn(fmt.Errorf("the index could not be saved: %w", err))
	}
	return x, nil
}

// update makes the index of root from old, reading only what has changed. The
// result is old itself if nothing has, and otherwise takes over old's memory.
func update(root string, old *Index, progress func(done, all int)) (*Index, error) {
	x := &Index{Summary: old.Summary, paths: old.paths, watched: old.watched, entries: old.entries, mapped: old.mapped}
	x.Root, x.Updated = root, time.Now()
	var l *listing
	var listed bool
	if x.stamps, listed = old.listed(); !listed {
		var err error
		if l, err = list(root); err != nil {
			return nil, err
		}
		x.Head, x.paths, x.watched = l.head, namesOf(l.paths), namesOf(l.watched)
		x.stamps, _ = stampAll(root, x.watched, x.Updated)
		x.entries = make([]uint64, len(x.stamps))
		for i, name := range l.watched {
			// A folder that changed during the listing may hold more than the list.
			if x.stamps[i] != unsure {
				x.entries[i] = l.sums[name]
			}
		}
	}
	stamps, size := stampAll(root, x.paths, time.Now())
	if listed && old.hasStamps(stamps) && slices.Equal(x.stamps, old.stamps) {
		return old, nil
	} else if size > MaxText {
		return nil, tooLarge(root, "2 GiB in files of up to 1 MiB")
	}
	var wg sync.WaitGroup
	wg.Go(func() { x.History = readHistory(root, x.Head, old) })

	// kept gives the new number of each old file that has not changed.
	kept := slices.Repeat([]int32{-1}, len(old.Files))
	var todo []int
	x.Files = make([]File, len(stamps))
	for i := range x.Files {
		was := i
		if l != nil {
			was = old.paths.find(x.Path(i))
		}
		// A file's id depends on the kind of hash, which the length of Head tells.
		if was >= 0 && same(stamps[i], old.Files[was].stamp) && (len(x.Head) > 40) == (len(old.Head) > 40) {
			x.Files[i], kept[was] = old.Files[was], int32(i)
		} else {
			x.Files[i].stamp, todo = stamps[i], append(todo, i)
		}
		if l != nil {
			x.Files[i].headBlob = shortID(l.headIDs[x.Path(i)])
		} else {
			x.Files[i].headBlob = old.Files[i].headBlob
		}
	}
	if old.Root != "" && len(todo) < 1000 {
		progress = nil
	}
	found := x.scan(todo, func(file int, buf *bytes.Buffer) bool { return readFile(filepath.Join(root, x.Path(file)), buf) }, progress)
	x.merge(old, kept, found)
	wg.Wait()

	if x.Head == old.Head && bytes.Equal(x.paths.text, old.paths.text) &&
		slices.EqualFunc(x.Files, old.Files, func(a, b File) bool { return a.Kind == b.Kind }) {
		x.links = old.links
	} else {
		x.relate()
	}
	return x, nil
}

// merge joins the terms of the files just read to those of the files kept, and
// makes a new base once the recent ones have grown costly to write.
func (x *Index) merge(old *Index, kept []int32, found []postings) {
	x.base, x.baseFile = old.base, slices.Clone(old.baseFile)
	for i, file := range x.baseFile {
		if file >= 0 {
			x.baseFile[i] = kept[file]
		}
	}
	found = append(found, renumber(old.recent, kept))
	size := 0
	for _, list := range found {
		size += len(list)
	}
	if x.BaseName != "" && size <= len(old.base)/8 {
		x.recent = sorted(found...)
		return
	}
	x.base = sorted(append(found, renumber(old.base, x.baseFile))...)
	x.BaseName, x.baseFile = "terms-"+rand.Text(), make([]int32, len(x.Files))
	for i := range x.baseFile {
		x.baseFile[i] = int32(i)
	}
}

func renumber(list postings, to []int32) postings {
	out := make(postings, 0, len(list))
	for _, p := range list {
		if from := uint32(p) >> countBits; int(from) < len(to) && to[from] >= 0 {
			out = append(out, p^uint64(from^uint32(to[from]))<<countBits)
		}
	}
	return out
}

// save writes what differs from old. The list of files goes last, so that a
// reader finds either the old index or the new one.
func (x *Index) save(dir string, old *Index) error {
	var err error
	if x.BaseName != old.BaseName {
		err = save(filepath.Join(dir, x.BaseName), []column{array(&x.base)})
	}
	if x.Head != old.Head || old.Root == "" {
		err = errors.Join(err, save(filepath.Join(dir, x.historyName()), x.History.columns()))
	}
	if err != nil {
		return err
	}
	summary, _ := json.Marshal(x.Summary)
	if err := save(filepath.Join(dir, "files"), x.columns(&summary)); err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if !slices.Contains([]string{"files", "lock", x.BaseName, x.historyName()}, e.Name()) {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
	if old.Root == "" {
		dropOrphans(filepath.Dir(dir))
	}
	return nil
}

// dropOrphans removes the indexes of projects that are gone, as work trees soon are.
func dropOrphans(all string) {
	entries, _ := os.ReadDir(all)
	for _, e := range entries {
		if x, err := stored(filepath.Join(all, e.Name())); err == nil {
			if _, err := os.Lstat(x.Root); errors.Is(err, os.ErrNotExist) {
				_ = os.RemoveAll(filepath.Join(all, e.Name()))
			}
			x.Close()
		}
	}
}
