package words

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

func TestParts(t *testing.T) {
	for token, want := range map[string]string{
		"parseHTTPServer": "parse http server", "snake_case": "snake case", "serve-static": "serve static", "URLs": "urls", "utf8Decode": "utf8 decode",
		"__init__": "init", "größeÄndern": "größe ändern", "登录超时": "登录 录超 超时", "“quoted”": "quoted",
	} {
		if got := strings.Join(Parts(token), " "); got != want {
			t.Errorf("Parts(%q) = %q, want %q", token, got, want)
		}
	}
}

func TestATaskMeetsTheCodeHoweverWordsAreJoined(t *testing.T) {
	var s Splitter
	for _, code := range []string{"rateLimiter", "RATE_LIMITER", "rate-limiter", "ratelimiter"} {
		if !slices.ContainsFunc(s.Phrase("the rate limiters"), func(m Mention) bool { return m.Term == Whole(code) }) {
			t.Errorf("no term of the task is %s", code)
		}
	}
	if terms := s.Text("the 3f19f937f0cf03d32f7d of"); len(terms) > 0 {
		t.Errorf("stop words and a hash gave %d terms", len(terms))
	}
}

func TestDeclared(t *testing.T) {
	for line, want := range map[string]string{
		"func (s *Server) Close() error {":                    "Close",
		"type Store struct {":                                 "Store",
		"export default async function load(url) {":           "load",
		"export const Button = () => {":                       "Button",
		"  async fetchUser(id: string): Promise<User> {":      "fetchUser",
		"    def self.parse(text)":                            "parse",
		"class Parser(Base):":                                 "Parser",
		"    pub(crate) const fn new() -> Self {":             "new",
		"macro_rules! select {":                               "select",
		"  public static <T> List<T> copyOf(List<T> items) {": "copyOf",
		"static int dictExpand(dict *d, size_t n)":            "dictExpand",
		"struct client *createClient(connection *conn) {":     "createClient",
		"#define MAX_KEYS 10":                                 "MAX_KEYS",
		"    const local = 1":                                 "",
		"  if (ready) {":                                      "",
		"    return compute(a, b)":                            "",
		"  describe('login', () => {":                         "",
		"\tcleanup()":                                         "",
		"// func commentedOut() {":                            "",
		"    } else if (other(x)) {":                          "",
		"\tfunc(key string) bool {":                           "",
		"\tstatic: make(map[string]any),":                     "",
		"void Parser::reset(int n) {":                         "reset",
		"    type = 3":                                        "",
	} {
		if got := string(Declared([]byte(line + "\n"))); got != want {
			t.Errorf("Declared(%q) = %q, want %q", line, got, want)
		}
	}
}

func FuzzLine(f *testing.F) {
	f.Add("func (s *S) run(a, b) {")
	f.Add("fix(ui): `a_b` 登录 \xff")
	f.Add(`import "a/b"`)
	f.Fuzz(func(t *testing.T, line string) {
		found := slices.Collect(Imported([]byte(line)))
		for _, name := range append(found, Declared([]byte(line)), Heading([]byte(line))) {
			if !bytes.Contains([]byte(line), name) {
				t.Errorf("%q is not in the line", name)
			}
		}
		var s Splitter
		seen := map[Term]bool{0: true}
		for _, m := range s.Phrase(line) {
			if seen[m.Term] {
				t.Errorf("%q is empty or comes twice", m.Text)
			}
			seen[m.Term] = true
		}
	})
}
