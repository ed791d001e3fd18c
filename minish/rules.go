package minish

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// rules points the model to a nested CLAUDE.md, which Claude Code loads only
// for its own tools. It names the file and does not quote it, so that reading
// it goes through the user's rules.
type rules struct {
	mu    sync.Mutex
	epoch int
	told  map[string]bool
}

// pointOut names each file of rules that covers a path in command, once.
func (r *rules) pointOut(command, root string, epoch int) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.told == nil || r.epoch != epoch {
		r.told, r.epoch = map[string]bool{}, epoch
	}
	var files []string
	paths, seen := pathsIn(command, root), map[string]bool{}
	for _, path := range paths {
		for dir := path; strings.HasPrefix(dir, root+"/") && !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			if info, err := os.Stat(dir); err != nil || !info.IsDir() {
				continue
			}
			for _, name := range []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"} {
				file := filepath.Join(dir, name)
				if _, err := os.Stat(file); err == nil && !r.told[file] && file != filepath.Join(root, ".claude", name) {
					if r.told[file] = true; !slices.Contains(paths, file) {
						files = append(files, strings.TrimPrefix(file, root+"/"))
					}
				}
			}
		}
	}
	if len(files) == 0 {
		return ""
	}
	return "\n[This folder has its own rules. Read them before you go on: " + strings.Join(files, ", ") + "]"
}

// pathsIn returns every word of command as a path, following cd. A word stops
// where an expansion starts, which leaves the folder that it is in.
func pathsIn(command, dir string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	var paths []string
	add := func(word *syntax.Word) string {
		path := literal(word.Parts)
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		paths = append(paths, path)
		return path
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			add(node.Word)
		case *syntax.CallExpr:
			for i := 1; i < len(node.Args); i++ {
				if path := add(node.Args[i]); node.Args[0].Lit() == "cd" {
					dir = path
				}
			}
		}
		return true
	})
	return paths
}

func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(strings.ReplaceAll(part.Value, `\ `, " "))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts))
		default:
			return text.String()
		}
	}
	return text.String()
}
