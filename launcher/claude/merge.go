package claude

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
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

// Restricted returns what a session on untrusted code keeps: the user's own
// settings, less what they allow, and of the project's only what they refuse.
func (s Settings) Restricted() Settings {
	var kept Settings
	for _, source := range s {
		all := decode(source.JSON)
		permissions, _ := all["permissions"].(map[string]any)
		for _, kind := range []string{"deny", "ask"} {
			if source.Scope != User && permissions[kind] != nil {
				permissions[kind] = withoutExceptions(Settings{source}.Rules(kind))
			}
		}
		switch source.Scope {
		case User:
			delete(permissions, "allow")
			delete(permissions, "additionalDirectories")
			// Restricted mode does not start in it.
			if permissions["defaultMode"] == "bypassPermissions" {
				delete(permissions, "defaultMode")
			}
		case Project, Local:
			maps.DeleteFunc(permissions, func(key string, rules any) bool { return key != "deny" && key != "ask" || rules == nil })
			all, source.Err = map[string]any{}, nil
			if permissions != nil {
				all["permissions"] = permissions
			}
		}
		source.JSON = encode(all)
		kept = append(kept, source)
	}
	return kept
}

// withoutExceptions drops a rule such as Read(!x). It lifts the rules before it
// in its list, and a merged list starts with another source's.
func withoutExceptions(rules []string) []string {
	return slices.DeleteFunc(append([]string{}, rules...), func(rule string) bool {
		_, path, _ := strings.Cut(rule, "(")
		return strings.HasPrefix(strings.TrimLeft(path, " \t./"), "!")
	})
}

func decode(doc gjson.Result) map[string]any {
	all := map[string]any{}
	dec := json.NewDecoder(strings.NewReader(doc.Raw))
	dec.UseNumber()
	_ = dec.Decode(&all)
	return all
}

func encode(v any) gjson.Result {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v)
	return gjson.Parse(out.String())
}

// Portable returns the settings in a form that means the same in any file: a
// path that counts from this file's folder is made absolute.
func (s Source) Portable() map[string]any {
	all := decode(s.JSON)
	if s.Base == "" {
		return all
	}
	rewrite(all["permissions"], []string{"allow", "ask", "deny"}, func(rule string) string {
		tool, path, _ := strings.Cut(rule, "(")
		if !listed(" Read Edit Write MultiEdit NotebookEdit Glob Grep Cd ", tool) || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") {
			return rule
		}
		return tool + "(" + RulePath(s.Base) + path
	})
	sandbox, _ := all["sandbox"].(map[string]any)
	rewrite(sandbox["filesystem"], []string{"allowRead", "allowWrite", "denyRead", "denyWrite"}, func(path string) string {
		if filepath.IsAbs(path) || strings.HasPrefix(path, "~") {
			return path
		}
		return filepath.Join(s.Base, path)
	})
	return all
}

// rewrite changes, in place, each string in the named lists of an object.
func rewrite(object any, lists []string, change func(string) string) {
	fields, _ := object.(map[string]any)
	for _, name := range lists {
		list, _ := fields[name].([]any)
		for i, item := range list {
			if text, ok := item.(string); ok {
				list[i] = change(text)
			}
		}
	}
}

// RulePath writes an absolute folder as a permission rule names it.
func RulePath(dir string) string {
	return "/" + strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`).Replace(strings.TrimSuffix(dir, "/"))
}
