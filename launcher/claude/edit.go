package claude

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// MaxDocument is the largest settings or instructions file that is edited.
const MaxDocument = 16 << 20

// ReadLimited reads a regular file of at most limit bytes.
func ReadLimited(path string, limit int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > limit) {
		return nil, ui.Errorf("%s is not a file of at most %d MiB", path, limit>>20).Hint("move it away")
	}
	return os.ReadFile(path)
}

// ReadEditable reads a file of the user's that we may change. It is nil if there is none.
func ReadEditable(path string) ([]byte, error) {
	data, err := ReadLimited(path, MaxDocument)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// OpenDocument reads a settings file for editing. One that does not exist is empty.
func OpenDocument(path string) (*Document, error) {
	data, err := ReadEditable(path)
	if err != nil {
		return nil, err
	}
	return ParseDocument(path, data)
}

// LockConfig keeps our writers of Claude Code's config apart. The lock's file is
// in the state folder, since the config may be in a dotfiles repository.
func LockConfig() (unlock func(), err error) { return state.Lock(state.Path("claude-config")) }

// Text is a file of Claude Code's as UTF-8, with the way back to its bytes.
type Text struct {
	Body     string
	encoding encoding.Encoding
}

// DecodeText reads the two encodings that Claude Code does.
func DecodeText(data []byte) Text {
	if !bytes.HasPrefix(data, []byte("\xff\xfe")) {
		return Text{string(data), encoding.Nop}
	}
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	body, _ := utf16.NewDecoder().Bytes(data)
	return Text{string(body), utf16}
}

// Bytes is the file again, in the encoding that it came in.
func (t Text) Bytes() []byte {
	data, _ := t.encoding.NewEncoder().Bytes([]byte(t.Body))
	return data
}

// Newline is the line ending that the file uses.
func (t Text) Newline() string {
	if strings.Contains(t.Body, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// Document is a settings file whose top-level keys can change while every other
// byte stays.
type Document struct{ Text }

// member is one key with its value. The spans are [lead, key) for the space
// before it, [key, colon) for its name, and [value, end).
type member struct {
	name                         string
	lead, key, colon, value, end int
}

// ParseDocument accepts what Claude Code does: one JSON object, or nothing.
func ParseDocument(path string, data []byte) (*Document, error) {
	d := &Document{DecodeText(data)}
	body := strings.TrimPrefix(d.Body, "\ufeff")
	if strings.Trim(body, jsonSpace) == "" {
		return d, nil
	}
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal([]byte(body), new(json.RawMessage)), &syntax) {
		line := 1 + strings.Count(body[:max(syntax.Offset-1, 0)], "\n")
		return nil, ui.Errorf("%s:%d: not valid JSON: %v", path, line, syntax).
			Hint("fix that line, since Claude Code ignores the file too; JSON is UTF-8, with straight double quotes, no comments and no comma before a closing bracket")
	}
	if strings.TrimLeft(body, jsonSpace)[0] != '{' {
		return nil, ui.Errorf("%s does not hold a JSON object", path).Hint("put the settings between { and }")
	}
	return d, nil
}

const jsonSpace = " \t\r\n"

func (d *Document) members() []member {
	var all []member
	open := strings.IndexByte(d.Body, '{')
	if open < 0 {
		return nil
	}
	gjson.Parse(d.Body[open:]).ForEach(func(key, value gjson.Result) bool {
		k, v := open+key.Index, open+value.Index
		all = append(all, member{key.Str, len(strings.TrimRight(d.Body[:k], jsonSpace)), k, k + len(key.Raw), v, v + len(value.Raw)})
		return true
	})
	return all
}

// find picks the last of a repeated key, as Claude Code does. It is -1 for none.
func (d *Document) find(key string) ([]member, int) {
	all := d.members()
	at := len(all) - 1
	for at >= 0 && all[at].name != key {
		at--
	}
	return all, at
}

// Get returns the value of a top-level key.
func (d *Document) Get(key string) gjson.Result {
	all, at := d.find(key)
	if at < 0 {
		return gjson.Result{}
	}
	return gjson.Parse(d.Body[all[at].value:all[at].end])
}

// Set gives key a value, laid out like its neighbours. A new key goes last.
func (d *Document) Set(key string, value any) {
	if !strings.Contains(d.Body, "{") {
		d.Body += "{}" + d.Newline()
	}
	all, at := d.find(key)
	lead, colon := d.Newline()+"  ", ": "
	if len(all) > 0 {
		last := all[len(all)-1]
		lead, colon = d.Body[last.lead:last.key], d.Body[last.colon:last.value]
	}
	name, text := layOut(key, ""), layOut(value, lead)
	switch {
	case at >= 0:
		d.Replace(key, text)
	case len(all) > 0:
		end := all[len(all)-1].end
		d.splice(end, end, ","+lead+name+colon+text)
	default:
		inside := strings.IndexByte(d.Body, '{') + 1
		if d.Body[inside] == '}' {
			text += d.Newline()
		}
		d.splice(inside, inside, lead+name+colon+text)
	}
}

// layOut writes value for a place that lead comes before.
func layOut(value any, lead string) string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	indent := lead[strings.LastIndexByte(lead, '\n')+1:]
	if indent != lead {
		enc.SetIndent(indent, indent)
	}
	_ = enc.Encode(value)
	text := strings.TrimSuffix(out.String(), "\n")
	if strings.Contains(lead, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// Replace puts JSON text, as it is, in the place of the value of key.
func (d *Document) Replace(key, raw string) {
	if all, at := d.find(key); at >= 0 {
		d.splice(all[at].value, all[at].end, raw)
	}
}

// Delete takes out key, with the comma and the space that Set would have added.
func (d *Document) Delete(key string) {
	switch all, at := d.find(key); {
	case at > 0:
		d.splice(all[at-1].end, all[at].end, "")
	case at == 0 && len(all) > 1:
		d.splice(all[0].key, all[1].key, "")
	case at == 0:
		d.splice(all[0].lead, all[0].end, "")
	}
}

func (d *Document) splice(from, to int, text string) { d.Body = d.Body[:from] + text + d.Body[to:] }
