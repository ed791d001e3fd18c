package claude

import (
	"slices"
	"strings"
	"testing"
)

func TestScan(t *testing.T) {
	for line, want := range map[string]string{
		"--tools a b -p hi":         "--tools:a,b --print: :hi",
		"--tools=a b":               "--tools:a :b",
		"--model --tools x":         "--model:--tools :x",
		"-r -c":                     "--resume: --continue:",
		"-pr id hi":                 "--resume:id :hi",
		"-nname hi":                 "--name:name :hi",
		"--allowed-tools a -- -p b": "--allowedTools:a --:-p,b",
		"--unheard-of x -":          "--unheard-of: :x :-",
	} {
		var got []string
		for _, arg := range (Grammar{}).Scan(strings.Fields(line)) {
			got = append(got, arg.Flag+":"+strings.Join(arg.Values, ","))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s reads as %q, want %s", line, got, want)
		}
	}
}

func FuzzScanKeepsEveryWord(f *testing.F) {
	f.Add("--tools\x00a\x00\x00-pr\x00--\x00-é")
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, "\x00")
		if got := ReadHelp("\nOptions:\n" + line).Scan(words).Words(); !slices.Equal(got, words) {
			t.Errorf("%q came back as %q", words, got)
		}
	})
}

func TestHookSees(t *testing.T) {
	for matcher, want := range map[string]bool{
		"": true, "*": true, "Bash": true, "Edit|Bash": true, "Edit, Bash": true, "^B.*": true, "(?!Read).*": true,
		"Edit|Write": false, "mcp__.*": false,
	} {
		if got := (Hook{Matcher: matcher}).Sees("Bash"); got != want {
			t.Errorf("%q sees Bash: %v", matcher, got)
		}
	}
}
