package transcript

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

// cacheVersion must rise with any change to the layout below, or to what is read
// from a transcript.
const cacheVersion = 1

// cache is a log of entries, one for each reading of a file. An entry has its
// own checksum and names the exact file that it was made from, so that runs can
// append side by side with no lock, and no accident to the log changes a figure.
// The log is never cut short, only unlinked, so a run may keep it mapped.
type cache struct {
	path    string
	entries map[inode]*entry
	size    int
	broken  bool
	log     *os.File
}

// entry is followed by its requests, results, compactions and text.
type entry struct {
	checksum, length, version uint64
	stamp                     stamp
	began, end                int64

	requests, results, compactions, text, damaged int
	inherited                                     bool
}

const (
	entrySize = int(unsafe.Sizeof(entry{}))
	// unsettled is a change time that matches no file.
	unsettled = -1
)

func openCache(path string) *cache {
	c := &cache{path: path, entries: make(map[inode]*entry, 256)}
	f, err := os.Open(path)
	if err != nil {
		return c
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil || info.Size() == 0 {
		return c
	}
	// Private, so that merging repeated responses does not write to the file.
	data, err := unix.Mmap(int(f.Fd()), 0, int(info.Size()), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE)
	c.size = len(data)
	for len(data) >= entrySize {
		e := (*entry)(unsafe.Pointer(&data[0]))
		if e.version != cacheVersion || e.length < uint64(entrySize) || e.length > uint64(len(data)) || e.checksum != xxhash.Sum64(data[8:e.length]) {
			break
		}
		c.entries[e.stamp.inode], data = e, data[e.length:]
	}
	c.broken = err != nil || len(data) > 0
	return c
}

func (e *entry) bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(e)), e.length) }

func asBytes[T any](list []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), len(list)*int(unsafe.Sizeof(*new(T))))
}

// cut takes a list of n from the front of data, without copying it.
func cut[T any](data *[]byte, n int) []T {
	if n == 0 {
		return nil
	}
	list := unsafe.Slice((*T)(unsafe.Pointer(&(*data)[0])), n)
	*data = (*data)[len(asBytes(list)):]
	return list
}

func (e *entry) fill(f *File) {
	data := e.bytes()[entrySize:]
	f.Requests, f.Results, f.Compactions = cut[Request](&data, e.requests), cut[Result](&data, e.results), cut[Compaction](&data, e.compactions)
	text := strings.Split(string(data[:e.text]), "\x00")
	f.Cwd, f.session, f.Names = text[0], text[1], text[2:]
	f.began, f.end, f.Damaged, f.inherited = e.began, e.end, e.damaged, e.inherited
}

// prepare opens the log for new entries. If it is damaged or mostly out of date,
// it is begun again with the entries that are still good.
func (c *cache) prepare(good []*entry) {
	live := 0
	for _, e := range good {
		live += int(e.length)
	}
	restart := c.broken || c.size > live+live/2+256<<10
	if restart {
		_ = os.Remove(c.path)
	}
	_ = os.MkdirAll(filepath.Dir(c.path), 0o700)
	// Without a log, as on a read-only disk, each write fails and nothing is kept.
	c.log, _ = os.OpenFile(c.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if restart {
		for _, e := range good {
			_, _ = c.log.Write(e.bytes())
		}
	}
}

// add logs f, which was opened at the given time, using buffer as scratch space.
func (c *cache) add(f *File, opened time.Time, buffer []byte) []byte {
	texts := slices.Concat([]string{f.Cwd, f.session}, f.Names)
	for i, s := range texts {
		texts[i] = strings.ReplaceAll(s, "\x00", "\ufffd")
	}
	text := strings.Join(texts, "\x00")
	e := entry{
		version: cacheVersion, stamp: f.stamp, began: f.began, end: f.end, damaged: f.Damaged, inherited: f.inherited,
		requests: len(f.Requests), results: len(f.Results), compactions: len(f.Compactions), text: len(text),
	}
	// A second change within one tick of the file system's clock would leave the
	// same stamp, so a reading that close to the first is not to be trusted.
	tick := 20 * time.Millisecond
	if e.stamp.changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	if opened.Sub(time.Unix(0, e.stamp.changed)).Abs() < tick {
		e.stamp.changed = unsettled
	}
	buffer = buffer[:0]
	for _, part := range [][]byte{asBytes([]entry{e}), asBytes(f.Requests), asBytes(f.Results), asBytes(f.Compactions), []byte(text), make([]byte, -len(text)&7)} {
		buffer = append(buffer, part...)
	}
	binary.NativeEndian.PutUint64(buffer[8:], uint64(len(buffer)))
	binary.NativeEndian.PutUint64(buffer, xxhash.Sum64(buffer[8:]))
	_, _ = c.log.Write(buffer)
	return buffer
}
