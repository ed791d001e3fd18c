package ui

import "strings"

// Quote writes words as a command line that a POSIX shell reads back unchanged.
func Quote(words ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@"
	quoted := make([]string, len(words))
	for i, word := range words {
		// A leading "=" expands in zsh, and a first word with "=" is an assignment.
		if at := strings.IndexByte(word, '='); word == "" || strings.Trim(word, plain) != "" || at == 0 || i == 0 && at > 0 {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}
