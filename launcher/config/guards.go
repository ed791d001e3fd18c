package config

import (
	"reflect"
	"strings"
)

// Guards holds the settings for ceilings, handoffs, gears and profiles.
type Guards struct {
	Profile  string `yaml:"profile" default:"dev" help:"dev, or creative for writing"`
	Rules    `yaml:",inline"`
	Profiles map[string]Rules `yaml:"profiles" help:"for each profile, guard settings that hold in it alone"`
	Handoff  Handoff          `yaml:"handoff"`
	Notes    Notes            `yaml:"notes"`
}

// Rules are the settings that a profile can override.
type Rules struct {
	Gears string `yaml:"gears,omitempty" default:"off" enum:"off,auto" help:"auto picks low effort for mechanical edits and max for hard faults"`
	Guard Guard  `yaml:"guard,omitempty"`
}

// Guard holds the settings under the key guard.
type Guard struct {
	Mode      string   `yaml:"mode,omitempty" env:"GUARD" default:"advise" enum:"advise,enforce,off" help:"advise tells you, enforce also steers the model, off is silent"`
	Routine   Count    `yaml:"routine,omitempty" default:"150k" help:"the ceiling of routine work, in tokens"`
	Deep      Count    `yaml:"deep,omitempty" default:"250k" help:"the ceiling of large work, in tokens"`
	DeepWords []string `yaml:"deep_words,omitempty" default:"[architect*, refactor*, migrat*, redesign*, overhaul*, from scratch, whole codebase, entire codebase, across the codebase]" help:"words in a prompt that raise the tier"`
	Cold      Count    `yaml:"cold,omitempty" default:"50k" help:"the context from which a cold cache is worth a warning"`
	Failures  Count    `yaml:"failures,omitempty" default:"4" help:"the failing calls in a row that suggest a higher gear"`

	StopAtCeiling Switch `yaml:"stop_at_ceiling,omitempty" default:"on" help:"enforce: at the ceiling, tell the model to finish and write a handoff"`
	RefuseCompact Switch `yaml:"refuse_compact,omitempty" default:"on" help:"enforce: refuse the first manual /compact"`
	RefuseReads   Switch `yaml:"refuse_reads,omitempty" default:"on" help:"enforce: refuse, once, to read a very large file whole"`
	LargeFile     Count  `yaml:"large_file,omitempty" default:"60k" help:"the bytes from which a file is very large"`

	LowWords []string `yaml:"low_words,omitempty" default:"[rename, typo, typos, reformat, reindent, bump, sort the imports, unused import*]" help:"words that mark a mechanical edit"`
	MaxWords []string `yaml:"max_words,omitempty" default:"[race condition*, data race*, deadlock*, segfault*, memory leak*, corrupt*, flaky, intermittent*, root cause, still fail*]" help:"words that mark a hard fault"`
	MaxTurns Count    `yaml:"max_turns,omitempty" default:"3" help:"the turns a session that automatic gears may run at max"`

	Instruction string `yaml:"instruction,omitempty" help:"text that is given to the model once a session"`
}

// Handoff holds the settings for the notes that /wrap writes.
type Handoff struct {
	MaxAge Duration `yaml:"max_age" default:"168h" help:"the age past which a new session no longer loads a handoff"`
}

// Notes holds the settings for a folder of notes on each project.
type Notes struct {
	Vault Path  `yaml:"vault" help:"a folder for a summary of each project and a note on each session"`
	Max   Count `yaml:"max" default:"6000" help:"the bytes of a summary that a session loads"`
}

// Override lays over r what the user set for the named profile. A variable still wins.
func (c *Config) Override(profile string, r *Rules) {
	own, ok := c.Profiles[profile]
	if !ok {
		return
	}
	from := leaves(reflect.ValueOf(&own).Elem(), "")
	for i, f := range leaves(reflect.ValueOf(r).Elem(), "") {
		if c.origins["profiles."+profile+"."+f.key] != "" && !strings.HasPrefix(c.origins[f.key], "CLAUDECUT_") {
			f.value.Set(from[i].value)
		}
	}
}
