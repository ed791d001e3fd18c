package cost

import (
	"cmp"
	"slices"
)

// cause is a reason for a cost. Each dollar has at most one.
type cause uint8

const (
	noCause cause = iota
	fixedStart
	toolOutput
	conversation
	expired
	modelChange
	compaction
	prune
	otherMiss
	subagents
	causeCount
)

var causeTexts = [causeCount]struct{ id, title, advice string }{
	fixedStart:   {"fixed_start", "the fixed start of every request", "claudecut context shows its parts, and what removes each"},
	toolOutput:   {"old_tool_output", "old tool output, reread", "claudecut prunes it; type /prune after a large read"},
	conversation: {"old_conversation", "old prompts, replies and edits, reread", "start each new task afresh: /wrap, then /clear"},
	expired:      {"expired_cache", "a cache that expired during a pause", "type /wrap before a break, and /clear after it"},
	modelChange:  {"model_change", "a change of model, which empties the cache", "pick the model at the start; /gear changes only effort"},
	compaction:   {"compactions", "compactions", "let claudecut prune, or /wrap and /clear between tasks"},
	prune:        {"prunes", "writing the cache again after prunes", "claudecut audit SESSION shows what each prune saved"},
	otherMiss:    {"other_cache_misses", "other cache misses", "keep tools, MCP servers and thinking as they started"},
	subagents:    {"subagents", "subagents", "give them a cheaper model, or use a preset that has none"},
}

// Cause is what one reason cost.
type Cause struct {
	ID     string  `json:"id"`
	Title  string  `json:"title"`
	USD    float64 `json:"cost_usd"`
	Advice string  `json:"advice"`
	// Estimate is false where the dollars are a sum of whole requests.
	Estimate bool `json:"estimate"`
	// Tools divides the cost of old tool output, dearest first.
	Tools []ToolCost `json:"tools,omitempty"`
}

// ToolCost is what it cost to read one tool's results again.
type ToolCost struct {
	Tool string  `json:"tool"`
	USD  float64 `json:"cost_usd"`
}

// ledger gathers dollars by cause.
type ledger struct {
	dollars [causeCount]float64
	tools   map[string]float64
}

// causes lists those that cost anything, dearest first.
func (l *ledger) causes() []Cause {
	var tools []ToolCost
	for tool, usd := range l.tools {
		tools = append(tools, ToolCost{tool, usd})
	}
	slices.SortFunc(tools, func(a, b ToolCost) int { return cmp.Or(cmp.Compare(b.USD, a.USD), cmp.Compare(a.Tool, b.Tool)) })
	all := []Cause{}
	for kind := fixedStart; kind < causeCount; kind++ {
		text := causeTexts[kind]
		c := Cause{ID: text.id, Title: text.title, USD: l.dollars[kind], Advice: text.advice, Estimate: kind != subagents}
		if kind == toolOutput {
			c.Tools = tools
		}
		if c.USD > slack {
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, func(a, b Cause) int { return cmp.Compare(b.USD, a.USD) })
	return all
}
