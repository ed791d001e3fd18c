package words

import (
	"slices"
	"strings"
)

// Role is how a term came to be in a phrase.
type Role uint8

// The roles. A term that has several keeps the last of these.
const (
	Pair  Role = iota // two neighbouring words, joined
	Word              // a word, or a part of an identifier
	Code              // a whole identifier, or a word in backticks
	Label             // a word of a prefix such as "fix(router):", marked as one
)

// Mention is one term of a phrase.
type Mention struct {
	Term Term
	Role Role
	// Text is the word in lower case, before stemming.
	Text string
}

// maxMentions keeps a pasted log from costing more than its start.
const maxMentions = 400

// Phrase is the distinct terms of a task or of a commit's subject.
func (s *Splitter) Phrase(text string) []Mention {
	var all []Mention
	add := func(m Mention) {
		if at := slices.IndexFunc(all, func(o Mention) bool { return o.Term == m.Term }); at >= 0 {
			all[at].Role = max(all[at].Role, m.Role)
		} else if m.Term != 0 {
			all = append(all, m)
		}
	}
	if label, _, ok := strings.Cut(text, ": "); ok && len(label) < 50 && strings.Count(label, " ") < 2 {
		for token := range Tokens([]byte(label)) {
			word := strings.Join(Parts(string(token)), "")
			add(Mention{Hash(word).With(":"), Label, word})
		}
	}
	last := ""
	for i, span := range strings.Split(text, "`") {
		for token := range Tokens([]byte(span)) {
			if len(all) >= maxMentions {
				return all
			} else if isData(string(token)) {
				continue
			}
			parts := Parts(string(token))
			whole := strings.Join(parts, "")
			for _, part := range parts {
				add(Mention{s.stem(part), Word, part})
				if last != "" && s.stem(part) != 0 {
					add(Mention{s.stem(last + part), Pair, last + part})
				}
				last = part
			}
			if len(parts) > 1 || i%2 == 1 {
				add(Mention{s.stem(whole), Code, whole})
			}
		}
	}
	return all
}
