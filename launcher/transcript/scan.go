package transcript

import (
	"cmp"
	"io"
	"iter"
	"math/bits"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"claudecut/launcher/state"
)

// Each reader holds the longest line that it has met, so their number bounds memory.
const maxReaders = 8

// Archive is a set of transcripts. Of the copies of a response, all but one are
// marked Repeat, and that one has the final usage.
type Archive struct {
	Files []*File
	// Problems has an error for each file or folder that could not be read.
	Problems []error
}

// Since yields each request from the given time on, once, with its model.
func (a *Archive) Since(t time.Time) iter.Seq2[*Request, string] {
	return func(yield func(*Request, string) bool) {
		from := t.UnixMilli()
		for _, f := range a.Files {
			for i := range f.Requests {
				if r := &f.Requests[i]; !r.Repeat && r.At >= from && !yield(r, f.Names[r.Model]) {
					return
				}
			}
		}
	}
}

// Scan reads every transcript under roots, or its figures from the cache if it
// has not changed at all.
func Scan(roots []string) *Archive {
	opened := make(chan *cache, 1)
	go func() { opened <- openCache(state.CachePath("audit", state.Key(roots...))) }()
	found := find(roots)
	return scan(found, <-opened, false)
}

// ScanRecent is for a hook, which has no time to read a live session again. It
// takes the files changed since the given time, and trusts that one which has
// grown was appended to. Only the time, model and usage of its requests hold.
func ScanRecent(roots []string, since time.Time) *Archive {
	found := find(roots)
	found.files = slices.DeleteFunc(found.files, func(f *File) bool { return f.stamp.modified < since.UnixNano() })
	return scan(found, openCache(state.CachePath("audit", state.Key(roots...)+"-recent")), true)
}

// ScanSession reads one session's file and the folder of its subagents.
func ScanSession(path string) *Archive {
	return scan(find([]string{path, strings.TrimSuffix(path, ".jsonl")}), &cache{}, false)
}

func scan(found *finder, c *cache, appended bool) *Archive {
	var unread []*File
	good := make([]*entry, 0, len(c.entries))
	for _, f := range found.files {
		switch e := c.entries[f.stamp.inode]; {
		case e != nil && e.stamp == f.stamp:
			e.fill(f)
			good = append(good, e)
			continue
		case e != nil && appended && (e.stamp.size < f.stamp.size || e.stamp.size == f.stamp.size && e.stamp.changed == unsettled):
			e.fill(f)
		}
		unread = append(unread, f)
	}
	if c.path != "" && (len(unread) > 0 || c.broken) {
		c.prepare(good)
		defer func() { _ = c.log.Close() }()
	}
	for _, err := range readAll(unread, c) {
		found.note(err)
	}
	markRepeats(found.files)
	return &Archive{found.files, found.problems}
}

func readAll(files []*File, c *cache) []error {
	// Largest first, so that no reader is left working alone at the end.
	slices.SortFunc(files, func(a, b *File) int { return cmp.Compare(b.stamp.size, a.stamp.size) })
	errs := make([]error, len(files))
	var next atomic.Int64
	work := func() {
		var r reader
		var buffer []byte
		b := newBuilder(false)
		for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
			opened := time.Now()
			if errs[i] = files[i].read(&r, b); errs[i] == nil && c.log != nil {
				buffer = c.add(files[i], opened, buffer)
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(len(files), runtime.GOMAXPROCS(0), maxReaders) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return errs
}

// read takes in the file from the end of what it already holds.
func (f *File) read(r *reader, b *builder) error {
	src, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer func() { _ = src.Close() }()
	b.reset()
	damaged, length, err := r.stream(io.NewSectionReader(src, f.end, f.stamp.size-f.end), b.add)
	f.Damaged, f.end = damaged, f.end+length
	b.digest(f)
	return err
}

// markRepeats gives a response that several files hold to the session that
// made it: a resumed or forked copy says that it is one, or else is younger.
func markRepeats(files []*File) {
	total := 0
	for _, f := range files {
		total += len(f.Requests)
	}
	slices.SortFunc(files, func(a, b *File) int {
		switch {
		case a.inherited != b.inherited && a.inherited:
			return 1
		case a.inherited != b.inherited:
			return -1
		case a.began != b.began:
			return cmp.Compare(a.began, b.began)
		}
		return cmp.Or(cmp.Compare(len(a.Requests), len(b.Requests)), cmp.Compare(a.Path, b.Path))
	})
	// The ids are hashes already, which makes an open table several times quicker than a map.
	table := make([]*Request, 1<<bits.Len(uint(total+total/2)))
	mask := uint64(len(table) - 1)
	compactions := map[uint64]*File{}
	for _, f := range files {
		for i, c := range f.Compactions {
			if first := compactions[c.id]; first == nil {
				compactions[c.id] = f
			} else if first != f {
				f.Compactions[i].Repeat = true
			}
		}
		for i := range f.Requests {
			r := &f.Requests[i]
			slot := r.id & mask
			for table[slot] != nil && table[slot].id != r.id {
				slot = (slot + 1) & mask
			}
			if first := table[slot]; first != nil {
				first.merge(&r.Usage)
				r.Repeat = true
			} else {
				table[slot] = r
			}
		}
	}
}
