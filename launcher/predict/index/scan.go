package index

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"claudecut/launcher/predict/words"
)

// reader puts the content of a file in buf, unless it is not to be indexed.
type reader func(file int, buf *bytes.Buffer) bool

// readFile follows no link and waits on no pipe, whatever the path has become.
func readFile(path string, buf *bytes.Buffer) bool {
	f, err := os.OpenFile(path, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > MaxFileSize {
		return false
	}
	_, err = buf.ReadFrom(io.LimitReader(f, MaxFileSize))
	return err == nil
}

// decode gives a file's text as UTF-8, and false for a binary file.
func decode(raw []byte) ([]byte, bool) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text, err == nil && bytes.IndexByte(text[:min(len(text), 8000)], 0) < 0
}

// Text reads a file of the project as the index does. It is nil for one that is skipped.
func Text(root, path string) []byte {
	var buf bytes.Buffer
	full := filepath.Join(root, path)
	if resolved, _ := filepath.EvalSymlinks(full); resolved != full || !filepath.IsLocal(path) || KindOf(path) == Skipped || !readFile(full, &buf) {
		return nil
	}
	if text, ok := decode(buf.Bytes()); ok {
		return text
	}
	return nil
}

// scan reads the files in todo on every core, fills in their entries and returns their terms.
func (x *Index) scan(todo []int, read reader, progress func(done, all int)) []postings {
	var next atomic.Int64
	var wg sync.WaitGroup
	found := make([]postings, len(todo))
	if progress != nil {
		progress(0, len(todo))
		defer progress(len(todo), len(todo))
	}
	for worker := range min(runtime.GOMAXPROCS(0), 8, len(todo)) {
		wg.Go(func() {
			var s scanner
			var buf bytes.Buffer
			for n := int(next.Add(1)) - 1; n < len(todo); n = int(next.Add(1)) - 1 {
				path, f := x.Path(todo[n]), &x.Files[todo[n]]
				if buf.Reset(); KindOf(path) == Skipped || !read(todo[n], &buf) {
					continue
				}
				if text, ok := decode(buf.Bytes()); ok {
					x.identify(f, buf.Bytes())
					found[n] = s.file(todo[n], path, text, f)
				}
				if worker == 0 && progress != nil && n > 0 {
					progress(n, len(todo))
				}
			}
		})
	}
	wg.Wait()
	return found
}

// identify hashes content as git does. Asking git what has changed would run
// the filters that the repository's own config names.
func (x *Index) identify(f *File, content []byte) {
	id := func(content []byte) uint64 {
		h := sha1.New()
		if len(x.Head) == 2*sha256.Size {
			h = sha256.New()
		}
		fmt.Fprintf(h, "blob %d\x00", len(content))
		h.Write(content)
		return binary.BigEndian.Uint64(h.Sum(nil))
	}
	f.blob = id(content)
	if f.blobLF = f.blob; bytes.Contains(content, []byte("\r\n")) {
		f.blobLF = id(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
	}
}

// The parts of a file in which a term is counted.
const (
	inBody = iota
	inSymbol
	inPath
	inName
)

// scanner counts terms. Code repeats its tokens, so each is split only once, into slots of tally.
type scanner struct {
	splitter words.Splitter
	tokens   map[string][]int32
	slots    map[words.Term]int32
	tally    []tally
	used     []int32
}

type tally struct {
	term words.Term
	in   [4]uint8
}

func (s *scanner) slot(term words.Term) int32 {
	slot, ok := s.slots[term]
	if !ok {
		slot = int32(len(s.tally))
		s.slots[term], s.tally = slot, append(s.tally, tally{term: term})
	}
	return slot
}

func (s *scanner) split(token []byte) []int32 {
	slots, ok := s.tokens[string(token)]
	if !ok {
		text := string(token)
		for _, term := range s.splitter.Terms(nil, text) {
			slots = append(slots, s.slot(term))
		}
		s.tokens[text] = slots
	}
	return slots
}

func (s *scanner) add(slot int32, part int) {
	t := &s.tally[slot]
	if t.in == [4]uint8{} {
		s.used = append(s.used, slot)
	}
	if t.in[part] < 255 {
		t.in[part]++
	}
}

func (s *scanner) count(text []byte, part int) (n uint32) {
	for token := range words.Tokens(text) {
		for _, slot := range s.split(token) {
			s.add(slot, part)
			n++
		}
	}
	return n
}

func (s *scanner) file(number int, path string, text []byte, f *File) postings {
	if s.tokens == nil || len(s.tokens) > 1<<18 {
		s.tokens, s.slots, s.tally = map[string][]int32{}, map[words.Term]int32{}, nil
	}
	f.Kind, f.Name = KindOf(path), words.Whole(Name(path))
	s.count([]byte(path), inPath)
	f.NameWords = uint8(s.count([]byte(Name(path)), inName))
	f.Words = s.count(text, inBody)
	for line := range bytes.Lines(text) {
		f.Symbols += s.count(Declared(f.Kind, line), inSymbol)
		for token := range words.Imported(line) {
			if slots := s.split(token); len(slots) > 0 && f.Kind != Prose {
				s.add(s.slot(imported(s.tally[slots[len(slots)-1]].term)), inBody)
			}
		}
	}
	found := make(postings, len(s.used))
	for i, slot := range s.used {
		t := &s.tally[slot]
		counts := uint32(t.in[inBody]) | uint32(min(t.in[inSymbol], 7))<<8 | uint32(min(t.in[inPath], 3))<<11 | uint32(min(t.in[inName], 1))<<13
		found[i], t.in = posting(t.term, uint32(number)<<countBits|counts), [4]uint8{}
	}
	s.used = s.used[:0]
	return found
}

// Declared is the symbol or the heading on a line of a file of that kind, or nil.
func Declared(kind Kind, line []byte) []byte {
	switch kind {
	case Prose:
		return words.Heading(line)
	case Source, Test, Vendored:
		return words.Declared(line)
	}
	return nil
}
