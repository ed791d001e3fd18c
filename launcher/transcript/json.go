package transcript

import (
	"bytes"
	"encoding/json"
	"strconv"
)

const (
	maxDepth = 10_000
	maxCount = 1e12
)

// cursor walks JSON in place. It checks structure and leaps over the inside of
// strings, which is nearly all of a transcript: that is where its speed is from.
// After an error it is at the end of b, where every step fails at once.
type cursor struct {
	b   []byte
	i   int
	bad bool
}

func (c *cursor) fail() { c.i, c.bad = len(c.b), true }

// peek returns the next byte that is not white space, or 0 at the end.
func (c *cursor) peek() byte {
	for ; c.i < len(c.b); c.i++ {
		if ch := c.b[c.i]; ch > ' ' || ch != ' ' && ch != '\t' && ch != '\r' && ch != '\n' {
			return ch
		}
	}
	return 0
}

func (c *cursor) take(ch byte) bool {
	if c.peek() != ch {
		return false
	}
	c.i++
	return true
}

// stringEnd returns the index after the quote that closes a string whose text
// starts at i, or 0.
func stringEnd(b []byte, i int) int {
	for {
		n := bytes.IndexByte(b[i:], '"')
		if n < 0 {
			return 0
		}
		if i += n + 1; b[i-2] != '\\' || !escaped(b, i-1) {
			return i
		}
	}
}

func escaped(b []byte, i int) bool {
	odd := false
	for ; i > 0 && b[i-1] == '\\'; i-- {
		odd = !odd
	}
	return odd
}

// str returns a string's text with its escapes left in. Any other value is nil.
func (c *cursor) str() []byte {
	if c.peek() != '"' {
		c.skip()
		return nil
	}
	start := c.i + 1
	if c.i = stringEnd(c.b, start); c.i == 0 {
		c.fail()
		return nil
	}
	return c.b[start : c.i-1]
}

// first enters an object and returns its first key, or nil when there is none.
// Any other value is passed over.
func (c *cursor) first() []byte {
	if !c.take('{') {
		c.skip()
		return nil
	}
	if c.take('}') {
		return nil
	}
	return c.key()
}

// next returns the key after a value, or nil at the object's end.
func (c *cursor) next() []byte {
	if c.take(',') {
		return c.key()
	}
	if !c.take('}') {
		c.fail()
	}
	return nil
}

func (c *cursor) key() []byte {
	if c.take('"') {
		start := c.i
		if end := stringEnd(c.b, start); end > 0 {
			if c.i = end; c.take(':') {
				return c.b[start : end-1]
			}
		}
	}
	c.fail()
	return nil
}

// items enters an array and reports whether it has an item.
func (c *cursor) items() bool { return c.take('[') && !c.take(']') }

// more reports whether another item follows.
func (c *cursor) more() bool {
	if c.take(',') {
		return true
	}
	if !c.take(']') {
		c.fail()
	}
	return false
}

func (c *cursor) skip() { c.skipAt(0) }

func (c *cursor) skipAt(depth int) {
	switch ch := c.peek(); {
	case ch == '"':
		if c.i = stringEnd(c.b, c.i+1); c.i == 0 {
			c.fail()
		}
	case depth > maxDepth:
		c.fail()
	case ch == '{':
		for key := c.first(); key != nil; key = c.next() {
			c.skipAt(depth + 1)
		}
	case ch == '[':
		for ok := c.items(); ok; ok = c.more() {
			c.skipAt(depth + 1)
		}
	default:
		c.literal()
	}
}

// literal passes over true, false, null or a number.
func (c *cursor) literal() {
	rest, n := c.b[c.i:], 0
	switch {
	case len(rest) >= 4 && (string(rest[:4]) == "null" || string(rest[:4]) == "true"):
		n = 4
	case len(rest) >= 5 && string(rest[:5]) == "false":
		n = 5
	default:
		for n < len(rest) && (rest[n]-'0' <= 9 || rest[n] == '.' || rest[n] == '-' || rest[n] == '+' || rest[n]|' ' == 'e') {
			n++
		}
	}
	if c.i += n; n == 0 {
		c.fail()
	}
}

// raw returns the next value as it is written.
func (c *cursor) raw() []byte {
	c.peek()
	start := c.i
	c.skip()
	return c.b[start:c.i]
}

func (c *cursor) isTrue() bool { return string(c.raw()) == "true" }

// count reads a number of tokens, with null as 0. Anything else that cannot be
// such a number is damage.
func (c *cursor) count() int {
	c.peek()
	b, i, n := c.b, c.i, 0
	for ; i < len(b) && b[i]-'0' <= 9 && n < maxCount/10; i++ {
		n = n*10 + int(b[i]-'0')
	}
	if i > c.i && i < len(b) && (b[i] == ',' || b[i] == '}') {
		c.i = i
		return n
	}
	raw := string(c.raw())
	v, err := strconv.ParseFloat(raw, 64)
	if raw != "null" && (err != nil || v < 0 || v > maxCount) {
		c.fail()
		return 0
	}
	return int(v)
}

// unescape decodes what str returned.
func unescape(raw []byte) string {
	var s string
	if bytes.IndexByte(raw, '\\') < 0 || json.Unmarshal([]byte(`"`+string(raw)+`"`), &s) != nil {
		return string(raw)
	}
	return s
}

// lastObject returns the index at which the object that ends b starts, or -1.
func lastObject(b []byte) int {
	depth, quoted := 0, false
	for i := len(b) - 1; i >= 0; i-- {
		switch ch := b[i]; {
		case ch == '"' && !escaped(b, i):
			quoted = !quoted
		case quoted:
		case ch == '}':
			depth++
		case ch == '{' && depth == 1:
			return i
		case ch == '{':
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return -1
}
