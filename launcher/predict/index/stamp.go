package index

import (
	"encoding/binary"
	"hash/fnv"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// Stamps that no file's figures give.
const (
	unsure  = 0 // changed so lately that another change could leave the same times
	missing = 2
)

// stampAll takes the stamp of each path on every core, and adds up the sizes
// of the files small enough to read. A change after since makes a stamp unsure.
func stampAll(root string, paths names, since time.Time) (stamps []uint64, size int64) {
	stamps = make([]uint64, len(paths.ends))
	dir, err := unix.Open(root, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return stamps, 0
	}
	defer func() { _ = unix.Close(dir) }()
	const batch = 256
	var next, total atomic.Int64
	var wg sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 8, 1+len(stamps)/batch) {
		wg.Go(func() {
			var st unix.Stat_t
			var sum int64
			for end := int(next.Add(batch)); end-batch < len(stamps); end = int(next.Add(batch)) {
				for i := end - batch; i < min(end, len(stamps)); i++ {
					if stamps[i] = missing; unix.Fstatat(dir, paths.at(i), &st, unix.AT_SYMLINK_NOFOLLOW) == nil {
						if stamps[i] = stamp(&st, since); st.Size <= MaxFileSize {
							sum += st.Size
						}
					}
				}
			}
			total.Add(sum)
		})
	}
	wg.Wait()
	return stamps, total.Load()
}

func stamp(st *unix.Stat_t, since time.Time) uint64 {
	tick := 20 * time.Millisecond
	if st.Ctim.Nsec == 0 {
		tick = 2 * time.Second
	}
	// A time far ahead comes from another machine's clock, and would never settle.
	if age := time.Duration(since.UnixNano() - st.Ctim.Nano()); age < tick && age > -time.Minute {
		return unsure
	}
	var h uint64
	for _, n := range [...]uint64{uint64(st.Mtim.Nano()), uint64(st.Ctim.Nano()), uint64(st.Size), st.Ino} {
		h = (h ^ n) * 0x9e3779b97f4a7c15
		h ^= h >> 29
	}
	return h | 1
}

func same(a, b uint64) bool { return a == b && a != unsure }

// entriesSum stands for the names and types in a folder.
func entriesSum(entries []os.DirEntry) uint64 {
	h := fnv.New64a()
	for _, e := range entries {
		_, _ = h.Write(binary.LittleEndian.AppendUint32([]byte(e.Name()), uint32(e.Type())))
	}
	return h.Sum64() | 1
}

// listed stamps what is watched, and reports whether the list of files and the
// commit are as indexed. An editor saves by renaming a new file over the old,
// which changes the folder's stamp and none of its entries.
func (x *Index) listed() ([]uint64, bool) {
	stamps, _ := stampAll(x.Root, x.watched, time.Now())
	for i, s := range stamps {
		if same(s, x.stamps[i]) {
			continue
		} else if x.entries[i] == unsure {
			return nil, false
		}
		if entries, err := os.ReadDir(filepath.Join(x.Root, x.watched.at(i))); err != nil || entriesSum(entries) != x.entries[i] {
			return nil, false
		}
	}
	return stamps, len(stamps) > 0
}

func (x *Index) hasStamps(stamps []uint64) bool {
	return slices.EqualFunc(stamps, x.Files, func(s uint64, f File) bool { return same(s, f.stamp) })
}

// Fresh reports whether the project is as indexed. It starts no program and reads no file.
func (x *Index) Fresh() bool {
	if _, ok := x.listed(); !ok {
		return false
	}
	stamps, _ := stampAll(x.Root, x.paths, time.Now())
	return x.hasStamps(stamps)
}
