package predict

import (
	"bytes"
	"cmp"
	"fmt"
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
		lines, kind, inCode := 0, index.KindOf(path), false
		for line := range bytes.Lines(text) {
			lines++
			// In a block of code, # starts a comment and not a heading.
			if fence := bytes.TrimLeft(line, " "); bytes.HasPrefix(fence, []byte("```")) || bytes.HasPrefix(fence, []byte("~~~")) {
				inCode = kind == index.Prose && !inCode
			}
			name := string(index.Declared(kind, line))
			if name == "" || inCode {
				continue
			} else if kind == index.Prose {
				name = ui.Mask(name)
			}
			name = ui.Clip(name, 60)
			s := symbol{len(heads), lines, fmt.Sprintf(" %s:%d", strings.ReplaceAll(ui.Text(name), "@", ""), lines), 1 / float64(2+len(found)+5*len(heads))}
			terms := splitter.Text(name)
			for _, term := range terms {
				if slices.Contains(wanted, term) {
					s.worth += 1 + 1/float64(len(terms))
				}
			}
			found = append(found, s)
		}
		head := fmt.Sprintf("%s (1-%d)", Shown(root, dir, path), max(lines, 1))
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
