package index

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"slices"
	"sort"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"claudecut/launcher/predict/words"
	"claudecut/launcher/state"
)

// An index file is a row of arrays, laid out as they are in memory, so that it
// is mapped and never parsed. It holds magic, a checksum, and then each array
// after its size in bytes. The last array is bulk, which the checksum leaves
// out because a query must not read it all: its readers check what they take.
const magic = "ccindex1"

var errDamaged = errors.New("the index is damaged")

// column is one array of a file, as bytes.
type column struct {
	get func() []byte
	set func([]byte)
}

// array makes a column of a slice whose elements hold no pointers.
func array[S ~[]T, T any](s *S) column {
	size := int(unsafe.Sizeof(*new(T)))
	return column{
		get: func() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*s))), len(*s)*size) },
		set: func(b []byte) { *s = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/size) },
	}
}

func save(path string, columns []column) error {
	size := 16
	for _, c := range columns {
		size += len(c.get()) + 16
	}
	out := append(make([]byte, 0, size), magic+"checksum"...)
	for i, c := range columns {
		out = binary.NativeEndian.AppendUint64(out, uint64(len(c.get())))
		if i == len(columns)-1 {
			binary.NativeEndian.PutUint64(out[8:], uint64(crc32.ChecksumIEEE(out[16:])))
		}
		out = append(out, c.get()...)
		out = append(out, make([]byte, -len(out)&7)...)
	}
	return state.Write(path, out)
}

// load points the columns into the file, and returns the mapping behind them.
func load(path string, columns []column) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	data, err := unix.Mmap(int(f.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return nil, err
	}
	if !split(data, columns) {
		_ = unix.Munmap(data)
		return nil, errDamaged
	}
	return data, nil
}

func split(data []byte, columns []column) bool {
	at := 16
	for i, c := range columns {
		if at+8 > len(data) || string(data[:8]) != magic {
			return false
		}
		size := binary.NativeEndian.Uint64(data[at:])
		if at += 8; size > uint64(len(data)-at) {
			return false
		}
		if i == len(columns)-1 && binary.NativeEndian.Uint64(data[8:]) != uint64(crc32.ChecksumIEEE(data[16:at])) {
			return false
		}
		c.set(data[at : at+int(size) : at+int(size)])
		at += (int(size) + 7) &^ 7
	}
	return true
}

// names is a list of strings in two arrays.
type names struct {
	text []byte
	ends []uint32
}

func namesOf(list []string) names {
	var n names
	for _, name := range list {
		n.text = append(n.text, name...)
		n.ends = append(n.ends, uint32(len(n.text)))
	}
	return n
}

// at shares the index's memory.
func (n names) at(i int) string {
	name := span(n.text, n.ends, i)
	return unsafe.String(unsafe.SliceData(name), len(name))
}

// find searches a sorted list, and gives -1 for a name that it lacks.
func (n names) find(name string) int {
	if i, found := sort.Find(len(n.ends), func(i int) int { return strings.Compare(name, n.at(i)) }); found {
		return i
	}
	return -1
}

func span[T any](all []T, ends []uint32, i int) []T {
	if i == 0 {
		return all[:ends[0]]
	}
	return all[ends[i-1]:ends[i]]
}

// postings maps a term to numbers. Each entry has its term in the high half, so
// that the sorted array is its own dictionary.
type postings []uint64

func posting(term words.Term, value uint32) uint64 { return uint64(term)<<32 | uint64(value) }

func (p postings) of(term words.Term) postings {
	from, _ := slices.BinarySearch(p, posting(term, 0))
	p = p[from:]
	return p[:sort.Search(len(p), func(i int) bool { return words.Term(p[i]>>32) != term })]
}

// sorted orders the entries of all the lists by term, by radix: several times
// as fast as comparing, for the millions of a large project.
func sorted(lists ...postings) postings {
	var low, high [1<<16 + 1]int32
	n := 0
	for _, list := range lists {
		n += len(list)
		for _, p := range list {
			low[p>>32&0xffff+1]++
			high[p>>48+1]++
		}
	}
	for i := range 1 << 16 {
		low[i+1] += low[i]
		high[i+1] += high[i]
	}
	half, out := make(postings, n), make(postings, n)
	for _, list := range lists {
		for _, p := range list {
			half[low[p>>32&0xffff]] = p
			low[p>>32&0xffff]++
		}
	}
	for _, p := range half {
		out[high[p>>48]] = p
		high[p>>48]++
	}
	return out
}
