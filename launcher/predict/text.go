package predict

import (
	"slices"
	"strings"

	"claudecut/launcher/predict/index"
	"claudecut/launcher/predict/words"
)

// readText scores the words of the task against those of each file, by BM25F.
func (q *query) readText() {
	var meanWords, meanSymbols, total, said float32
	for i := range q.x.Files {
		meanWords += float32(q.x.Files[i].Words)
		meanSymbols += float32(q.x.Files[i].Symbols)
	}
	meanWords, meanSymbols = (meanWords+1)/float32(q.x.Texts), (meanSymbols+1)/float32(q.x.Texts)
	for i := range q.mentions {
		m := &q.mentions[i]
		for range q.x.With(m.Term) {
			m.files++
		}
		for _, file := range q.x.Suggested(m.Term) {
			q.of[Pack][file] = 1
		}
		if m.Role == words.Word && !m.idle {
			said, q.known = said+1, q.known+truth(m.files > 0)
		}
		w := m.weight * idf(m.files, q.x.Texts)
		total += w * truth(m.files > 0)
		for file, c := range q.x.With(m.Term) {
			f := &q.x.Files[file]
			tf := 10*float32(c.Path()) + 5*float32(c.Name()) + 2*float32(c.Symbol())/(.5+.5*float32(f.Symbols)/meanSymbols) +
				float32(c.Body())/(.2+.8*float32(f.Words)/meanWords)
			q.of[Text][file] += w * tf / (tf + 4)
			q.of[Cover][file] += w
			q.of[Name][file] += truth(!m.idle) * float32(c.Name()) / float32(max(f.NameWords, 1))
			if m.Role == words.Code {
				q.of[Identifier][file] += (1 + float32(min(c.Symbol(), 1))) / 2 / sqrt(float32(m.files))
			}
		}
	}
	q.known /= max(said, 1)
	// Text is relative to the best file, so Strength says whether that one is any good.
	// A long task piles up more of these sums than the short ones that set the weights.
	copy(q.of[Strength], q.of[Text])
	divide(q.of[Strength], max(10, slices.Max(q.of[Text])/2))
	divide(q.of[Identifier], max(1, slices.Max(q.of[Identifier])/2))
	normalise(q.of[Text])
	divide(q.of[Cover], total)
}

// readPaths finds the task's words inside paths, which often run them together.
func (q *query) readPaths() {
	var hits []int
	for _, m := range q.mentions {
		if m.idle {
			continue
		}
		if len(m.Text) >= 4 {
			hits = q.x.PathsWith(hits[:0], m.Text)
		} else {
			hits = hits[:0]
			for file, c := range q.x.With(words.Stem(m.Text)) {
				if c.Path() > 0 {
					hits = append(hits, file)
				}
			}
		}
		for _, file := range hits {
			if m.Role == words.Label {
				q.of[Label][file] += rarity(len(hits), q.x.Texts)
			} else {
				q.of[InPath][file] += .3
			}
		}
	}
	divide(q.of[InPath], max(1, slices.Max(q.of[InPath])/1.5))
}

// readNamed finds the paths that the task gives outright, whole or by their end.
func (q *query) readNamed() {
	for _, word := range PathWords(q.task, 200) {
		word = strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(word, `\`, "/"), q.x.Root+"/"), "./")
		var hits []int
		if file := q.x.Find(word); file >= 0 && (strings.Contains(word, "/") || word != strings.ToLower(word)) {
			hits = []int{file}
		} else if strings.ContainsAny(word, "./") {
			hits = slices.DeleteFunc(q.x.PathsWith(nil, strings.ToLower(word[strings.LastIndexByte(word, '/')+1:])), func(file int) bool {
				path := q.x.Path(file)
				return !endsPath(path, word) && (!endsPath(word, path) || !strings.Contains(path, "/"))
			})
		}
		for _, file := range hits {
			q.of[Named][file] = max(q.of[Named][file], 1/float32(len(hits)))
		}
	}
	for file := range q.x.Files {
		if path := q.x.Path(file); strings.Contains(path, " ") && q.x.Files[file].Kind != index.Skipped && strings.Contains(q.task, path) {
			q.of[Named][file] = 1
		}
	}
}

func endsPath(long, short string) bool {
	rest, ok := strings.CutSuffix(long, short)
	return ok && (rest == "" || rest[len(rest)-1] == '/')
}

// PathWords returns up to limit distinct words of a text, cut where a path would end.
func PathWords(text string, limit int) []string {
	var found []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`“”‘’,;:()<>{}|&=@#?!*", r) }) {
		if word = strings.TrimRight(word, "."); len(found) == limit {
			break
		} else if word != "" && len(word) < 1024 && !slices.Contains(found, word) {
			found = append(found, word)
		}
	}
	return found
}
