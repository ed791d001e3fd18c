// Package words turns code and prose of any language into search terms, and
// finds the names that a file declares.
package words

import (
	"bytes"
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Term is the hash of a stemmed word. An index of terms holds none of the text.
type Term uint32

// Hash makes a term of text as it stands.
func Hash(text string) Term { return Term(2166136261).With(text) }

// With derives another term from t, for the same word in another role.
func (t Term) With(text string) Term {
	for i := range len(text) {
		t = (t ^ Term(text[i])) * 16777619
	}
	return t
}

// maxWord is past any name that someone would type. Longer runs are data.
const maxWord = 64

func inWord(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c >= utf8.RuneSelf
}

// Tokens yields the words and identifiers of text. A hyphen inside one joins it.
func Tokens(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && (inWord(text[i]) || text[i] == '-' && i > start && i+1 < len(text) && inWord(text[i+1])) {
				i++
			}
			if i-start > 1 && !yield(text[start:i]) {
				return
			}
		}
	}
}

// Parts splits camelCase, snake_case and kebab-case, in lower case. A script
// written without spaces gives each pair of neighbouring characters.
func Parts(token string) []string {
	var parts []string
	start, last := -1, rune(0)
	cut := func(end int) {
		if start >= 0 && end-start <= maxWord {
			parts = append(parts, strings.ToLower(token[start:end]))
		}
		start = -1
	}
	for i, r := range token {
		switch {
		case unspaced(r):
			cut(i)
			if unspaced(last) {
				parts = append(parts, string([]rune{last, r}))
			}
		case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
			cut(i)
		default:
			if unicode.IsUpper(r) && (!unicode.IsUpper(last) || startsWord(token[i+utf8.RuneLen(r):])) {
				cut(i)
			}
			if start < 0 {
				start = i
			}
		}
		last = r
	}
	cut(len(token))
	return parts
}

// startsWord tells the S of HTTPServer from the L of URLs.
func startsWord(rest string) bool {
	return len(rest) > 1 && rest[0]-'a' < 26 && rest[1]-'a' < 26
}

func unspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

var stopWords = sync.OnceValue(func() map[string]bool {
	return Set(`a an and are as at be been but by can could did do does for from had has have he her his how i if in into
		is it its me my no not of on or our please she should so than that the their them then there these they this those
		to us was we were what when where which while who why will with would you your don doesn isn`)
})

// Set is the words of text, for looking up.
func Set(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}

// Stem is the term of a lower-case word. It is zero for a word that says nothing.
func Stem(word string) Term {
	if len(word) < 2 || len(word) > maxWord || stopWords()[word] {
		return 0
	}
	if len(word) > 3 && word[len(word)-1]-'a' < 26 {
		env := snowballstem.NewEnv(word)
		english.Stem(env)
		word = env.Current()
	}
	return Hash(word)
}

// Splitter remembers the stems that it has made. The zero value is ready.
type Splitter struct{ stems map[string]Term }

func (s *Splitter) stem(word string) Term {
	term, known := s.stems[word]
	if !known {
		if s.stems == nil || len(s.stems) > 1<<18 {
			s.stems = map[string]Term{}
		}
		term = Stem(word)
		s.stems[word] = term
	}
	return term
}

// Terms appends the terms of one token: its parts, then their joined form.
func (s *Splitter) Terms(terms []Term, token string) []Term {
	if isData(token) {
		return terms
	}
	parts := Parts(token)
	if len(parts) > 1 {
		parts = append(parts, strings.Join(parts, ""))
	}
	for _, part := range parts {
		if term := s.stem(part); term != 0 {
			terms = append(terms, term)
		}
	}
	return terms
}

// Text is the terms of a short text, in order.
func (s *Splitter) Text(text string) []Term {
	var terms []Term
	for token := range Tokens([]byte(text)) {
		terms = s.Terms(terms, string(token))
	}
	return terms
}

// isData spots hashes and encoded bytes, which would only swell an index.
func isData(token string) bool {
	digits := 0
	for i := range len(token) {
		if token[i] >= utf8.RuneSelf {
			return false
		} else if token[i]-'0' < 10 {
			digits++
		}
	}
	return digits > 6 || len(token) > 2*maxWord || digits > 2 && len(token) > 24 && !strings.ContainsAny(token, "_-")
}

// Whole is the one term of a name, however its words are joined.
func Whole(name string) Term { return Stem(strings.Join(Parts(name), "")) }

// Imported yields the words of a line that imports something, in most languages.
func Imported(line []byte) iter.Seq[[]byte] {
	line = bytes.TrimLeft(line, " \t}#")
	first, rest := cutWord(line)
	switch string(first) {
	case "import", "from", "use", "using", "require", "require_relative", "include", "mod":
		return Tokens(rest)
	case "":
		if len(line) > 2 && line[0] == '"' && bytes.HasSuffix(bytes.TrimSpace(line), []byte(`"`)) && bytes.IndexByte(line, ' ') < 0 {
			return Tokens(line[bytes.LastIndexByte(line, '/')+1:])
		}
	}
	return Tokens(nil)
}
