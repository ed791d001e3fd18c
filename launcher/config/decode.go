package config

import (
	"bytes"
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"claudecut/launcher/ui"
)

// MaxFile is the largest YAML file that is read.
const MaxFile = 1 << 20

// ReadFile reads a file that a user wrote, refusing one past MaxFile.
func ReadFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, ui.Errorf("%w", err).Hint("check the path and its permissions")
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, MaxFile+1))
	if len(data) > MaxFile {
		return nil, ui.Errorf("%s is larger than 1 MiB", path).Hint("check that this is the right file")
	}
	return data, err
}

// Decode lays the YAML in data over the struct that v points to. An unknown
// key or a wrong value is an error that names the file, the line and the fix.
func Decode(file string, data []byte, v any) error {
	return (&decoder{file: file}).document(data, v)
}

// DecodeNode is Decode for a part that was kept as a yaml.Node.
func DecodeNode(file string, n *yaml.Node, v any) error {
	return (&decoder{file: file}).value(n, field{value: reflect.ValueOf(v).Elem()})
}

type decoder struct {
	file    string
	origins map[string]string
}

func (d *decoder) document(data []byte, v any) error {
	doc, err := parse(d.file, data)
	if err != nil || len(doc.Content) == 0 {
		return err
	}
	return d.value(doc.Content[0], field{value: reflect.ValueOf(v).Elem()})
}

func parse(file string, data []byte) (*yaml.Node, error) {
	var doc yaml.Node
	dec := yaml.NewDecoder(bytes.NewReader(data))
	err := dec.Decode(&doc)
	for err == nil {
		var more yaml.Node
		if err = dec.Decode(&more); err == nil && more.Content[0].Tag != "!!null" {
			return nil, ui.Errorf("%s:%d: a second YAML document starts here", file, more.Line).Hint("remove the --- line")
		}
	}
	if errors.Is(err, io.EOF) {
		return &doc, nil
	}
	cause := strings.TrimPrefix(err.Error(), "yaml:")
	if strings.Contains(cause, "UTF-") || strings.Contains(cause, "control characters") {
		return nil, ui.Errorf("%s:%s", file, cause).Hint("save the file as UTF-8 text")
	}
	cause, numbered := strings.CutPrefix(cause, " line ")
	if !numbered {
		cause = "1:" + cause
	}
	return nil, ui.Errorf("%s:%s", file, cause).Hint("%s", syntaxHint(data))
}

// syntaxHint names the slips that cannot be seen in an editor, or that come from pasting.
func syntaxHint(data []byte) string {
	number, question := 0, regexp.MustCompile(`[:-] +[\[{][^"'#]*\?`)
	for line := range bytes.Lines(data) {
		number++
		switch {
		case bytes.HasPrefix(line, []byte("```")):
			return fmt.Sprintf("remove the Markdown fence on line %d", number)
		case bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")):
			return fmt.Sprintf("line %d is indented with a tab: use spaces", number)
		case bytes.Contains(line, []byte(":\u00a0")) || bytes.HasPrefix(line, []byte("\u00a0")):
			return fmt.Sprintf("line %d has a no-break space: type a plain one", number)
		case question.Match(line):
			return fmt.Sprintf("line %d has a ? inside brackets: put that text in quotes", number)
		}
	}
	return "write each line as key: value, close every bracket, and quote text that holds a colon"
}

func (d *decoder) at(n *yaml.Node) string {
	if n.Line == 0 {
		return d.file
	}
	return fmt.Sprintf("%s:%d", d.file, n.Line)
}

func (d *decoder) value(n *yaml.Node, f field) error {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if n.Tag == "!!null" {
		return nil
	}
	if d.origins != nil {
		d.origins[f.key] = d.at(n)
	}
	switch target := f.value.Addr().Interface().(type) {
	case *yaml.Node:
		*target = *n
		return nil
	case encoding.TextUnmarshaler:
		return d.scalar(n, f)
	}
	switch f.value.Kind() {
	case reflect.Struct, reflect.Map:
		return d.mapping(n, f)
	case reflect.Slice:
		return d.list(n, f)
	case reflect.Pointer:
		f.value.Set(reflect.New(f.value.Type().Elem()))
		return d.value(n, field{f.key, f.tag, f.value.Elem()})
	default:
		return d.scalar(n, f)
	}
}

// mapping goes on past an error, so that one slip does not cost the other keys.
func (d *decoder) mapping(n *yaml.Node, f field) (first error) {
	if n.Kind != yaml.MappingNode {
		return ui.Errorf("%s: %s must hold keys with values", d.at(n), cmp.Or(f.key, "the file")).
			Hint("write each as key: value, with a space after the colon")
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0]
		if line, twice := seen[key.Value]; twice {
			first = cmp.Or[error](first, ui.Errorf("%s: %q is already set on line %d", d.at(key), key.Value, line).Hint("keep one of the two"))
			continue
		}
		seen[key.Value] = key.Line
		first = cmp.Or(first, d.entry(key, pair[1], f))
	}
	return first
}

func (d *decoder) entry(key, value *yaml.Node, f field) error {
	if f.value.Kind() == reflect.Map {
		if f.value.IsNil() {
			f.value.Set(reflect.MakeMap(f.value.Type()))
		}
		name, item := reflect.ValueOf(key.Value), reflect.New(f.value.Type().Elem()).Elem()
		if old := f.value.MapIndex(name); old.IsValid() {
			item.Set(old)
		}
		err := d.value(value, field{key: join(f.key, key.Value), value: item})
		f.value.SetMapIndex(name, item)
		return err
	}
	name := join(f.key, key.Value)
	// Looking among the leaves too accepts "notes.vault: x", as the docs name it.
	known := fields(f.value, f.key)
	if !slices.ContainsFunc(known, func(k field) bool { return k.key == name }) {
		known = append(known, leaves(f.value, f.key)...)
	}
	if i := slices.IndexFunc(known, func(k field) bool { return k.key == name }); i >= 0 {
		return d.value(value, known[i])
	}
	return ui.Errorf("%s: unknown key %q", d.at(key), name).Hint("%s", suggestKey(name, known))
}

func (d *decoder) list(n *yaml.Node, f field) (first error) {
	items := n.Content
	if n.Kind != yaml.SequenceNode {
		items = []*yaml.Node{n}
	}
	f.value.Set(reflect.MakeSlice(f.value.Type(), len(items), len(items)))
	for i, item := range items {
		first = cmp.Or(first, (&decoder{file: d.file}).value(item, field{f.key, f.tag, f.value.Index(i)}))
	}
	return first
}

func (d *decoder) scalar(n *yaml.Node, f field) error {
	if n.Kind != yaml.ScalarNode {
		return ui.Errorf("%s: %s takes one value", d.at(n), f.key).Hint("put it on the same line, in quotes if it holds a colon or a bracket")
	}
	text := n.Value
	if enum := f.tag.Get("enum"); enum != "" {
		choices := strings.Split(enum, ",")
		if text = strings.ToLower(strings.TrimSpace(text)); text == "false" {
			text = "off"
		}
		if !slices.Contains(choices, text) {
			return ui.Errorf("%s: %s cannot be %q", d.at(n), f.key, n.Value).Hint("%s", ui.Suggest(text, choices))
		}
	}
	var err error
	if u, ok := f.value.Addr().Interface().(encoding.TextUnmarshaler); ok {
		err = u.UnmarshalText([]byte(text))
	} else if f.value.Kind() == reflect.String {
		f.value.SetString(text)
	} else if (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).Decode(f.value.Addr().Interface()) != nil || strings.HasPrefix(text, "-") {
		err = errors.New("write a plain number, not below zero")
	}
	if err != nil {
		return ui.Errorf("%s: %s cannot be %q", d.at(n), f.key, n.Value).Hint("%v", err)
	}
	return nil
}
