package claude

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func TestSetKeepsTheLayout(t *testing.T) {
	for _, c := range []struct{ name, before, after string }{
		{"no file", "", "{\n  \"k\": {\n    \"a\": \"<b>\"\n  }\n}\n"},
		{"empty object", "{}", "{\n  \"k\": {\n    \"a\": \"<b>\"\n  }\n}"},
		{"one line", `{"x":1}`, `{"x":1,"k":{"a":"<b>"}}`},
		{"tabs and CRLF", "{\r\n\t\"x\" : 1.50\r\n}", "{\r\n\t\"x\" : 1.50,\r\n\t\"k\" : {\r\n\t\t\"a\": \"<b>\"\r\n\t}\r\n}"},
		{"BOM", "\ufeff {\"x\":\"\\u00e9\"}\n\n", "\ufeff {\"x\":\"\\u00e9\",\"k\":{\"a\":\"<b>\"}}\n\n"},
		{"nested namesake", `{"x":{"k":1}}`, `{"x":{"k":1},"k":{"a":"<b>"}}`},
		{"repeated key", `{"k":1,"\u006b":2 }`, `{"k":1,"\u006b":{"a":"<b>"} }`},
		{"UTF-16", utf16(`{"x":1}`), utf16(`{"x":1,"k":{"a":"<b>"}}`)},
	} {
		d, err := ParseDocument("f", []byte(c.before))
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		d.Set("k", map[string]string{"a": "<b>"})
		if got := string(d.Bytes()); got != c.after {
			t.Errorf("%s: got %q, want %q", c.name, got, c.after)
		}
	}
}

func utf16(ascii string) string {
	return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}

func TestBrokenDocumentIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"model\":\"sonnet\",}": "f:2: not valid JSON",
		"// mine\n{}":               "f:1: not valid JSON",
		"{}\n{}":                    "f:2: not valid JSON",
		"[{}]":                      "f does not hold a JSON object",
	} {
		if _, err := ParseDocument("f", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// FuzzDocument holds the edits to encoding/json, and Delete to being Set's inverse.
func FuzzDocument(f *testing.F) {
	for _, seed := range []string{``, `{ }`, `{"k":1}`, "{\n \"k\": [], \"b\" :null\n}", `{"a":"}\"","b":{"k":2e3}}`, `{"a":1 , "k":true ,"c":-0}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := ParseDocument("f", []byte(text))
		if err != nil {
			return
		}
		values := func() map[string]json.RawMessage {
			m, body := map[string]json.RawMessage{}, strings.Trim(d.Body, "\ufeff"+jsonSpace)
			if err := json.Unmarshal([]byte(body), &m); err != nil && body != "" {
				t.Fatalf("%q became %q: %v", text, d.Body, err)
			}
			return m
		}
		before, want := d.Body, values()
		reversible := len(want) > 0 && want["k"] == nil
		want["k"] = json.RawMessage(`"v"`)
		if d.Set("k", "v"); !reflect.DeepEqual(values(), want) || d.Get("k").Str != "v" {
			t.Fatalf("Set made %q of %q", d.Body, text)
		}
		for d.Get("k").Exists() {
			d.Delete("k")
		}
		if delete(want, "k"); !reflect.DeepEqual(values(), want) || reversible && d.Body != before {
			t.Fatalf("Delete made %q of %q", d.Body, text)
		}
	})
}
