package predict

import (
	"fmt"
	"os"
	"path/filepath"

	"claudecut/launcher/ui"
)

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
	// Cat reads it through a shell, to ask the rules about in a session with no Read tool.
	Cat string `json:"cat"`
}

// Hint fits the confident files, but for hidden ones, into HintTokens.
func (p *Prediction) Hint(root, dir string, hidden func(path string) bool) Hint {
	h := Hint{Lead: fmt.Sprintf("Task: %s. Likely files (a guess): ", p.Class)}
	left := HintTokens - Tokens(h.Lead)
	for _, f := range p.Confident() {
		full := filepath.Join(root, f.Path)
		file := HintFile{full, Shown(root, dir, f.Path), ui.Quote("cat", full)}
		// The index may be behind.
		_, err := os.Lstat(file.Path)
		if cost := Tokens(file.Shown + ", "); cost <= left && err == nil && !hidden(file.Path) {
			h.Files, left = append(h.Files, file), left-cost
		}
	}
	return h
}
