package predict

import (
	"slices"
	"strings"

	"claudecut/launcher/predict/words"
)

// IsFollowUp reports whether a prompt only steers the task before it, as "yes"
// and "ok, try again" do.
func IsFollowUp(prompt string) bool {
	filler := words.Set(`yes yeah yep yup sure ok okay nope go ahead on continue proceed carry keep going thanks thank good great nice perfect fine
		sounds looks lgtm right correct wrong try again now also just too both all one first second last option same way instead still stop wait
		undo revert commit push fix work works working didn broken fails failing let lets make change changes rest next done run them ll re ve`)
	said := 0
	for token := range words.Tokens([]byte(prompt[:min(len(prompt), 2000)])) {
		for _, part := range words.Parts(string(token)) {
			if !filler[part] && words.Stem(part) != 0 {
				said++
			}
		}
	}
	first := strings.ToLower(strings.TrimSpace(prompt))
	return said == 0 || said == 1 && !strings.HasPrefix(first, "fix ")
}

// IsComplaint reports whether a prompt starts by saying that the last result was wrong.
func IsComplaint(prompt string) bool {
	start := strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(clip(strings.TrimSpace(prompt), 60))) + "."
	for _, lead := range []string{"no, ", "no. ", "nope, ", "that is ", "thats ", "that ", "this is ", "it is ", "its ", "it ", "tests ", "the tests "} {
		start = strings.TrimPrefix(start, lead)
	}
	return slices.ContainsFunc([]string{
		"wrong.", "wrong,", "wrong:", "wrong!", "not right", "not what i", "didnt work", "did not work", "doesnt work", "does not work",
		"still fail", "still broken", "still wrong", "still doesnt", "still not", "you broke", "broke ", "undo that", "revert that",
	}, func(phrase string) bool { return strings.HasPrefix(start, phrase) })
}
