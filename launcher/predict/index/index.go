// Package index keeps what a prediction needs to know of a project: the terms
// of its files, what goes together, and its commits. It lives in the cache
// folder, follows the work tree, and never writes to the project.
package index

import (
	"bytes"
	"encoding/json"
	"iter"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"claudecut/launcher/predict/words"
	"claudecut/launcher/state"
)

// The limits on a project.
const (
	MaxFiles    = 200_000
	MaxFileSize = 1 << 20
	MaxText     = 2 << 30
)

// Index is a project at one moment. Files are known by their place in Files.
type Index struct {
	Summary
	Files   []File
	History History

	paths names
	lower []byte
	// Most terms are in base, which is rarely written. Its file numbers go through
	// baseFile, where -1 marks a file that has changed since and is in recent.
	base, recent postings
	baseFile     []int32
	links        postings
	// watched holds the folders and git's files whose change calls for a new list.
	watched names
	// entries holds the entriesSum of each of them, where it is known.
	stamps, entries []uint64

	mapped [][]byte
}

// Summary describes an index.
type Summary struct {
	Root string `json:"root"`
	// Head is the commit checked out, and is empty without one.
	Head    string    `json:"head"`
	Updated time.Time `json:"updated"`
	// Texts counts the files that were read, and Packs names the starter packs that apply.
	Texts int      `json:"files"`
	Packs []string `json:"packs"`
	// BaseName names the file that holds base.
	BaseName string `json:"base"`
}

// File is what is known of a file, apart from its path and its terms.
type File struct {
	stamp uint64
	// The start of git's id for the content, for that with LF line ends, and for the content in Head.
	blob, blobLF, headBlob uint64
	// Name is the term of the name without test affixes.
	Name words.Term
	// Words, Symbols and NameWords count the terms in the body, the declarations and the name.
	Words, Symbols uint32
	NameWords      uint8
	Kind           Kind
	_              [2]byte
}

// Counts says how often a term is in each part of a file.
type Counts uint16

// A posting's value is a file's number above its Counts.
const countBits = 14

// Body is the count in the whole text, up to 255.
func (c Counts) Body() int { return int(c & 255) }

// Symbol is the count in declared names, up to 7.
func (c Counts) Symbol() int { return int(c >> 8 & 7) }

// Path is the count in the path, up to 3.
func (c Counts) Path() int { return int(c >> 11 & 3) }

// Name is 1 for a term of the file's name.
func (c Counts) Name() int { return int(c >> 13 & 1) }

// Path is a file's path from the root. It is valid until Close.
func (x *Index) Path(file int) string { return x.paths.at(file) }

// Find returns the number of the indexed file at path, or -1.
func (x *Index) Find(path string) int {
	if file := x.paths.find(path); file >= 0 && x.Files[file].Kind != Skipped {
		return file
	}
	return -1
}

// PathsWith appends the indexed files whose path holds text, given in lower case.
func (x *Index) PathsWith(files []int, text string) []int {
	if x.lower == nil {
		// Only ASCII is folded, so that every path keeps its place.
		x.lower = slices.Clone(x.paths.text)
		for i, c := range x.lower {
			if c-'A' < 26 {
				x.lower[i] |= 0x20
			}
		}
	}
	for at, file := 0, 0; text != ""; at = int(x.paths.ends[file]) {
		n := bytes.Index(x.lower[at:], []byte(text))
		if n < 0 {
			break
		}
		for int(x.paths.ends[file]) <= at+n {
			file++
		}
		if at+n+len(text) <= int(x.paths.ends[file]) && x.Files[file].Kind != Skipped {
			files = append(files, file)
		}
	}
	return files
}

// Uncommitted reports whether a file differs from the commit checked out.
func (x *Index) Uncommitted(file int) bool {
	f := &x.Files[file]
	return x.Head != "" && f.Kind != Skipped && f.headBlob != f.blob && f.headBlob != f.blobLF
}

// With yields the files that hold a term.
func (x *Index) With(term words.Term) iter.Seq2[int, Counts] {
	return func(yield func(int, Counts) bool) {
		for _, p := range x.base.of(term) {
			if n := int(uint32(p) >> countBits); n < len(x.baseFile) && x.baseFile[n] >= 0 && !yield(int(x.baseFile[n]), Counts(p)) {
				return
			}
		}
		for _, p := range x.recent.of(term) {
			if n := int(uint32(p) >> countBits); n < len(x.Files) && !yield(n, Counts(p)) {
				return
			}
		}
	}
}

// Importers yields the files that import something by the name of file.
func (x *Index) Importers(file int) iter.Seq2[int, Counts] {
	return x.With(imported(x.Files[file].Name))
}

func imported(name words.Term) words.Term { return name.With("<") }

// Close releases the index's memory.
func (x *Index) Close() {
	for _, data := range x.mapped {
		_ = unix.Munmap(data)
	}
	*x = Index{}
}

func folder(root string) string { return state.CachePath("index", state.Key(root)) }

func (x *Index) columns(summary *[]byte) []column {
	return []column{
		array(summary), array(&x.Files), array(&x.paths.text), array(&x.paths.ends), array(&x.baseFile), array(&x.links),
		array(&x.watched.text), array(&x.watched.ends), array(&x.stamps), array(&x.entries), array(&x.History.file), array(&x.recent),
	}
}

// Stored opens the index of the project at root as it was last written, however old.
func Stored(root string) (*Index, error) { return stored(folder(root)) }

func stored(dir string) (*Index, error) {
	x := &Index{}
	var summary []byte
	err := x.load(filepath.Join(dir, "files"), x.columns(&summary))
	if err == nil {
		err = json.Unmarshal(summary, &x.Summary)
	}
	if err == nil {
		err = x.load(filepath.Join(dir, x.BaseName), []column{array(&x.base)})
	}
	if err == nil {
		err = x.load(filepath.Join(dir, x.historyName()), x.History.columns())
	}
	if err == nil && len(x.History.file) != len(x.History.paths.ends) {
		err = errDamaged
	}
	if err != nil {
		x.Close()
		return nil, err
	}
	return x, nil
}

func (x *Index) historyName() string { return "history-" + x.Head }

func (x *Index) load(path string, columns []column) error {
	data, err := load(path, columns)
	if err == nil {
		x.mapped = append(x.mapped, data)
	}
	return err
}
