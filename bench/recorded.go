package bench

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claudecut/bench/standin"
	"claudecut/launcher/prune"
	"claudecut/launcher/transcript"
)

// usualDensity is the median bytes a token of the public transcripts.
const usualDensity = 3

// Recording is real sessions as scripts.
type Recording struct {
	Scripts []Script
	// Lifetime is that of most of their cache writes.
	Lifetime time.Duration
	// Unread has an error for each file that could not be read.
	Unread []error
}

// Record turns the main thread of each transcript into a script, leaving out
// those with fewer requests than least. Summaries and prunes in them are
// ignored, since each arm makes its own.
func Record(paths []string, least int) Recording {
	var rec Recording
	var writes transcript.Usage
	type response struct {
		at    int64
		usage transcript.Usage
	}
	seen := map[response]bool{}
	for _, path := range paths {
		c, err := transcript.Read(path)
		if err != nil {
			rec.Unread = append(rec.Unread, err)
			continue
		}
		if len(c.Steps) < max(least, 1) {
			continue
		}
		s := Script{Name: strings.TrimSuffix(filepath.Base(path), ".jsonl"), Density: density(c.Steps), Requests: len(c.Steps)}
		spoken := 0
		for i, from := range c.Steps {
			key := response{from.Time.UnixNano(), from.Usage}
			step := Step{Prompt: spoken + promptSize(from), Text: from.Text, Thinking: thinking(from, s.Density), Copied: seen[key]}
			if seen[key], spoken = true, 0; i > 0 {
				step.Pause = max(0, from.Time.Sub(c.Steps[i-1].Time))
			}
			for _, call := range from.Calls {
				if prune.Lasting(call.Tool) || call.Images > 0 {
					// Such a call stays through a prune, as replies and prompts do.
					step.Text, spoken = step.Text+call.InputSize, spoken+call.ResultSize+call.Images*standin.Image
				} else {
					step.Calls = append(step.Calls, scripted(call))
				}
			}
			s.add(step)
			writes.CacheWrite5m += from.Usage.CacheWrite5m
			writes.CacheWrite1h += from.Usage.CacheWrite1h
		}
		s.end()
		rec.Scripts = append(rec.Scripts, s)
	}
	if rec.Lifetime = standin.ShortLife; writes.CacheWrite1h > writes.CacheWrite5m {
		rec.Lifetime = standin.LongLife
	}
	return rec
}

func scripted(call transcript.Call) Call {
	c := Call{Tool: toolShell, File: call.File, Input: call.InputSize, Result: call.ResultSize}
	switch {
	case call.Failed || call.File == "":
	case call.Tool == toolRead || call.Tool == toolWrite:
		c.Tool = call.Tool
	case call.Edits():
		c.Tool = toolEdit
	}
	return c
}

func promptSize(step transcript.Step) (size int) {
	for _, p := range step.Prompts {
		size += p.Size + p.Images*standin.Image
	}
	return size
}

func written(step transcript.Step) int {
	size := step.Text
	for _, call := range step.Calls {
		size += call.InputSize + standin.Frame
	}
	return size
}

// thinking is the step's own, or else what its output tokens leave unexplained:
// newer models are charged for thinking that they do not show.
func thinking(step transcript.Step, density float64) int {
	if step.Thinking > 0 {
		return step.Thinking
	}
	const leeway = 1.25
	return max(0, int(float64(step.Usage.Output)*density-leeway*float64(written(step))))
}

// density compares large results with how much they made the context grow. It
// takes the median, since the context also grows by what no transcript holds.
func density(steps []transcript.Step) float64 {
	var ratios []float64
	for i, step := range steps[:len(steps)-1] {
		next := steps[i+1]
		size := written(step) + step.Thinking + promptSize(next)
		for _, call := range step.Calls {
			size += call.ResultSize + standin.Frame
		}
		if grown := next.Usage.Context() - step.Usage.Context(); size > 4000 && grown > 0 && next.Compaction == nil {
			ratios = append(ratios, float64(size)/float64(grown))
		}
	}
	if len(ratios) < 3 {
		return usualDensity
	}
	slices.Sort(ratios)
	return min(max(ratios[len(ratios)/2], 2), 5)
}
