package index

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"claudecut/launcher/git"
	"claudecut/launcher/predict/words"
)

const (
	maxCommits = 5000
	// MaxChange is the most files in a change that still says what belongs together.
	MaxChange = 30
)

// Commit is one entry of git's log.
type Commit struct {
	ID, Author, Subject string
	Files               []string
}

// Log lists the commits, other than merges, that git log selects with args.
func Log(root string, args ...string) ([]Commit, error) {
	raw, err := rawLog(root, args...)
	return parseLog(raw), err
}

// commitMark starts a commit in the log. No path starts with a slash.
const commitMark = "\x00/"

func rawLog(root string, args ...string) (string, error) {
	return git.Run(root, slices.Concat([]string{
		"log", "-z", "--no-merges", "--name-only", "--no-renames", "--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-color",
		"--encoding=UTF-8", "--format=%x00/%H%x00%an%x00%s",
	}, args, []string{"--"})...)
}

func parseLog(raw string) []Commit {
	var commits []Commit
	for raw != "" {
		head := strings.SplitN(strings.TrimPrefix(raw, commitMark), "\x00", 4)
		if len(head) < 4 {
			break
		}
		files, _, _ := strings.Cut(head[3], commitMark)
		raw = head[3][len(files):]
		commits = append(commits, Commit{head[0], head[1], head[2], strings.FieldsFunc(strings.TrimPrefix(files, "\n"), func(r rune) bool { return r == 0 })})
	}
	return commits
}

// History is a project's latest commits, numbered from the newest.
type History struct {
	paths names
	// changed holds each commit's numbers in paths, and ends says where each commit stops.
	changed, ends []uint32
	subjects      postings
	// log is kept so that a new commit costs only its own reading.
	log []byte
	// file maps a number in paths to the index's file, or to -1.
	file []int32
}

func (h *History) columns() []column {
	return []column{array(&h.paths.text), array(&h.paths.ends), array(&h.changed), array(&h.ends), array(&h.subjects), array(&h.log)}
}

// Len is the number of commits.
func (h *History) Len() int { return len(h.ends) }

// Changed appends the files of a commit that still exist, and says how many it had.
func (h *History) Changed(files []int32, commit int) ([]int32, int) {
	changed := span(h.changed, h.ends, commit)
	for _, n := range changed {
		if h.file[n] >= 0 {
			files = append(files, h.file[n])
		}
	}
	return files, len(changed)
}

// With yields the commits whose subject holds a term.
func (h *History) With(term words.Term) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, p := range h.subjects.of(term) {
			if !yield(int(uint32(p))) {
				return
			}
		}
	}
}

// readHistory takes what git can give: a shallow or partial clone has less.
func readHistory(root, head string, old *Index) History {
	switch head {
	case "":
		return History{}
	case old.Head:
		return old.History
	}
	span, earlier := head, ""
	if old.Head != "" {
		if _, err := git.Run(root, "merge-base", "--is-ancestor", old.Head, head); err == nil {
			span, earlier = old.Head+".."+head, string(old.History.log)
		}
	}
	raw, _ := rawLog(root, "-n"+strconv.Itoa(maxCommits), span)
	commits := slices.DeleteFunc(parseLog(raw+earlier), func(c Commit) bool { return len(c.Files) == 0 || len(c.Files) > MaxChange })
	commits = commits[:min(len(commits), maxCommits)]

	numbers := map[string]uint32{}
	for _, c := range commits {
		for _, file := range c.Files {
			numbers[file] = 0
		}
	}
	paths := slices.Sorted(maps.Keys(numbers))
	for i, file := range paths {
		numbers[file] = uint32(i)
	}
	h := History{paths: namesOf(paths)}
	var splitter words.Splitter
	for i, c := range commits {
		for _, file := range c.Files {
			h.changed = append(h.changed, numbers[file])
		}
		h.ends = append(h.ends, uint32(len(h.changed)))
		for _, m := range splitter.Phrase(c.Subject) {
			h.subjects = append(h.subjects, posting(m.Term, uint32(i)))
		}
		h.log = append(h.log, commitMark+"\x00\x00"+c.Subject+"\x00\n"+strings.Join(c.Files, "\x00")+"\x00"...)
	}
	h.subjects = sorted(h.subjects)
	return h
}

// locate finds the files of old commits. A path that is gone is taken to have
// moved when just one file has its name.
func (x *Index) locate() {
	named := map[string]int32{}
	for i, f := range x.Files {
		name := path.Base(x.Path(i))
		if _, taken := named[name]; taken || f.Kind == Skipped {
			named[name] = 0
		} else {
			named[name] = int32(i) + 1
		}
	}
	h := &x.History
	h.file = make([]int32, len(h.paths.ends))
	for i := range h.file {
		if h.file[i] = int32(x.Find(h.paths.at(i))); h.file[i] < 0 {
			h.file[i] = named[path.Base(h.paths.at(i))] - 1
		}
	}
}
