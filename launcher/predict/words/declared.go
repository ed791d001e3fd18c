package words

import "bytes"

// Declared returns the name that a line of code declares, or nil. It reads the
// shapes that languages share, so an unknown language works too.
func Declared(line []byte) []byte {
	if len(line) > 400 {
		return nil
	}
	rest := bytes.TrimLeft(line, " \t")
	top := len(rest) == len(line)
	if after, ok := bytes.CutPrefix(rest, []byte("#define ")); ok {
		name, _ := cutWord(after)
		return name
	}
	for n := 0; ; n++ {
		var word []byte
		if word, rest = cutWord(rest); len(word) == 0 {
			return nil
		}
		switch string(word) {
		case "func", "def", "defp", "defmodule", "fn", "fun", "function", "sub", "class", "struct", "interface", "enum", "trait",
			"type", "module", "object", "record", "protocol", "macro_rules", "message", "service":
			if name, after := afterKeyword(rest); len(name) > 0 && (string(word) != "struct" || !startsWithWord(after)) {
				return name
			} else if string(word) == "func" || string(word) == "function" {
				return nil
			}
		case "const", "let", "var", "val":
			if name, after := cutWord(bytes.TrimLeft(rest, " ")); top && !startsWithWord(after) {
				return name
			}
		case "pub":
			_, rest = cutGroup(rest, '(', ')')
		case "if", "else", "elif", "elsif", "for", "foreach", "while", "switch", "match", "case", "when", "return", "throw", "raise", "new",
			"await", "yield", "catch", "go", "defer", "assert", "with", "import", "from", "use", "in", "not", "and", "or", "the", "a", "to", "is":
			return nil
		}
		if len(rest) > 0 && rest[0] == '(' {
			return signature(word, rest, n > 0, top)
		}
		_, rest = cutGroup(bytes.TrimLeft(rest, " "), '<', '>')
		rest = bytes.TrimLeft(bytes.TrimPrefix(rest, []byte("::")), " \t*&[]?")
	}
}

// signature tells a function's head, which has no keyword in the C family, from a call.
func signature(name, rest []byte, typed, top bool) []byte {
	rest = bytes.TrimSpace(rest)
	closed, _ := cutGroup(rest, '(', ')')
	switch last := rest[len(rest)-1]; {
	case last == '{' && closed, typed && (last == '(' || last == ',' || last == ')' || top && last == ';'):
		return name
	}
	return nil
}

// afterKeyword passes over a receiver, as in "func (s *S) Run" and "def self.run".
func afterKeyword(rest []byte) (name, after []byte) {
	if len(rest) == 0 || rest[0] != ' ' && rest[0] != '*' && rest[0] != '!' {
		return nil, nil
	}
	_, rest = cutGroup(bytes.TrimLeft(rest, " *!"), '(', ')')
	name, after = cutWord(bytes.TrimLeft(rest, " "))
	for len(after) > 0 && after[0] == '.' {
		name, after = cutWord(after[1:])
	}
	return name, after
}

func startsWithWord(rest []byte) bool {
	word, _ := cutWord(bytes.TrimLeft(rest, " *"))
	return len(word) > 0
}

func cutWord(text []byte) (word, rest []byte) {
	i := 0
	for i < len(text) && inWord(text[i]) {
		i++
	}
	return text[:i], text[i:]
}

// cutGroup drops a leading pair of brackets with all that they hold.
func cutGroup(text []byte, open, shut byte) (found bool, rest []byte) {
	depth := 0
	for i, c := range text {
		switch {
		case c == open:
			depth++
		case depth == 0:
			return false, text
		case c == shut:
			if depth--; depth == 0 {
				return true, text[i+1:]
			}
		}
	}
	return false, text
}

// Heading returns the title on a line of Markdown or AsciiDoc, or nil.
func Heading(line []byte) []byte {
	title := bytes.TrimLeft(line, "#=")
	if len(title) == len(line) || len(title) < 2 || len(title) > 200 || title[0] != ' ' {
		return nil
	}
	return bytes.TrimSpace(title)
}
