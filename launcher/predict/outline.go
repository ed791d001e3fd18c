package predict

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claudecut/launcher/predict/index"
	"claudecut/launcher/predict/words"
	"claudecut/launcher/ui"
)

// Tokens estimates the tokens of paths and names, which run shorter than those
// of prose. It errs high, so that a budget holds.
func Tokens(text string) int {
	thirds := 0
	for i := range len(text) {
		if thirds++; text[i] >= 0x80 {
			thirds++
		}
	}
	return (thirds + 2) / 3
}

// Shown is a project file's path as a model working in dir should type it.
func Shown(root, dir, path string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		if dir, err = filepath.EvalSymlinks(abs); err == nil {
			path, _ = filepath.Rel(dir, filepath.Join(root, path))
		}
	}
	return unmention(path)
}

// unmention keeps Claude Code from reading " @x" as a request to attach the file x.
func unmention(text string) string {
	if text = strings.ReplaceAll(ui.Text(text), " @", ` \@`); strings.HasPrefix(text, "@") {
		return "./" + text
	}
	return text
}

type symbol struct {
	file, line int
	text       string
	worth      float64
}

// Outline lists files with their symbols and line numbers, in at most budget
// tokens. The symbols most like the task are the last to be left out.
func Outline(root, dir, task string, paths []string, budget int) string {
	var splitter words.Splitter
	wanted := splitter.Text(clip(task, 4000))
	var heads []string
	var all []symbol
	for _, path := range paths {
		text := index.Text(root, path)
		if text == nil {
			continue
		}
		var found []symbol
		lines, kind := 0, index.KindOf(path)
		for line := range bytes.Lines(text) {
			if lines++; len(index.Declared(kind, line)) == 0 {
				continue
			}
			name := ui.Clip(string(index.Declared(kind, line)), 60)
			s := symbol{len(heads), lines, fmt.Sprintf(" %s:%d", strings.ReplaceAll(ui.Text(name), "@", ""), lines), -float64(len(found)+5*len(heads)) / 200}
			terms := splitter.Text(name)
			for _, term := range terms {
				if slices.Contains(wanted, term) {
					s.worth += 1 + 1/float64(len(terms))
				}
			}
			found = append(found, s)
		}
		head := fmt.Sprintf("%s (%s)", Shown(root, dir, path), ui.Count(lines)+" lines")
		if cost := Tokens(head + " …\n"); cost <= budget {
			heads, all, budget = append(heads, head), append(all, found...), budget-cost
		}
	}
	slices.SortStableFunc(all, func(a, b symbol) int { return cmp.Compare(b.worth, a.worth) })
	kept, cut := 0, map[int]bool{}
	for ; kept < len(all) && Tokens(all[kept].text) <= budget; kept++ {
		budget -= Tokens(all[kept].text)
	}
	for _, s := range all[kept:] {
		cut[s.file] = true
	}
	slices.SortFunc(all[:kept], func(a, b symbol) int { return a.line - b.line })
	for _, s := range all[:kept] {
		heads[s.file] += s.text
	}
	for file := range cut {
		heads[file] += " …"
	}
	return strings.Join(heads, "\n")
}

// The marks around what claudecut adds to a task.
const (
	attachOpen  = "\n\n<likely-files note=\"a guess by claudecut; name:line\">\n"
	attachClose = "\n</likely-files>"
)

// Attach puts an outline after the user's words.
func Attach(task, outline string) string { return task + attachOpen + outline + attachClose }

// Detach returns the user's own words, and whether an outline came with them.
func Detach(prompt string) (task string, attached bool) {
	task, _, attached = strings.Cut(prompt, attachOpen)
	return task, attached
}

// HintTokens bounds a hint, with room for the frame that Claude Code puts around it.
const HintTokens = 120

// Hint is a line for the model: Lead, and then the files that may be named, with commas between.
type Hint struct {
	Lead  string     `json:"lead"`
	Files []HintFile `json:"files"`
}

// HintFile is a file by its full path, and as the hint names it.
type HintFile struct {
	Path  string `json:"path"`
	Shown string `json:"shown"`
}

// Hint fits the confident files, but for hidden ones, into HintTokens.
func (p *Prediction) Hint(root, dir string, hidden func(path string) bool) Hint {
	h := Hint{Lead: fmt.Sprintf("Task: %s. Likely files (a guess): ", p.Class)}
	left := HintTokens - Tokens(h.Lead)
	for _, f := range p.Confident() {
		file := HintFile{filepath.Join(root, f.Path), Shown(root, dir, f.Path)}
		// The index may be behind.
		_, err := os.Lstat(file.Path)
		if cost := Tokens(file.Shown + ", "); cost <= left && err == nil && !hidden(file.Path) {
			h.Files, left = append(h.Files, file), left-cost
		}
	}
	return h
}
