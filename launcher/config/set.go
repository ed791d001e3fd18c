package config

import (
	"bytes"
	"errors"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"

	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// Get returns one setting.
func (c *Config) Get(key string) (Setting, error) {
	for _, s := range c.Settings() {
		if s.Key == key {
			return s, nil
		}
	}
	return Setting{}, ui.Errorf("unknown key %q", key).Hint("%s", suggestKey(key, c.settable)).Exit(ui.ExitUsage)
}

// Set writes one key to the user's config file. Only that key's lines change.
func Set(key, text string) error {
	path, value := UserFile(), valueNode(key, text)
	if err := DecodeNode("config set", nest(key, value), Default()); err != nil {
		return ui.Errorf("%w", err).Exit(ui.ExitUsage)
	}
	unlock, err := state.Lock(state.Path("config"))
	if err != nil {
		return err
	}
	defer unlock()
	data, err := ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if data, err = edit(path, data, key, value); err != nil {
		return err
	}
	return state.WriteUserFile(path, data)
}

// valueNode reads text as a list or a map where key takes one, and else as it is.
func valueNode(key, text string) *yaml.Node {
	var doc yaml.Node
	if yaml.Unmarshal([]byte(text), &doc) == nil && len(doc.Content) > 0 && doc.Content[0].Style == yaml.FlowStyle &&
		DecodeNode("", nest(key, doc.Content[0]), Default()) == nil {
		return doc.Content[0]
	}
	value := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	if text == "" {
		value.Tag = "!!null"
	} else if value.ShortTag() == "!!null" || strings.Contains(text, "\n") {
		value.Style = yaml.DoubleQuotedStyle
	}
	return value
}

func nest(key string, value *yaml.Node) *yaml.Node {
	name, rest, deeper := strings.Cut(key, ".")
	if deeper {
		value = nest(rest, value)
	}
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: name}, value}}
}

// edit splices lines, because writing the whole tree back would drop blank
// lines and move comments. It falls back on that where a splice reads wrongly.
func edit(path string, data []byte, key string, value *yaml.Node) ([]byte, error) {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	doc, err := parse(path, data)
	if err != nil {
		return nil, err
	}
	if len(doc.Content) == 0 || doc.Content[0].Tag == "!!null" {
		doc = &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode, Column: 1}}}
	}
	parent := doc.Content[0]
	if parent.Kind != yaml.MappingNode {
		return nil, Decode(path, data, Default())
	}
	lines := slices.Collect(strings.Lines(string(data)))
	from, to := len(lines), len(lines)
	parent, key, at := descend(parent, key)
	entry := nest(key, value)
	if at >= 0 {
		if rest, inside := strings.CutPrefix(key, parent.Content[at].Value+"."); inside {
			value = nest(rest, value)
		}
		value.LineComment = parent.Content[at+1].LineComment
		entry.Content = []*yaml.Node{{Kind: yaml.ScalarNode, Value: parent.Content[at].Value}, value}
		from, to = parent.Content[at].Line-1, entryEnd(lines, parent.Content[at])
		parent.Content[at+1] = value
	} else {
		if n := len(parent.Content); n > 0 {
			from = entryEnd(lines, parent.Content[n-2])
			to = from
		}
		parent.Content = append(parent.Content, entry.Content...)
	}
	var added strings.Builder
	if from > 0 && !strings.HasSuffix(lines[from-1], "\n") {
		added.WriteString("\n")
	}
	for line := range strings.Lines(string(render(entry))) {
		added.WriteString(strings.Repeat(" ", parent.Column-1) + line)
	}
	text := added.String()
	if bytes.Contains(data, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	for _, candidate := range [][]byte{[]byte(strings.Join(slices.Replace(lines, from, to, text), "")), render(doc)} {
		var want, got any
		if doc.Decode(&want) == nil && yaml.Unmarshal(candidate, &got) == nil && reflect.DeepEqual(want, got) {
			return candidate, nil
		}
	}
	return nil, ui.Errorf("cannot change %s without changing more than that key", path).Hint("run: claudecut config edit")
}

// descend finds the deepest mapping on the way to key, what is left of key
// there, and the index of the entry to replace, or -1.
func descend(parent *yaml.Node, key string) (*yaml.Node, string, int) {
	for i := 0; i < len(parent.Content); i += 2 {
		rest, inside := strings.CutPrefix(key, parent.Content[i].Value+".")
		if inside && parent.Content[i+1].Kind == yaml.MappingNode {
			return descend(parent.Content[i+1], rest)
		}
		if inside || key == parent.Content[i].Value {
			return parent, key, i
		}
	}
	return parent, key, -1
}

// entryEnd is the index of the line after the last one that belongs to key.
func entryEnd(lines []string, key *yaml.Node) int {
	end := min(key.Line, len(lines))
	for i := end; i < len(lines); i++ {
		body := strings.TrimLeft(lines[i], " ")
		if strings.TrimSpace(body) == "" || body[0] == '#' {
			continue
		}
		if len(lines[i])-len(body) < key.Column && !strings.HasPrefix(body, "- ") {
			break
		}
		end = i + 1
	}
	return end
}

func render(n *yaml.Node) []byte {
	var out bytes.Buffer
	enc := yaml.NewEncoder(&out)
	enc.SetIndent(2)
	_ = enc.Encode(n)
	return out.Bytes()
}
