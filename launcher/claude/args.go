package claude

import (
	"slices"
	"strings"
)

// Arg is one flag with its values, or one positional word.
type Arg struct {
	// Flag is the long name. It is empty for a positional word, and "--" for
	// that word with all that follows it.
	Flag   string
	Values []string
	// Words is the argument as it was typed.
	Words []string
	// Open reports that a positional word next would be read as a value.
	Open bool
}

// Args is a command line as Claude Code reads it.
type Args []Arg

// Scan splits words into arguments. Joined again, their Words are the input.
func (g Grammar) Scan(words []string) Args {
	var args Args
	for len(words) > 0 {
		arg := g.next(words)
		args, words = append(args, arg), words[len(arg.Words):]
	}
	return args
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func (g Grammar) next(words []string) Arg {
	word, arg := words[0], Arg{Words: words[:1]}
	switch {
	case word == "--":
		return Arg{Flag: word, Values: words[1:], Words: words}
	case !isFlag(word):
		arg.Values = words[:1]
		return arg
	case word[1] == '-':
		name, value, attached := strings.Cut(word, "=")
		if arg.Flag = longName(name); attached {
			arg.Values = []string{value}
			return arg
		}
	default:
		// In a bundle such as -pr, the first letter that takes a value takes the rest.
		for i := 1; i < len(word); i++ {
			if arg.Flag = longName("-" + word[i:i+1]); g.Arity(arg.Flag) != None && i+1 < len(word) {
				arg.Values = []string{word[i+1:]}
				return arg
			}
		}
	}
	arity, n := g.Arity(arg.Flag), 1
	if (arity == One || arity == List) && len(words) > 1 {
		n++
	}
	for n < len(words) && !isFlag(words[n]) && (arity == List || arity == Optional && n == 1) {
		n++
	}
	arg.Values, arg.Words, arg.Open = words[1:n], words[:n], arity == List || arity == Optional && n == 1
	return arg
}

// Has reports whether any of the flags is given.
func (args Args) Has(flags ...string) bool {
	return slices.ContainsFunc(args, func(a Arg) bool { return slices.Contains(flags, a.Flag) })
}

// Values returns all the values of a flag, in order.
func (args Args) Values(flag string) []string {
	var values []string
	for _, a := range args {
		if a.Flag == flag {
			values = append(values, a.Values...)
		}
	}
	return values
}

// Last returns the value that wins, or "".
func (args Args) Last(flag string) string {
	if values := args.Values(flag); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Words is the command line again.
func (args Args) Words() []string {
	var words []string
	for _, a := range args {
		words = append(words, a.Words...)
	}
	return words
}

// Subcommand returns the name and index of the subcommand in args, or "". It is
// the first positional word, unless -p makes that a prompt.
func (g Grammar) Subcommand(args Args) (string, int) {
	if slices.ContainsFunc(args, func(a Arg) bool { return a.Words[0] == "-p" || a.Words[0] == "--print" }) {
		return "", 0
	}
	for i, a := range args {
		if (a.Flag == "" || a.Flag == "--") && len(a.Values) > 0 {
			if g.IsSubcommand(a.Values[0]) {
				return a.Values[0], i
			}
			break
		}
	}
	return "", 0
}
