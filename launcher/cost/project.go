package cost

import (
	"unicode/utf16"

	"claudecut/launcher/transcript"
)

// projectNames finds for each project's folder the path that it is named after,
// with every other UTF-16 unit than a letter or a digit turned into a dash.
func projectNames(a *transcript.Archive) map[string]string {
	names := map[string]string{}
	for _, f := range a.Files {
		if names[f.Folder] == "" && namedAfter(f.Folder, f.Cwd) {
			names[f.Folder] = f.Cwd
		}
	}
	return names
}

// Claude Code cuts a folder's name here, and adds a hash.
const longestFolder = 200

func namedAfter(folder, path string) bool {
	i := 0
	for _, ch := range path {
		if i >= longestFolder && len(folder) > longestFolder {
			return true
		}
		if i >= len(folder) || folder[i] != '-' && rune(folder[i]) != ch {
			return false
		}
		i += utf16.RuneLen(ch)
	}
	return i == len(folder)
}
