package index

import (
	"path"
	"slices"
	"strings"
)

// Kind is the part that a file plays in its project.
type Kind uint8

// The kinds. A Skipped file is secret, binary, too large or not a plain file.
// A Ledger, such as a lock file or a changelog, changes with everything and tells a model nothing.
const (
	Skipped Kind = iota
	Source
	Test
	Prose
	Config
	Pipeline
	Ledger
	Vendored
	Kinds
)

func (k Kind) String() string {
	return [...]string{"skipped", "source", "test", "prose", "config", "pipeline", "ledger", "vendored"}[k]
}

// KindOf judges a file by its path.
func KindOf(file string) Kind {
	dirs := strings.Split(strings.ToLower(file), "/")
	base, dirs := dirs[len(dirs)-1], dirs[:len(dirs)-1]
	under := func(names ...string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return slices.Contains(names, dir) })
	}
	ext := path.Ext(base)
	_, affix := TestAffix(file)
	switch {
	case isSecret(base) || inSecretFolder(dirs, base):
		return Skipped
	case isLedger(base) || under("changelog", ".changeset"):
		return Ledger
	case under("node_modules", "vendor", "third_party") || strings.Contains(base, ".min.") || ext == ".map":
		return Vendored
	case under("testdata", "fixtures", "__snapshots__"):
		return Test
	case slices.Contains([]string{".md", ".mdx", ".rst", ".txt", ".adoc", ".tex", ".org"}, ext) && base != "cmakelists.txt" && !strings.HasPrefix(base, "requirements"):
		return Prose
	case under(".github", ".circleci", ".buildkite") || strings.Contains(base, "-ci.") || base == ".cirrus.yml" || base == "jenkinsfile":
		return Pipeline
	case affix != "" || under("test", "tests", "testing", "spec", "__tests__", "e2e"):
		return Test
	case ext == "" || ext == base || slices.Contains([]string{".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".xml", ".mod", ".sum", ".lock", ".gradle", ".properties", ".txt"}, ext):
		return Config
	}
	return Source
}

func isLedger(base string) bool {
	stem, ext := strings.TrimSuffix(base, path.Ext(base)), path.Ext(base)
	prose := ext == "" || ext == ".md" || ext == ".rst" || ext == ".txt" || ext == ".adoc"
	return ext == ".lock" || ext == ".lockb" || base == "go.sum" || strings.HasSuffix(stem, "-lock") && (ext == ".json" || ext == ".yaml") ||
		prose && (strings.HasPrefix(stem, "changelog") || stem == "changes")
}

// TestAffix splits a file's name into what it is about and the pattern that
// marks it as a test, such as "*_test". The pattern is empty for other files.
func TestAffix(file string) (name, affix string) {
	name = path.Base(file)
	if ext := path.Ext(name); ext != name {
		name = strings.TrimSuffix(name, ext)
	}
	if rest, ok := strings.CutPrefix(name, "test_"); ok {
		return rest, "test_*"
	}
	for _, suffix := range []string{"_test", ".test", "-test", "_tests", "_spec", ".spec", "Test", "Tests", "Spec"} {
		if rest, ok := strings.CutSuffix(name, suffix); ok && rest != "" {
			return rest, "*" + suffix
		}
	}
	return name, ""
}

// Name is what people call a file: its name without test affixes, or its
// folder's name where the language fixes the file's.
func Name(file string) string {
	name, _ := TestAffix(file)
	switch dir := strings.TrimSuffix(path.Dir(file), "/src"); name {
	case "index", "mod", "__init__", "lib", "main":
		if dir != "." && dir != "src" {
			return path.Base(dir)
		}
	}
	return name
}
