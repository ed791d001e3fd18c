package checkup

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"claudecut/launcher/config"
	"claudecut/launcher/plugin"
	"claudecut/launcher/predict"
	"claudecut/launcher/state"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// learnADeletedFile moves to a new home and project, whose one task edited a file that is gone.
func learnADeletedFile(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CLAUDECUT_CONFIG", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, "")
	}
	t.Chdir(t.TempDir())
	_, err := predict.StoreOf(state.ProjectRoot(".")).Keep(predict.Task{Time: time.Now(), Edited: []string{"gone.go"}}, predict.Evidence{})
	must(t, err)
}

func mentioned(t *testing.T, interactive bool) bool {
	t.Helper()
	var answer strings.Builder
	must(t, plugin.Dispatch(strings.NewReader(fmt.Sprintf(`{"hook_event_name":"SessionStart","source":"startup","claudecut":{"interactive":%t}}`, interactive)), &answer))
	return strings.Contains(answer.String(), "gone.go")
}

func TestAFindingIsMentionedOnceADay(t *testing.T) {
	fixture, err := os.ReadFile("testdata/format/mentioned-v1.json")
	must(t, err)
	learnADeletedFile(t)
	if mentioned(t, false) || !mentioned(t, true) || mentioned(t, true) {
		t.Error("want one mention, in the first session that somebody watches")
	}
	key := state.Key(state.ProjectRoot("."), "learned-deleted")
	for ago, want := range map[time.Duration]bool{23 * time.Hour: false, 25 * time.Hour: true} {
		record := strings.NewReplacer("0123456789abcdef01234567", key, "2027-01-04T12:00:00Z", time.Now().Add(-ago).Format(time.RFC3339)).Replace(string(fixture))
		must(t, state.Write(state.Path("mentioned.json"), []byte(record)))
		if got := mentioned(t, true); got != want {
			t.Errorf("%v later: mentioned is %t", ago, got)
		}
	}
}

func TestRepairsAreMadeAndLogged(t *testing.T) {
	for name, repair := range map[string]func(*testing.T){
		"asked": func(*testing.T) { checkLearned()[0].Mend() },
		"auto": func(t *testing.T) {
			must(t, config.Set("repair", "auto"))
			if mentioned(t, true) {
				t.Error("what was repaired was mentioned")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			learnADeletedFile(t)
			repair(t)
			log, err := state.Decisions()
			if found := checkLearned()[0]; err != nil || found.Status != OK || len(log) != 1 || log[0].Reason != "learned-deleted" {
				t.Errorf("left %+v, logged %+v, %v", found, log, err)
			}
		})
	}
}
