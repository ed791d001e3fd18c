package claude

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// ConfigDir is Claude Code's own folder.
func ConfigDir() string {
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home(), ".claude"))
}

// GlobalFile is where Claude Code keeps MCP servers and what it knows of projects.
func GlobalFile() string {
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home()), ".claude.json")
}

// home is the one that Claude Code uses, which without HOME is the account's.
func home() string {
	if os.Getenv("HOME") == "" {
		if account, err := user.Current(); err == nil {
			return account.HomeDir
		}
	}
	return state.Home()
}

// mainCheckout is the root of the repository around dir, or the one that it is
// a worktree of. Local settings and approvals are kept there.
func mainCheckout(dir string) string {
	root := state.ProjectRoot(dir)
	link, _ := ReadLimited(filepath.Join(root, ".git"), 1<<20)
	gitDir := strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:"))
	if !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(root, gitDir)
	}
	if main, ok := strings.CutSuffix(filepath.Dir(gitDir), "/.git/worktrees"); ok && len(link) > 0 {
		return main
	}
	return root
}

// ManagedDir is where an organisation puts its policy.
func ManagedDir() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

// The scopes of a Source.
const (
	User    = "user"
	Project = "project"
	Local   = "local"
	Flag    = "flag"
	Managed = "managed"
)

// Source is one set of settings.
type Source struct {
	Scope string
	// Path is the file, or the flag that gave the JSON.
	Path string
	// Base is the folder from which its rules' /paths count. Inline JSON has none.
	Base string
	JSON gjson.Result
	// Err says why it could not be read.
	Err error
}

// Settings is every source that a session reads, the weakest first.
type Settings []Source

// ReadSettings reads what a session in dir with these arguments would.
func ReadSettings(dir string, args Args) Settings {
	var all Settings
	add := func(scope, path, base string) {
		chosen := !args.Has("--setting-sources") || scope == Managed || strings.Contains(args.Last("--setting-sources"), scope)
		if !chosen || slices.ContainsFunc(all, func(s Source) bool { return s.Path == path }) {
			return
		}
		if doc, err := readSettings(path); !errors.Is(err, fs.ErrNotExist) {
			all = append(all, Source{scope, path, base, doc, err})
		}
	}
	dir, _ = filepath.Abs(cmp.Or(args.Last("--project-config-root"), dir))
	add(User, filepath.Join(ConfigDir(), "settings.json"), ConfigDir())
	add(Project, filepath.Join(dir, ".claude", "settings.json"), dir)
	add(Local, filepath.Join(dir, ".claude", "settings.local.json"), dir)
	add(Local, filepath.Join(state.ProjectRoot(dir), ".claude", "settings.local.json"), dir)
	add(Local, filepath.Join(mainCheckout(dir), ".claude", "settings.local.json"), dir)
	if value := args.Last("--settings"); value != "" {
		all = append(all, FlagSource("--settings", value))
	}
	if value := args.Last("--managed-settings"); value != "" {
		all = append(all, Source{Scope: Managed, Path: "--managed-settings", JSON: gjson.Parse(value)})
	}
	dropIns, _ := filepath.Glob(filepath.Join(ManagedDir(), "managed-settings.d", "*.json"))
	for _, path := range append(dropIns, filepath.Join(ManagedDir(), "managed-settings.json"), filepath.Join(ConfigDir(), "remote-settings.json")) {
		add(Managed, path, dir)
	}
	return all
}

// FlagSource reads the value of a flag that takes JSON or a file of it.
func FlagSource(flag, value string) Source {
	s := Source{Scope: Flag, Path: flag}
	if IsInline(value) {
		s.JSON, s.Err = lastWins(parseJSON(flag, []byte(value)))
		return s
	}
	s.Path, _ = filepath.Abs(value)
	s.Base = filepath.Dir(s.Path)
	s.JSON, s.Err = readSettings(s.Path)
	return s
}

// IsInline reports whether a flag's value is JSON, not the name of a file.
func IsInline(value string) bool { return strings.HasPrefix(strings.TrimSpace(value), "{") }

// ReadJSON reads one of Claude Code's JSON files. An empty file is an empty object.
func ReadJSON(path string) (gjson.Result, error) { return readJSON(path, 256<<20) }

func readSettings(path string) (gjson.Result, error) { return lastWins(readJSON(path, MaxDocument)) }

// readJSON leaves a pipe for Claude Code, and a repository's link to a device unread.
func readJSON(path string, limit int64) (gjson.Result, error) {
	data, err := ReadLimited(path, limit)
	if err != nil {
		return gjson.Result{}, err
	}
	return parseJSON(path, data)
}

// lastWins keeps the last of a repeated key, as Claude Code does and gjson does not.
func lastWins(doc gjson.Result, err error) (gjson.Result, error) { return encode(decode(doc)), err }

func parseJSON(name string, data []byte) (gjson.Result, error) {
	doc := gjson.Parse(cmp.Or(strings.TrimSpace(strings.TrimPrefix(DecodeText(data).Body, "\ufeff")), "{}"))
	if !doc.IsObject() || !gjson.Valid(doc.Raw) {
		return gjson.Result{}, ui.Errorf("%s is not a valid JSON object", name).Hint("look for a stray comma, a comment or a missing quote")
	}
	return doc, nil
}

// Get returns the value at a gjson path from the strongest source that has it.
func (s Settings) Get(path string) gjson.Result {
	for _, source := range slices.Backward(s) {
		if v := source.JSON.Get(path); v.Exists() {
			return v
		}
	}
	return gjson.Result{}
}

// Env returns a variable as the session will see it.
func (s Settings) Env(name string) string {
	return cmp.Or(s.Get("env."+gjson.Escape(name)).String(), os.Getenv(name))
}

// Rules returns the permission rules of one kind: allow, ask or deny.
func (s Settings) Rules(kind string) []string {
	var rules []string
	for _, source := range s {
		for _, rule := range source.JSON.Get("permissions." + kind).Array() {
			rules = append(rules, rule.String())
		}
	}
	return rules
}
