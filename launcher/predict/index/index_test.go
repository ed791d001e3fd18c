package index

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"claudecut/launcher/predict/index/indextest"
	"claudecut/launcher/predict/words"
)

func open(t testing.TB, root string) *Index {
	t.Helper()
	x, err := Open(root, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(x.Close)
	return x
}

func (x *Index) holding(word string) (paths []string) {
	for file := range x.With(words.Stem(word)) {
		paths = append(paths, strings.Clone(x.Path(file)))
	}
	slices.Sort(paths)
	return paths
}

// expect also lets the files' times settle, so that the next change must be seen by its stamp.
func expect(t *testing.T, root, word string, want ...string) {
	t.Helper()
	for range 2 {
		if got := open(t, root).holding(word); !slices.Equal(got, want) {
			t.Fatalf("%s is in %q, want %q", word, got, want)
		}
		time.Sleep(30 * time.Millisecond)
	}
}

func TestSkipsIgnoredBinaryAndSecretFiles(t *testing.T) {
	for _, withGit := range []bool{false, true} {
		p := indextest.New(t, ".gitignore", "\ufeff/out/\r\n*.log\r\n!keep.log\r\n", "sub/.gitignore", "local*\n", "big.txt", strings.Repeat("walrus ", MaxFileSize/6),
			"image.png", "walrus\x00", "utf16.txt", "\xff\xfew\x00a\x00l\x00r\x00u\x00s\x00")
		for _, name := range strings.Fields(`out/a.go a.log keep.log sub/local.go sub/out/b.go local.go .env .env.production .env.example
			.env-local .env_prod .envrc.local prod.env.bak tls.key~ id_rsa.old token.json .docker/config.json
			prod.env id_rsa tls.key config/secrets.yml .aws/config credentials.json credentials.go`) {
			p.Write(name, "walrus")
		}
		p.Must(os.Symlink(".env", "link.txt"))
		if withGit {
			p.Commit("start")
		}
		expect(t, p.Root, "walrus", ".env.example", "credentials.go", "keep.log", "local.go", "sub/out/b.go", "utf16.txt")
	}
}

func TestFollowsTheWorkTree(t *testing.T) {
	p := indextest.New(t)
	p.Commit("start", "a.go", "walrus", "b.go", "narwal")
	p.Must(os.MkdirAll("empty/nested", 0o700))
	expect(t, p.Root, "walrus", "a.go")
	if !open(t, p.Root).Fresh() {
		t.Error("an untouched project is not fresh")
	}
	before, _ := os.Stat("b.go")
	p.Write("b.go", "walrus")
	p.Must(os.Chtimes("b.go", before.ModTime(), before.ModTime()))
	expect(t, p.Root, "walrus", "a.go", "b.go")
	p.Write("empty/nested/é b.go", "walrus")
	expect(t, p.Root, "walrus", "a.go", "b.go", "empty/nested/é b.go")
	p.Write(".git/info/exclude", "empty")
	expect(t, p.Root, "walrus", "a.go", "b.go")

	p.Git("checkout", "-q", "-b", "other")
	p.Must(os.Remove("a.go"))
	p.Commit("drop the tusks")
	expect(t, p.Root, "walrus", "b.go")
	if got := slices.Collect(open(t, p.Root).History.With(words.Stem("tusk"))); !slices.Equal(got, []int{0}) {
		t.Errorf("the new commit is at %v", got)
	}
	p.Git("checkout", "-q", "main")
	expect(t, p.Root, "walrus", "a.go")
	if n := open(t, p.Root).History.Len(); n != 1 {
		t.Errorf("main has %d commits", n)
	}

	tree := filepath.Join(filepath.Dir(p.Root), "tree")
	p.Git("worktree", "add", "-q", tree, "other")
	expect(t, tree, "walrus", "b.go")
	if Identity(tree) != Identity(p.Root) {
		t.Error("a work tree does not share its repository's identity")
	}
}

func TestASaveByRenameNeedsNoNewList(t *testing.T) {
	p := indextest.New(t, "src/a.go", "walrus")
	p.Commit("first")
	settle := func() { time.Sleep(50 * time.Millisecond) }
	settle()
	x := open(t, p.Root)
	p.Write("src/a.tmp", "zebra")
	p.Must(os.Rename(filepath.Join(p.Root, "src/a.tmp"), filepath.Join(p.Root, "src/a.go")))
	// Where stamps are whole seconds, nothing this new is trusted.
	if _, listed := x.listed(); !listed && !slices.Contains(x.stamps, unsure) {
		t.Error("the list is made again")
	}
	expect(t, p.Root, "zebra", "src/a.go")
	p.Must(os.Rename(filepath.Join(p.Root, "src/a.go"), filepath.Join(p.Root, "src/b.go")))
	settle()
	expect(t, p.Root, "zebra", "src/b.go")
}

func TestUncommitted(t *testing.T) {
	p := indextest.New(t)
	p.Commit("start", "clean", "a\n", "crlf", "a\n", "edited", "a\n", "staged", "a\n")
	p.Write("clean", "a\n", "crlf", "a\r\n", "edited", "b\n", "staged", "b\n", "new", "b\n")
	p.Git("add", "staged")
	uncommitted := func() (paths []string) {
		x := open(t, p.Root)
		for file := range x.Files {
			if x.Uncommitted(file) {
				paths = append(paths, x.Path(file))
			}
		}
		return paths
	}
	if got := uncommitted(); !slices.Equal(got, []string{"edited", "new", "staged"}) {
		t.Errorf("uncommitted: %q", got)
	}
	if p.Commit("all"); len(uncommitted()) > 0 {
		t.Errorf("after a commit: %q", uncommitted())
	}
}

func TestRunsNothingThatTheRepositoryNamesAndWritesNothing(t *testing.T) {
	p := indextest.New(t)
	p.Commit("start", ".gitattributes", "* filter=x diff=x\n", "a.go", "walrus")
	marker, script := filepath.Join(t.TempDir(), "ran"), filepath.Join(t.TempDir(), "script")
	p.Must(os.WriteFile(script, []byte("#!/bin/sh\ntouch '"+marker+"'\n"), 0o700))
	for _, key := range []string{"core.fsmonitor", "core.pager", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.external", "gpg.program"} {
		p.Git("config", key, script)
	}
	p.Git("config", "log.showSignature", "true")
	p.Write("a.go", "narwal")
	snapshot := func() map[string]time.Time {
		times := map[string]time.Time{}
		p.Must(filepath.Walk(p.Root, func(path string, info fs.FileInfo, err error) error {
			times[path] = info.ModTime()
			return err
		}))
		return times
	}
	before := snapshot()
	expect(t, p.Root, "narwal", "a.go")
	if x, err := At(p.Root, Resolve(p.Root, "HEAD")); err != nil || len(x.holding("walrus")) != 1 {
		t.Errorf("the commit was not indexed: %v", err)
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("a program of the repository's ran")
	}
	if diff := cmp.Diff(before, snapshot()); diff != "" {
		t.Error(diff)
	}
}

func TestAnUpdatedIndexEqualsANewOne(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "8")
	vocabulary := []string{"walrus", "narwal", "beluga", "orca"}
	rapid.Check(t, func(r *rapid.T) {
		// The ballast keeps small changes out of the base.
		p := indextest.New(t, "ballast.txt", ballast())
		want := map[string][]string{}
		for range 12 {
			name := rapid.SampledFrom([]string{"a.go", "b/a.go", "b/c.md", "z.py"}).Draw(r, "file")
			if want[name] = rapid.SliceOfN(rapid.SampledFrom(vocabulary), 0, 3).Draw(r, "words"); len(want[name]) == 0 {
				_ = os.Remove(name)
			} else {
				p.Write(name, strings.Join(want[name], " "))
			}
			if rapid.Bool().Draw(r, "settle") {
				time.Sleep(21 * time.Millisecond)
			}
			x := open(t, p.Root)
			for _, word := range vocabulary {
				files := slices.DeleteFunc(slices.Sorted(maps.Keys(want)), func(name string) bool { return !slices.Contains(want[name], word) })
				if got := x.holding(word); !slices.Equal(got, files) {
					r.Fatalf("%s is in %q, want %q", word, got, files)
				}
			}
		}
	})
}

func ballast() (text string) {
	for i := range 80 {
		text += fmt.Sprint(" word", i)
	}
	return text
}

func TestADamagedOrUnwritableCacheCostsOnlyTime(t *testing.T) {
	p := indextest.New(t)
	p.Commit("start", "a.go", "walrus")
	for _, damage := range []func([]byte) []byte{
		func([]byte) []byte { return nil },
		func(b []byte) []byte { return b[:len(b)/2] },
		func(b []byte) []byte { b[17]++; return b },
		func(b []byte) []byte { return make([]byte, len(b)) },
	} {
		for _, pattern := range []string{"files", "terms-*", "history-*"} {
			open(t, p.Root).Close()
			paths, _ := filepath.Glob(filepath.Join(folder(p.Root), pattern))
			data, err := os.ReadFile(paths[0])
			p.Must(err)
			p.Must(os.Remove(paths[0]))
			p.Must(os.WriteFile(paths[0], damage(data), 0o600))
			if got := open(t, p.Root).holding("walrus"); len(got) != 1 {
				t.Errorf("with %s damaged: %q", pattern, got)
			}
		}
	}
	t.Setenv("XDG_CACHE_HOME", filepath.Join(p.Root, "a.go"))
	var warned error
	if x, err := Open(p.Root, Options{Warn: func(err error) { warned = err }}); err != nil || warned == nil || len(x.holding("walrus")) != 1 {
		t.Errorf("with no cache: error %v, warning %v", err, warned)
	}
}

func TestManyAtOnce(t *testing.T) {
	p := indextest.New(t, "a.go", "walrus")
	var wg sync.WaitGroup
	for i := range 10 {
		wg.Go(func() {
			if x, err := Open(p.Root, Options{Rebuild: i%2 == 0}); err != nil || len(x.holding("walrus")) != 1 {
				t.Errorf("open %d: %v", i, err)
			}
		})
	}
	wg.Wait()
}

func TestRefusesTooMuchText(t *testing.T) {
	p := indextest.New(t)
	for i := range MaxText/MaxFileSize + 1 {
		p.Write(fmt.Sprint(i), "")
		p.Must(os.Truncate(fmt.Sprint(i), MaxFileSize))
	}
	if _, err := Open(p.Root, Options{}); err == nil || !strings.Contains(err.Error(), "more than 2 GiB") {
		t.Errorf("error: %v", err)
	}
}

func TestPartnersAndPacks(t *testing.T) {
	pairs := [][2]string{
		{"b/parse_test.go", "b/parse.go"}, {"tests/test_models.py", "app/models.py"}, {"src/test/x/GsonTest.java", "src/main/x/Gson.java"},
		{"ui/Button.tsx", "ui/Button.module.css"}, {"src/cors/index.test.ts", "src/cors/index.ts"}, {"paper.md", "paper.bib"}, {"ui/case.rs", "ui/case.stderr"},
	}
	p := indextest.New(t, "a/parse.go", "", "go.mod", "", "Cargo.toml", "")
	for _, pair := range pairs {
		p.Write(pair[0], "", pair[1], "")
	}
	x := open(t, p.Root)
	for _, pair := range pairs {
		if got := x.Partners(x.Find(pair[0])); !slices.Equal(got, []int{x.Find(pair[1])}) {
			t.Errorf("%s has partners %v, want %s", pair[0], got, pair[1])
		}
	}
	if want := []string{"Go", "Python", "React", "Markdown research", "Rust", "TypeScript"}; !slices.Equal(x.Packs, want) {
		t.Errorf("packs: %q", x.Packs)
	}
	if !slices.Contains(x.Suggested(words.Stem("dependencies")), x.Find("go.mod")) {
		t.Error("dependencies does not point to go.mod")
	}
}

func FuzzLog(f *testing.F) {
	f.Add("\x00/id\x00me\x00subject\x00\na\x00b\x00\x00/id\x00me\x00\x00")
	f.Fuzz(func(t *testing.T, raw string) {
		for _, c := range parseLog(raw) {
			if slices.Contains(c.Files, "") {
				t.Errorf("an empty path in %q", c.Files)
			}
		}
	})
}

func TestLogKeepsOddCommitsApart(t *testing.T) {
	p := indextest.New(t)
	p.Commit("first", "new\nline", "", "a", "")
	p.Commit("empty")
	p.Commit("/slash", "b", "")
	p.Git("commit", "-q", "--allow-empty", "--allow-empty-message", "-m", "")
	commits, err := Log(p.Root, "HEAD")
	var got []string
	for _, c := range commits {
		got = append(got, fmt.Sprintf("%s%q", c.Subject, c.Files))
	}
	if want := []string{`[]`, `/slash["b"]`, `empty[]`, `first["a" "new\nline"]`}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
