package index

import (
	"runtime"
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

// listed reports whether the list of files and the commit are as indexed.
func (x *Index) listed() bool {
	stamps, _ := stampAll(x.Root, x.watched, time.Now())
	for i, s := range stamps {
		if !same(s, x.stamps[i]) {
			return false
		}
	}
	return len(stamps) > 0
}

// Fresh reports whether the project is as indexed. It starts no program and reads no file.
func (x *Index) Fresh() bool {
	if !x.listed() {
		return false
	}
	stamps, _ := stampAll(x.Root, x.paths, time.Now())
	for i, s := range stamps {
		if !same(s, x.Files[i].stamp) {
			return false
		}
	}
	return true
}
