package prune

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	notePrefix = "[pruned "
	// noteKey holds the note of an input. No tool has such an argument, so a model
	// that imitates a pruned call is refused, and never writes a note into a file.
	noteKey = "pruned"

	// An argument is bulk from bulkBytes on, and one that says what the call was for from labelBytes.
	bulkBytes  = 40
	labelBytes = 240
	headBytes  = 80
)

// note stands for size bytes, saved at path. The path ends the line, so that no
// punctuation is taken for part of it.
func note(size int, failed bool, path string) string {
	text := fmt.Sprintf("%d B", size)
	if size >= 1000 {
		text = fmt.Sprintf("%d KB", (size+500)/1000)
	}
	if failed {
		text += ", failed"
	}
	return notePrefix + text + "] " + path
}

func isNote(text string) bool {
	return strings.HasPrefix(text, notePrefix) && !strings.Contains(text, "\n") && strings.Contains(text, "] /")
}

// Bulk is how many of the bytes of a call's arguments a note may stand for.
func Bulk(input map[string]any) (bytes int) {
	kept, bulk := splitInput(input)
	for key, text := range bulk {
		head, _ := kept[key].(string)
		bytes += len(text) - len(head)
	}
	return bytes
}

// splitInput parts a call's arguments into those that say what it did, and the
// text of the rest.
func splitInput(input map[string]any) (kept map[string]any, bulk map[string]string) {
	if _, done := input[noteKey]; done {
		return input, nil
	}
	kept, bulk = map[string]any{}, map[string]string{}
	for key, value := range input {
		text, ok := value.(string)
		if !ok {
			raw, _ := json.Marshal(value)
			text = string(raw)
		}
		switch {
		case len(text) < bulkBytes || isLabel(key) && len(text) < labelBytes:
			kept[key] = value
			continue
		case isLabel(key) && ok:
			head, _, _ := strings.Cut(text[:headBytes], "\n")
			kept[key] = strings.ToValidUTF8(head, "") + "…"
		}
		bulk[key] = text
	}
	return kept, bulk
}

func isLabel(key string) bool {
	switch key {
	case "command", "cmd", "description", "pattern", "glob", "query", "url":
		return true
	}
	return strings.HasSuffix(key, "path")
}

// joinBulk is the copy of an input: one argument as it is, several each under its name.
func joinBulk(bulk map[string]string) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(bulk)) {
		if len(bulk) == 1 {
			return bulk[key]
		}
		parts = append(parts, "--- "+key+"\n"+bulk[key])
	}
	return strings.Join(parts, "\n")
}
