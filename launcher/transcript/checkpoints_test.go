package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCopyCheckpoints(t *testing.T) {
	snapshot := func(id string) string {
		return `{"type":"file-history-snapshot","messageId":"` + id + `","snapshot":{"messageId":"` + id + `"}}` + "\n"
	}
	delta := func(id string) string {
		return `{"type":"file-history-delta","messageId":"reply","snapshotMessageId":"` + id + `"}` + "\n"
	}
	prune := func(id string) string {
		return `{"subtype":"compact_boundary"}` + "\n" + `{"uuid":"` + id + `","copyOf":"first"}` + "\n"
	}
	path := filepath.Join(t.TempDir(), "s.jsonl")
	want := ""
	for _, c := range []struct{ written, added string }{
		{snapshot("first") + delta("first"), ""},
		{prune("second") + prune("third") + `{"cut short`, "\n" + snapshot("third") + delta("third")},
		{"", ""},
		{delta("third") + prune("fourth"), snapshot("fourth") + strings.Repeat(delta("fourth"), 2)},
	} {
		if err := os.WriteFile(path, []byte(want+c.written), 0o600); err != nil {
			t.Fatal(err)
		}
		want += c.written + c.added
		err := CopyCheckpoints(path)
		if got, _ := os.ReadFile(path); err != nil || string(got) != want {
			t.Fatalf("%v; got\n%swant\n%s", err, got, want)
		}
	}
}
