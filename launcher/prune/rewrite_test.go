package prune

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

type object = map[string]any

// talk builds a conversation in both of the forms that the mod sends.
type talk struct {
	messages []object
	rows     []Row
	calls    int
}

func (k *talk) add(role string, row Row, blocks ...object) int {
	row.Role = role
	k.messages, k.rows = append(k.messages, object{"role": role, "content": blocks}), append(k.rows, row)
	return len(k.rows) - 1
}

func text(s string) object { return object{"type": "text", "text": s} }

// call returns the call's id and the row of its result.
func (k *talk) call(tool string, input object, result any, after ...object) (string, int) {
	k.calls++
	id := fmt.Sprint("id", k.calls)
	k.add("assistant", Row{Calls: []string{id}}, object{"type": "tool_use", "id": id, "name": tool, "input": input})
	return id, k.add("user", Row{Results: []string{id}}, append([]object{{"type": "tool_result", "tool_use_id": id, "content": result}}, after...)...)
}

func (k *talk) age() {
	for range recentRequests {
		k.call("Bash", object{"command": "true"}, "")
	}
}

func (k *talk) read() *Conversation {
	raw, _ := json.Marshal(k.messages)
	return Read(gjson.ParseBytes(raw))
}

func (k *talk) prune(t testing.TB) (w *Rewrite, saved []string) {
	c := k.read()
	w, err := c.Rewrite(Decide(c.History, Figures{Context: c.History.Tokens(), Asked: true}), k.rows, func(text string) (string, error) {
		saved = append(saved, text)
		return fmt.Sprint("/copy/", len(saved)), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return w, saved
}

func reminder(s string) string { return reminderOpen + s + "\n" + reminderClose }

var long = strings.Repeat("output\n", 300)

func TestRemindersOnOldResults(t *testing.T) {
	var k talk
	rules, nudge := reminder("Contents of sub/CLAUDE.md: rules"), reminder("The user hasn't heard from you in a while.")
	repeated, _ := k.call("Bash", nil, "[pruned 2 KB] /old"+rules)
	plain, _ := k.call("Bash", nil, long+nudge+rules)
	small, _ := k.call("Bash", nil, "ok"+nudge)
	_, typed := k.call("Bash", nil, long+reminder("The user sent a new message while you were working:\nstop"))
	_, skill := k.call("Bash", nil, long, text("Base directory for this skill"))
	_, image := k.call("Read", nil, []object{text(long), {"type": "image"}})
	instructions, _ := k.call("Bash", object{"command": "cat sub/CLAUDE.md"}, long)
	k.age()
	w, saved := k.prune(t)
	if diff := cmp.Diff(map[string]string{repeated: "[pruned 2 KB] /old", plain: "[pruned 2 KB] /copy/1" + rules, small: "ok"}, w.Results); diff != "" {
		t.Error(diff)
	}
	if !slices.Equal(saved, []string{long + nudge + rules}) || !slices.Equal(w.Whole[:3], []int{typed, skill, image}) || w.Results[instructions] != "" {
		t.Errorf("saved %d copies, and kept rows %v", len(saved), w.Whole)
	}
}

func TestInputs(t *testing.T) {
	var k talk
	edit, _ := k.call("Edit", object{"file_path": "/" + strings.Repeat("d/", 50), "old_string": long, "new_string": long + "!", "n": json.Number("12345678901234567890")}, "")
	shell, _ := k.call("Bash", object{"command": "cat >f <<E\n" + long}, "")
	k.call("Edit", object{"pruned": "[pruned 2 KB] /" + strings.Repeat("d/", 100)}, "")
	k.call("ExitPlanMode", object{"plan": long}, long)
	k.age()
	w, saved := k.prune(t)
	want := map[string]object{
		edit:  {"file_path": "/" + strings.Repeat("d/", 50), "n": json.Number("12345678901234567890"), "pruned": "[pruned 4 KB] /copy/1"},
		shell: {"command": "cat >f <<E…", "pruned": "[pruned 2 KB] /copy/2"},
	}
	if diff := cmp.Diff(want, w.Inputs) + cmp.Diff([]string{"--- new_string\n" + long + "!\n--- old_string\n" + long, "cat >f <<E\n" + long}, saved); diff != "" {
		t.Error(diff)
	}
}

func TestAResultStaysUntilTheModelHasSeenIt(t *testing.T) {
	var k talk
	k.call("Read", nil, strings.Repeat(long, 50))
	k.add("assistant", Row{Text: "No response requested."}, text("No response requested."))
	k.add("user", Row{}, text("go on"))
	if _, saved := k.prune(t); len(saved) > 0 {
		t.Error("an unseen result was pruned")
	}
	k.add("assistant", Row{Text: "Seen."}, text("Seen."))
	if _, saved := k.prune(t); len(saved) != 1 {
		t.Error("a result past the room for recent ones stayed")
	}
}

func TestRepliesThatStayWhole(t *testing.T) {
	var k talk
	thinking := object{"type": "thinking", "thinking": "hm"}
	// One row that holds its thinking too.
	k.add("assistant", Row{Text: "mixed"}, thinking, text("mixed"))
	k.rows = append(k.rows, Row{Role: "assistant"})
	stopped := k.add("assistant", Row{Text: "stopped"}, thinking, text("stopped"))
	k.messages = append(k.messages, object{"role": "user", "content": []object{text("Stop hook feedback")}})
	_, result := k.call("Bash", nil, "")
	k.add("assistant", Row{Text: "last"}, text("last"))
	prompt := k.add("user", Row{}, text("more"))
	k.rows = append(k.rows, Row{Role: "assistant", Text: "API Error: 529"}, Row{Role: "assistant", Text: "Credit balance is too low"})
	k.add("assistant", Row{Text: "onetwo"}, thinking, text("one"), text("two"))
	again := k.add("user", Row{}, text("again"))
	// The same words as before, now with a hook's after them.
	followed := k.add("assistant", Row{Text: "stopped"}, text("stopped"))
	k.add("user", Row{}, text(reminderTag+"SessionStart:resume hook success"), text("go on"))
	if w, _ := k.prune(t); !slices.Equal(w.Whole, []int{stopped, result, prompt, prompt + 1, prompt + 2, again, followed, followed + 1}) {
		t.Errorf("rows %v stay whole", w.Whole)
	}
}

func TestNoRewriteWithoutEveryCopy(t *testing.T) {
	var k talk
	k.call("Bash", nil, long)
	k.age()
	c, full := k.read(), errors.New("no space left")
	w, err := c.Rewrite(Plan{Cuts: c.History.cuts()}, k.rows, func(string) (string, error) { return "", full })
	if w != nil || !errors.Is(err, full) {
		t.Errorf("got %v, %v", w, err)
	}
}

func longTalk(requests int) *talk {
	k := &talk{}
	for range requests {
		k.call("Bash", object{"command": "make"}, long)
	}
	return k
}

// Claude Code reads at most 4 MiB of a process's output.
func TestTheAnswerIsSmallWhateverTheHistory(t *testing.T) {
	w, saved := longTalk(4000).prune(t)
	if answer, _ := json.Marshal(w); len(saved) != 3990 || len(answer) > 1<<18 {
		t.Errorf("%d copies, and an answer of %d bytes", len(saved), len(answer))
	}
}

func FuzzNothingIsLost(f *testing.F) {
	for _, seed := range []string{"", "語", reminder("x"), "<system-reminder>\nx</system-reminder>", reminderOpen + reminderOpen + reminderClose, "[pruned 1 B] /x"} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, head, tail string) {
		if !utf8.ValidString(head) || !utf8.ValidString(tail) {
			t.Skip()
		}
		var k talk
		all := head + strings.Repeat("語", 100) + tail
		id, _ := k.call("Bash", object{"command": all}, all)
		k.age()
		w, saved := k.prune(t)
		if left, changed := w.Results[id]; changed && !slices.ContainsFunc(append(saved[min(len(w.Inputs), 1):], left), func(s string) bool { return strings.Contains(s, all) }) {
			t.Errorf("%q became %q, with the copies %q", all, left, saved)
		}
		if command, cut := w.Inputs[id]["command"].(string); cut && (saved[0] != all || !utf8.ValidString(command)) {
			t.Errorf("the command %q became %q", all, command)
		}
	})
}

func BenchmarkLook(b *testing.B) {
	for _, requests := range []int{100, 2000} {
		raw, _ := json.Marshal(longTalk(requests).messages)
		b.Run(fmt.Sprint(requests), func(b *testing.B) {
			b.SetBytes(int64(len(raw)))
			for b.Loop() {
				c := Read(gjson.ParseBytes(raw))
				Decide(c.History, Figures{Context: c.History.Tokens()})
			}
		})
	}
}
