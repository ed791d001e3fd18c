package bench

import (
	"regexp"
	"slices"
	"strconv"
	"sync"

	"claudecut/launcher/predict/index"
)

// predictQuery is a commit taken as a task: its subject, and the files that it modified.
type predictQuery struct {
	Task  string
	Files []string
}

// Bots, dependency bumps and releases say nothing of how people describe work.
var predictRoutine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\[bot\]|^(dependabot|renovate)|\bbot\n|\n(v?\d+\.\d+\S*$|.*\bbump|\w+\(deps(-dev)?\)|(\w+(\(.*\))?: )?(prepare|release|cut)\b.*\d+\.\d+)`)
})

// predictCommits lists the commits that make queries, newest first, with the files that exist tells of.
func predictCommits(root string, exists func(string) bool, args ...string) ([]index.Commit, error) {
	commits, err := index.Log(root, append([]string{"--diff-filter=M"}, args...)...)
	var kept []index.Commit
	for _, c := range commits {
		c.Files = slices.DeleteFunc(c.Files, func(file string) bool { return index.KindOf(file) == index.Ledger || !exists(file) })
		if len(c.Files) >= 1 && len(c.Files) <= 10 && !predictRoutine().MatchString(c.Author+"\n"+c.Subject) {
			kept = append(kept, c)
		}
	}
	return kept, err
}

// predictQueries returns the first n queries after the commit that x holds, up to the commit tip.
func predictQueries(x *index.Index, tip string, n int) ([]predictQuery, error) {
	commits, err := predictCommits(x.Root, func(file string) bool { return x.Find(file) >= 0 }, x.Head+".."+tip)
	var queries []predictQuery
	for _, c := range slices.Backward(commits) {
		if len(queries) < n {
			queries = append(queries, predictQuery{c.Subject, c.Files})
		}
	}
	return queries, err
}

// predictBase picks a commit that leaves about n queries before tip, and at
// least half of a short history to learn from. It is "" with too few commits.
func predictBase(root, tip string, n int) (string, error) {
	commits, err := predictCommits(root, func(string) bool { return true }, "-n"+strconv.Itoa(10*n), tip)
	if len(commits) == 0 {
		return "", err
	}
	// Some will turn out to touch only files that are newer than the base.
	return index.Resolve(root, commits[min(n+n/4, len(commits)/2)].ID+"^"), nil
}
