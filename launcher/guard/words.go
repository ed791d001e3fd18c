package guard

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// scanned is how much of each end of a prompt is searched. What lies between is a paste.
const scanned = 2000

// mentions reports whether prompt holds one of the words or phrases, whole and
// in any case. One that ends in * may go on: "migrat*" finds "migration".
func mentions(prompt string, words []string) bool {
	if len(prompt) > 2*scanned {
		// The letters on each side of the gap keep a cut word from reading as a whole one.
		prompt = prompt[:scanned] + "x x" + prompt[len(prompt)-scanned:]
	}
	prompt = fold(prompt)
	for _, entry := range words {
		for word := range strings.SplitSeq(entry, ",") {
			if word, open := strings.CutSuffix(fold(word), "*"); word != "" && holds(prompt, word, open) {
				return true
			}
		}
	}
	return false
}

func fold(s string) string { return strings.Join(strings.Fields(strings.ToLower(s)), " ") }

func holds(text, word string, open bool) bool {
	for from := 0; ; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return false
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(word):])
		if !joins(before) && (open || !joins(after)) {
			return true
		}
	}
}

// joins reports whether r makes one word, or one path, with its neighbour.
// Chinese, Japanese and Thai put no space between words.
func joins(r rune) bool {
	return r == '_' || r == '/' || unicode.In(r, unicode.Letter, unicode.Digit) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
