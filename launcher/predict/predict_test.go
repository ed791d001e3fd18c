package predict

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"claudecut/launcher/predict/index"
	"claudecut/launcher/predict/index/indextest"
)

func shop(t testing.TB) *indextest.Project {
	p := indextest.New(t)
	p.Commit("start",
		"cart/cart.go", "package cart\n\n// Total adds up the prices.\nfunc Total() {}\n\nfunc applyDiscount() {}\n",
		"cart/cart_test.go", "package cart\n\nfunc TestSum() {}\n",
		"auth/session.go", "package auth\n\nfunc Login() {}\n\nvar timeout = 30\n",
		"mail/send.go", "package mail\n\nfunc Send() {}\n",
		"mail/queue.go", "package mail\n\nfunc Push() {}\n",
		"docs/My Notes.md", "# Notes\n",
		"zh.py", "# 处理订单退款\n",
		"CHANGELOG.md", "login timeout discount login timeout\n",
		"schema.sql", "create table letters\n")
	return p
}

func predictIn(t testing.TB, root, task string) *Prediction {
	t.Helper()
	project, err := Open(root, index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer project.Close()
	return project.Predict(task, 10)
}

func expectFirst(t *testing.T, root, task, path, reason string) {
	t.Helper()
	files := predictIn(t, root, task).Files
	if len(files) == 0 || files[0].Path != path || !strings.Contains(files[0].Reason, reason) {
		t.Errorf("%q: want %s for %q, got %+v", task, path, reason, files)
	}
}

func TestEachSignalFindsItsFile(t *testing.T) {
	p := shop(t)
	for i := range 3 {
		p.Commit("retry bounced letters", "mail/queue.go", fmt.Sprint("package mail // ", i), "schema.sql", fmt.Sprint("-- ", i))
	}
	p.Commit("throttle newsletters", "mail/send.go", "package mail\n")
	expectFirst(t, p.Root, "fix the login timeout", "auth/session.go", "declares login")
	expectFirst(t, p.Root, "discounts are applied twice", "cart/cart.go", "discounts")
	expectFirst(t, p.Root, "修复退款", "zh.py", "退款")
	expectFirst(t, p.Root, "newsletters go out too fast", "mail/send.go", "similar commits")
	expectFirst(t, p.Root, "update the changelog", "CHANGELOG.md", "changelog")
	for _, named := range []string{"send.go", "`mail/send.go:12`", "@mail/send.go,", "./mail/send.go.", p.Root + "/mail/send.go", `mail\send.go`} {
		expectFirst(t, p.Root, "log the login timeout of the session in "+named, "mail/send.go", "named in the task")
	}
	expectFirst(t, p.Root, "describe the login timeout in docs/My Notes.md", "docs/My Notes.md", "named in the task")
	for task, partner := range map[string]string{"applyDiscount": "cart/cart_test.go", "queue": "schema.sql"} {
		if got := Paths(predictIn(t, p.Root, task).Files); !slices.Contains(got[:min(len(got), 3)], partner) {
			t.Errorf("%s does not bring %s: %q", task, partner, got)
		}
	}
	p.Write("mail/send.go", "package mail // half done\n")
	expectFirst(t, p.Root, "finish the mail package", "mail/send.go", "uncommitted")
}

func TestChatterDoesNotMislead(t *testing.T) {
	p := shop(t)
	p.Commit("more", "docs/help.md", "Take a look at the logs, and make sure that the server still works.\n")
	expectFirst(t, p.Root, "hi, take a look at the discount and make sure that everything still works, thanks", "cart/cart.go", "discount")
}

func TestNothingMatches(t *testing.T) {
	p := shop(t)
	for _, task := range []string{"zzzqqq", "the of", "\x00\xff", strings.Repeat("qq ", 1e6)} {
		if files := predictIn(t, p.Root, task).Files; len(files) > 0 {
			t.Errorf("%.20q gave %+v", task, files)
		}
	}
	if files := predictIn(t, p.Root, "draw a purple elephant with pointy ears, adding shadows").Confident(); len(files) > 0 {
		t.Errorf("one stray word made %+v confident", files)
	}
	if files := predictIn(t, indextest.New(t).Root, "anything").Files; len(files) > 0 {
		t.Errorf("an empty folder gave %+v", files)
	}
}

func TestGivesAsManyAsAskedBestFirst(t *testing.T) {
	p := indextest.New(t)
	for i := range 2 * candidates {
		p.Write(fmt.Sprintf("f%d.txt", i), strings.Repeat("walrus ", i+1))
	}
	project, err := Open(p.Root, index.Options{})
	p.Must(err)
	for limit, want := range map[int]int{1: 1, 200: 200, 1 << 62: 2 * candidates} {
		files := project.Predict("walrus", limit).Files
		if len(files) != want || !slices.IsSortedFunc(files, func(a, b File) int { return int(truth(a.Score < b.Score) - truth(a.Score > b.Score)) }) {
			t.Errorf("limit %d gave %d files, or out of order", limit, len(files))
		}
	}
}

func TestClassify(t *testing.T) {
	for task, want := range map[string]Class{
		"fix typo in the README":                                       {"docs", "writing", 1},
		"add tests for the cart":                                       {"test", "general", 2},
		"rename getUser to fetchUser":                                  {"refactor", "general", 2},
		"fix the typo, then wire retries into the uploader":            {"docs", "general", 3},
		"重写整个认证系统并更新 README":                                           {"docs", "writing", 3},
		"bump the eslint dependency":                                   {"chore", "infra", 2},
		"fix the crash when the login password is empty":               {"fix", "security", 3},
		"add a dark theme to the settings page":                        {"feature", "frontend", 3},
		"why is the SQL query slow?":                                   {"question", "data", 3},
		"fix the deadlock in the scheduler and update the docs":        {"fix", "writing", 4},
		"rewrite the whole storage architecture across every database": {"refactor", "data", 5},
		"修复退款": {"other", "general", 3},
	} {
		if got := Classify(task); got != want {
			t.Errorf("%q is %v, want %v", task, got, want)
		}
	}
}

func TestFollowUps(t *testing.T) {
	for _, prompt := range []string{"yes", "y", "2", "Yes, please.", "ok go ahead", "sounds good, do it", "continue", "thanks!", "try again", "commit and push", "fix it", "ja"} {
		if !IsFollowUp(prompt) {
			t.Errorf("%q is not a follow-up", prompt)
		}
	}
	for _, prompt := range []string{"fix login", "yes, and raise the cart's discount limit", "修复订单退款"} {
		if IsFollowUp(prompt) {
			t.Errorf("%q is a follow-up", prompt)
		}
	}
	if !IsComplaint("No, that didn’t work: it throws") || IsComplaint("fix the wrong total") || IsComplaint("wrong total in the cart when it is empty") {
		t.Error("a complaint was misjudged")
	}
}

func TestOutlineKeepsToItsBudgetAndToTheTask(t *testing.T) {
	var code strings.Builder
	for i := range 300 {
		fmt.Fprintf(&code, "func helper%d() {}\r\n", i)
	}
	p := indextest.New(t, "a.go", code.String()+"func applyDiscount() {}\r\nconst key = \"hunter2\"\r\n", "@b.md", "# Ask @someone \x1b[31m\n# password=hunter2\n```sh\n# secret\n```\n", ".env", "func secret() {}")
	p.Must(os.Symlink(".env", "link.go"))
	for budget := range 200 {
		out := Outline(p.Root, ".", "discount key", []string{"a.go", "@b.md", ".env", "link.go", "../outside"}, budget)
		if Tokens(out) > budget || budget > 40 && !strings.Contains(out, " applyDiscount:301 key:302 …") {
			t.Fatalf("budget %d: %s", budget, out)
		}
		for _, unwanted := range []string{"hunter2", "secret", " @", "\n@", "\x1b"} {
			if strings.Contains(out, unwanted) {
				t.Fatalf("%q is in: %s", unwanted, out)
			}
		}
	}
}

func TestAHintStaysSmall(t *testing.T) {
	p := indextest.New(t)
	for i := range 6 {
		p.Write(fmt.Sprintf("%s/walrus%d/walrus.go", strings.Repeat("long", 25), i), "walrus")
	}
	hint := predictIn(t, p.Root, "fix walrus").Hint(p.Root, ".", func(path string) bool { return strings.Contains(path, "walrus0") })
	text := hint.Lead
	for _, f := range hint.Files {
		text += f.Shown + ", "
	}
	if len(hint.Files) == 0 || Tokens(text) > HintTokens || strings.Contains(text, "walrus0") {
		t.Errorf("%d tokens: %s", Tokens(text), text)
	}
}

func BenchmarkQuery(b *testing.B) {
	p := indextest.New(b)
	for i := range 5000 {
		p.Write(fmt.Sprintf("pkg%d/file%d.go", i%300, i), strings.Repeat(fmt.Sprintf("func handle%d(request%d) { retry(timeout%d) }\n", i, i%97, i%13), 100))
	}
	p.Commit("start")
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			x, err := index.Open(p.Root, index.Options{Rebuild: true})
			p.Must(err)
			x.Close()
		}
	})
	b.Run("warm", func(b *testing.B) {
		for b.Loop() {
			predictIn(b, p.Root, "retry request7 after timeout3")
		}
	})
}

func TestASmallWordDoesNotMakeHardWorkSmall(t *testing.T) {
	for task, least := range map[string]int{
		"spelling checker crashes on empty input": 3, "rename fails when the target exists": 3, "add document upload": 3,
		"implement typo tolerance in search": 3, "the tests hang on Windows": 3, "add a spelling checker": 2,
	} {
		if c := Classify(task); c.Complexity < least {
			t.Errorf("%q is %s", task, c)
		}
	}
}
