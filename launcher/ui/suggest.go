package ui

import (
	"fmt"
	"strings"
)

// Closest returns the choice that word is most likely a slip for, or "".
func Closest(word string, choices []string) string {
	best, least := "", 1+min(2, (len(word)+1)/3)
	for _, choice := range choices {
		if d := distance(fold(word), fold(choice)); d < least {
			best, least = choice, d
		}
	}
	return best
}

// Suggest is the hint for a word that is not among the choices.
func Suggest(word string, choices []string) string {
	near := Closest(word, choices)
	for _, choice := range choices {
		if near == "" && len(word) >= 3 && distance(fold(word), fold(choice[:min(len(word), len(choice))])) <= 1 {
			near = choice
		}
	}
	if near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use one of: " + strings.Join(choices, ", ")
}

func fold(s string) string {
	return strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(s))
}

// distance counts the insertions, deletions, changes and swaps from a to b.
func distance(a, b string) int {
	if gap := max(len(a)-len(b), len(b)-len(a)); gap > 3 {
		return gap
	}
	var before, last []int
	for i := 0; i <= len(a); i++ {
		row := make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = last[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(before[j-2], last[j], row[j-1])
			default:
				row[j] = 1 + min(last[j-1], last[j], row[j-1])
			}
		}
		before, last = last, row
	}
	return last[len(b)]
}
