// Package plugin is the Claude Code plugin that the binary embeds, and the
// dispatch of the events that its mod forwards.
package plugin

import (
	"bytes"
	"embed"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"claudecut/launcher/state"
)

// Name is the plugin's name, and that of its folder among the user's skills.
const Name = "claudecut"

const modFile = "hooks/mod.ts"

//go:embed files files/.claude-plugin/plugin.json
var embedded embed.FS

// Options are written into a copy of the plugin. Variables would be lost to a
// background session, and inherited by a nested one.
type Options struct {
	// Binary is the claudecut that the mod calls.
	Binary string `json:"binary"`
	// Window is the cap that the launcher set on the context, or 0.
	Window int `json:"window"`
	// Short shortens the descriptions of the built-in tools.
	Short bool `json:"short"`
	// Passes, when set, puts the sh tool in the place of Bash, under Bash's rules.
	// It is the folder in which the mod tells the server what it has checked.
	Passes string `json:"passes"`
	// Carries says that the user's guards reach the session through --settings alone.
	Carries bool `json:"carries"`
}

// Files returns a copy of the plugin, by slash-separated path.
func Files(o Options) map[string][]byte {
	files := map[string][]byte{}
	_ = fs.WalkDir(embedded, "files", func(name string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() {
			return nil
		}
		data, _ := embedded.ReadFile(name)
		if path.Ext(name) == ".ts" {
			files[modFile] = appendSource(files[modFile], data, o)
		} else {
			files[strings.TrimPrefix(name, "files/")] = data
		}
		return nil
	})
	return files
}

// appendSource joins the mod's files into one, because the first releases with
// mods refuse a hook that passes $ to another file.
func appendSource(mod, source []byte, o Options) []byte {
	const declaration = "export const launch: Launch = "
	importing := false
	for line := range bytes.Lines(source) {
		switch {
		case importing || bytes.HasPrefix(line, []byte("import ")):
			importing = !bytes.Contains(line, []byte(" from '"))
		case bytes.HasPrefix(line, []byte(declaration)):
			options, _ := json.Marshal(o)
			mod = append(mod, declaration+string(options)+"\n"...)
		default:
			mod = append(mod, line...)
		}
	}
	return mod
}

// Unpack returns a folder in the cache that holds Files(o). It is named after
// its content and each file appears whole, so any number of launches may race.
func Unpack(o Options) (string, error) {
	files := Files(o)
	var content []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		content = append(content, name, string(files[name]))
	}
	dir := state.CachePath("plugin", state.Key(content...))
	return dir, writeFiles(dir, files)
}
