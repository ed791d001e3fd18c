package claude

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Merge lays over on under as Claude Code does: objects merge and lists join.
func Merge(under, over map[string]any) map[string]any {
	for key, value := range over {
		switch old := under[key].(type) {
		case map[string]any:
			if more, ok := value.(map[string]any); ok {
				value = Merge(old, more)
			}
		case []any:
			if more, ok := value.([]any); ok {
				value = slices.Concat(old, more)
			}
		}
		under[key] = value
	}
	return under
}

// Without returns the source less the keys at those paths.
func (s Source) Without(paths ...string) Source {
	for _, path := range paths {
		raw, _ := sjson.Delete(s.JSON.Raw, path)
		s.JSON = gjson.Parse(raw)
	}
	return s
}

// Only returns the source with nothing but the lists at those paths.
func (s Source) Only(paths ...string) Source {
	raw := "{}"
	for _, path := range paths {
		for _, item := range s.JSON.Get(path).Array() {
			raw, _ = sjson.Set(raw, path+".-1", item.String())
		}
	}
	s.JSON = gjson.Parse(raw)
	return s
}

// Portable returns the settings in a form that means the same in any file: a
// path that counts from this file's folder is made absolute.
func (s Source) Portable() map[string]any {
	raw := s.JSON.Raw
	rewrite := func(list string, change func(string) string) {
		for i, item := range s.JSON.Get(list).Array() {
			if item.Type == gjson.String && s.Base != "" {
				raw, _ = sjson.Set(raw, fmt.Sprintf("%s.%d", list, i), change(item.Str))
			}
		}
	}
	for _, kind := range []string{"allow", "ask", "deny"} {
		rewrite("permissions."+kind, func(rule string) string {
			tool, path, _ := strings.Cut(rule, "(")
			if !listed(" Read Edit Write MultiEdit NotebookEdit Glob Grep Cd ", tool) || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") {
				return rule
			}
			return tool + "(" + RulePath(s.Base) + path
		})
	}
	for _, kind := range []string{"allowRead", "allowWrite", "denyRead", "denyWrite"} {
		rewrite("sandbox.filesystem."+kind, func(path string) string {
			if filepath.IsAbs(path) || strings.HasPrefix(path, "~") {
				return path
			}
			return filepath.Join(s.Base, path)
		})
	}
	settings := map[string]any{}
	dec := json.NewDecoder(strings.NewReader(raw))
	dec.UseNumber()
	_ = dec.Decode(&settings)
	return settings
}

// RulePath writes an absolute folder as a permission rule names it.
func RulePath(dir string) string {
	return "/" + strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`).Replace(strings.TrimSuffix(dir, "/"))
}
