package transcript

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

// plainly reads a record's figures with encoding/json. It gives up on a record
// that has a count which is none, or a message in two places.
func plainly(line []byte) (id string, u Usage, ok bool) {
	var top map[string]any
	if json.Unmarshal(line, &top) != nil || top == nil || hasRepeatedKey(line) || top["attachment"] != nil || top["compactMetadata"] != nil {
		return "", u, false
	}
	at := func(v any, keys ...string) any {
		for _, key := range keys {
			object, _ := v.(map[string]any)
			v = object[key]
		}
		return v
	}
	message := top["message"]
	if nested := at(top, "data", "message", "message"); nested != nil && message != nil {
		return "", u, false
	} else if nested != nil {
		message = nested
	}
	usage := at(message, "usage")
	ok = at(usage, "iterations") == nil && at(usage, "server_tool_use") == nil && at(usage, "cache_creation", "web_search_requests") == nil
	count := func(keys ...string) int {
		v := at(usage, keys...)
		n, number := v.(float64)
		ok = ok && (v == nil || number && n >= 0 && n <= maxCount)
		return int(n)
	}
	u = Usage{
		Input: count("input_tokens"), Output: count("output_tokens"), CacheRead: count("cache_read_input_tokens"),
		CacheWrite5m: count("cache_creation", "ephemeral_5m_input_tokens"), CacheWrite1h: count("cache_creation", "ephemeral_1h_input_tokens"),
		Fast: at(usage, "speed") == "fast", US: at(usage, "inference_geo") == "us",
	}
	if written := count("cache_creation_input_tokens"); written > 0 {
		u.CacheWrite1h = min(u.CacheWrite1h, written)
		u.CacheWrite5m = written - u.CacheWrite1h
	}
	id, _ = at(message, "id").(string)
	return id, u, ok
}

func hasRepeatedKey(line []byte) bool {
	var v any
	_ = json.Unmarshal(line, &v)
	once, _ := json.Marshal(v)
	return bytes.Count(once, []byte(":")) != bytes.Count(line, []byte(":"))
}

func FuzzLine(f *testing.F) {
	usage := `{"id":"a\"é","content":[{"type":"tool_result","content":[{"text":"\\"}],"input":{"a":[1,-2.5e3,null]}}],"usage":{"input_tokens":1,"output_tokens":20,` +
		`"cache_read_input_tokens":3,"cache_creation_input_tokens":9,"cache_creation":{"ephemeral_5m_input_tokens":4,"ephemeral_1h_input_tokens":5},"speed":"fast"}}`
	for _, seed := range []string{
		`{"message":` + usage + `}`, `{ "data" : {"message":{"message": ` + usage + `}}, "": [ ] }`, reply("m1", 1, 2)[:40] + reply("m2", 1, 2),
		boundary(`"preTokens":1`), result("c", "x", true), `{"attachment":{"prompt":"p","came":{"usage":{"iterations":[{}]}}}}`,
	} {
		f.Add([]byte(seed))
	}
	// No writer of JSON escapes a plain letter, and the reader does not expect it in a key.
	escapedLetter := regexp.MustCompile(`\\u00[2-7]`)
	f.Fuzz(func(t *testing.T, line []byte) {
		var p parser
		var records []record
		b := newBuilder(true)
		whole := p.line(line, func(r *record) {
			records = append(records, *r)
			b.add(r)
		})
		b.digest(&File{})
		id, want, ok := plainly(line)
		if !ok || escapedLetter.Match(line) || !utf8.Valid(line) {
			return
		}
		if !whole || len(records) != 1 || records[0].usage != want || unescape(records[0].id) != id {
			t.Fatalf("whole %t, records %+v; want %q, %+v", whole, records, id, want)
		}
		if text := strings.TrimSpace(string(line)); len(text) < 500 {
			for cut := 1; cut < len(text); cut++ {
				if p.line([]byte(text[:cut]), func(*record) {}) {
					t.Fatalf("%q passes as whole", text[:cut])
				}
			}
		}
	})
}
