package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// Output is a tool's result.
type Output struct {
	// Step is the index of the request that asked for it.
	Step int
	// Subject is the start of the call's file or command.
	Tool, Subject string
	Size, Images  int
}

const longestSubject = 300

// Largest returns the n largest results, largest first, of the steps in a
// session's file that wanted accepts. Unlike Read, it holds none of the text.
func Largest(path string, n int, wanted func(step int) bool) ([]Output, error) {
	c, err := read(path, subjects)
	if err != nil {
		return nil, err
	}
	var largest []Output
	for i := range c.Steps {
		for _, call := range c.Steps[i].Calls {
			if call.Answered && wanted(i) {
				largest = append(largest, Output{i, call.Tool, cmp.Or(call.File, call.Command), call.ResultSize, call.Images})
				slices.SortStableFunc(largest, func(a, b Output) int { return cmp.Compare(b.Size, a.Size) })
				largest = largest[:min(n, len(largest))]
			}
		}
	}
	return largest, nil
}

// shorten lets go of the call's input, which File and Command point into.
func (c *Call) shorten() {
	start := func(s string) string { return strings.Clone(s[:min(len(s), longestSubject)]) }
	c.Input, c.File, c.Command = "", start(c.File), start(c.Command)
}
