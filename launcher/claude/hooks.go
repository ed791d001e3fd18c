package claude

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"
)

// Hook is something of the user's that is shown tool calls.
type Hook struct {
	// Where names its file or its plugin.
	Where   string
	Matcher string
}

// Sees reports whether the hook may be shown calls of tool. In doubt it is.
func (h Hook) Sees(tool string) bool {
	if h.Matcher == "" || h.Matcher == "*" {
		return true
	}
	names := strings.FieldsFunc(h.Matcher, func(r rune) bool { return strings.ContainsRune("|, (", r) })
	pattern, err := regexp.Compile(h.Matcher)
	return err != nil || slices.Contains(names, tool) || pattern.MatchString(tool)
}

var toolEvents = []string{"PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "PermissionRequest", "PermissionDenied"}

// ToolHooks lists the hooks on tool calls in an object keyed by event.
func ToolHooks(where string, hooks gjson.Result) []Hook {
	var all []Hook
	for _, event := range toolEvents {
		for _, group := range hooks.Get(event).Array() {
			all = append(all, Hook{where, group.Get("matcher").String()})
		}
	}
	return all
}

// Guards is what watches the tool calls of a session.
type Guards struct {
	Hooks []Hook
	// NeedMCP reports that a hook calls one of the user's MCP servers.
	NeedMCP bool
}

func (g *Guards) add(where string, hooks gjson.Result) {
	g.Hooks = append(g.Hooks, ToolHooks(where, hooks)...)
	g.NeedMCP = g.NeedMCP || strings.Contains(hooks.Raw, `"mcp_tool"`)
	// What a hook exports through that file reaches Bash alone.
	if strings.Contains(hooks.Raw, "CLAUDE_ENV_FILE") {
		g.Hooks = append(g.Hooks, Hook{where, "Bash"})
	}
}

// ReadGuards gathers the hooks in the settings and in every plugin but the one
// named ours.
func ReadGuards(dir string, args Args, settings Settings, ours string) Guards {
	var g Guards
	for _, source := range settings {
		g.add(source.Path, source.JSON.Get("hooks"))
	}
	for _, url := range args.Values("--plugin-url") {
		g.Hooks = append(g.Hooks, Hook{Where: url})
	}
	plugins := slices.Concat(args.Values("--plugin-dir"), args.Values("--plugin-dir-no-mcp"), filepath.SplitList(settings.Env("CLAUDE_CODE_PLUGIN_DIRS")))
	for _, root := range slices.Clone(plugins) {
		plugins = append(plugins, children(root)...)
	}
	plugins = append(plugins, SkillPlugins(ConfigDir())...)
	if !args.Has("--restricted") {
		plugins = append(plugins, SkillPlugins(filepath.Join(dir, ".claude"))...)
	}
	for _, root := range plugins {
		g.addPlugin(root, ours)
	}
	g.addInstalled(settings, ours)
	return g
}

// addInstalled adds the enabled plugins that come from a marketplace.
func (g *Guards) addInstalled(settings Settings, ours string) {
	installed, _ := ReadJSON(filepath.Join(pluginsDir(), "installed_plugins.json"))
	markets, _ := ReadJSON(filepath.Join(pluginsDir(), "known_marketplaces.json"))
	enabled, catalogs := map[string]gjson.Result{}, map[string]map[string]gjson.Result{}
	for _, source := range settings {
		maps.Copy(enabled, source.JSON.Get("enabledPlugins").Map())
	}
	for _, id := range slices.Sorted(maps.Keys(enabled)) {
		if enabled[id].Type == gjson.False {
			continue
		}
		name, from, _ := strings.Cut(id, "@")
		market, copies := markets.Get(gjson.Escape(from)), installed.Get("plugins."+gjson.Escape(id)).Array()
		if len(copies) == 0 && (market.Exists() || settings.Get("extraKnownMarketplaces."+gjson.Escape(from)).Exists()) {
			// The session may fetch it.
			g.Hooks = append(g.Hooks, Hook{Where: "the plugin " + id})
		}
		for _, c := range copies {
			g.addPlugin(c.Get("installPath").Str, ours)
		}
		root := market.Get("installLocation").Str
		if _, read := catalogs[root]; !read && root != "" {
			catalogs[root] = readCatalog(root)
		}
		entry := catalogs[root][name]
		g.add("the plugin "+id, entry.Get("hooks"))
		// A local marketplace's plugin runs from its own folder, not from the copy.
		if path := entry.Get("source").Str; path != "" && market.Get("source.path").Exists() {
			g.addPlugin(filepath.Join(root, path), ours)
		}
	}
}

// readCatalog returns a marketplace's entries by name.
func readCatalog(root string) map[string]gjson.Result {
	// Not ReadJSON: the official one is large, and every launch would validate it.
	data, err := ReadLimited(filepath.Join(root, ".claude-plugin", "marketplace.json"), MaxDocument)
	if err != nil {
		data, _ = ReadLimited(root, MaxDocument)
	}
	entries := map[string]gjson.Result{}
	for _, entry := range gjson.GetBytes(data, "plugins").Array() {
		entries[entry.Get("name").Str] = entry
	}
	return entries
}

func pluginsDir() string {
	return cmp.Or(os.Getenv("CLAUDE_CODE_PLUGIN_CACHE_DIR"), filepath.Join(ConfigDir(), "plugins"))
}

// SkillPlugins lists the plugins in the skills folder under configDir.
func SkillPlugins(configDir string) []string {
	return slices.DeleteFunc(children(filepath.Join(configDir, "skills")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, ".claude-plugin"))
		return err != nil
	})
}

func children(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

func (g *Guards) addPlugin(root, ours string) {
	manifest, _ := ReadJSON(filepath.Join(root, ".claude-plugin", "plugin.json"))
	if manifest.Get("name").Str == ours {
		return
	}
	where := "the plugin " + cmp.Or(manifest.Get("name").Str, root)
	// What is in an archive, and what a mod hooks, cannot be seen from here.
	opaque := strings.HasSuffix(root, ".zip")
	for _, entry := range append(manifest.Get("hooks").Array(), gjson.Parse(`"hooks/hooks.json"`)) {
		if entry.Type == gjson.String {
			entry, _ = ReadJSON(filepath.Join(root, entry.Str))
		}
		g.add(where, entry)
		g.add(where, entry.Get("hooks"))
		opaque = opaque || entry.Get("modules").Exists()
	}
	if opaque {
		g.Hooks = append(g.Hooks, Hook{Where: where})
	}
}

// SkillHooks lists the hooks in the front matter of the user's and the folder's
// skills and commands. Such a hook starts when the user types the skill.
func SkillHooks(dir string) []Hook {
	var all []Hook
	for _, root := range []string{ConfigDir(), filepath.Join(dir, ".claude")} {
		files := children(filepath.Join(root, "commands"))
		for _, skill := range children(filepath.Join(root, "skills")) {
			files = append(files, filepath.Join(skill, "SKILL.md"))
		}
		for _, file := range files {
			data, _ := ReadLimited(file, MaxDocument)
			front, _, _ := bytes.Cut(data, []byte("\n---"))
			if !bytes.Contains(front, []byte("\nhooks:")) {
				continue
			}
			var matter struct{ Hooks any }
			// Claude Code reads some front matter that is not YAML.
			if yaml.Unmarshal(front, &matter) != nil {
				all = append(all, Hook{Where: file})
			}
			all = append(all, ToolHooks(file, encode(matter.Hooks))...)
		}
	}
	return all
}
