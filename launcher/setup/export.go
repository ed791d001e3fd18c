package setup

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"time"

	"claudecut/launcher/handoff"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// habits is short because setup --rules adds it to every request.
const habits = `- Search first, then read only the lines that you need. Do not read a file again unless it has changed.
- Make independent tool calls in one reply.
- Ask commands for quiet output, and keep their errors and exit status.
- Edit the lines that change, not the whole file.
- Do not repeat code or output that is already in the conversation.
`

const portableName = "token-habits"

// PortableSkill is the habits and the handoff format as a SKILL.md that needs no hook.
const PortableSkill = "---\nname: " + portableName + `
description: Keeps a conversation cheap in tokens, and writes a handoff note for a fresh one. Use when the user wants to save tokens or usage, or asks to wrap up or hand off.
---

# Token habits

Every reply pays again for the whole conversation, so keep it small. Never skip work that the task needs.

` + habits + `
When the user asks to wrap up, or a long conversation turns to a new task, write a note in this form, which they can paste into a fresh one:

` + handoff.Format

// Export writes PortableSkill to a .zip file or under a folder, and returns the
// file's path. Only force replaces a file that differs.
func Export(to string, force bool) (string, error) {
	name, data := portableName+"/"+skillFile, []byte(PortableSkill)
	if strings.EqualFold(filepath.Ext(to), ".zip") {
		var archive bytes.Buffer
		w := zip.NewWriter(&archive)
		// A fixed time makes the same archive on every run.
		f, _ := w.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
		_, _ = f.Write(data)
		_ = w.Close()
		data = archive.Bytes()
	} else {
		to = filepath.Join(to, name)
	}
	if old, err := os.ReadFile(to); err == nil && !bytes.Equal(old, data) && !force {
		return "", ui.Errorf("%s exists and differs", to).Hint("pass --force to replace it")
	}
	return to, state.WriteUserFile(to, data)
}
