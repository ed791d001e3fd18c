package config

import "errors"

// Launch holds the settings that shape a session's start.
type Launch struct {
	Preset       string `yaml:"preset" env:"PRESET" default:"read-edit" help:"the preset used without --preset"`
	ClaudeBin    Path   `yaml:"claude_bin" env:"CLAUDE_BIN" help:"the claude to run, in place of the one on PATH"`
	SystemPrompt string `yaml:"system_prompt" env:"SYSTEM_PROMPT" help:"a system prompt in place of the preset's"`
	Autocompact  Window `yaml:"autocompact" env:"AUTOCOMPACT" help:"a window in place of the preset's: 100k or more, or auto"`
	Effort       string `yaml:"effort" env:"EFFORT" enum:"low,medium,high,xhigh,max" help:"the effort of every session"`
	Shell        Path   `yaml:"shell" env:"SHELL" help:"the shell behind the sh tool, in place of $SHELL"`
	ShTimeoutMS  Count  `yaml:"sh_timeout_ms" env:"SH_TIMEOUT_MS" default:"600000" help:"how long an sh command may run, in milliseconds"`
	ShMaxOutput  Count  `yaml:"sh_max_output" env:"SH_MAX_OUTPUT" default:"30000" help:"the bytes of output that an sh reply holds"`
}

// Window is the size at which Claude Code compacts. Zero is not set.
type Window int

// AutoWindow leaves the size to Claude Code.
const AutoWindow Window = -1

// UnmarshalText refuses what Claude Code would refuse.
func (w *Window) UnmarshalText(text []byte) error {
	var n Count
	switch {
	case string(text) == "auto":
		*w = AutoWindow
	case n.UnmarshalText(text) != nil || n < 100_000:
		return errors.New("write a size of 100k or more, such as 200k or 200000, or auto")
	default:
		*w = Window(n)
	}
	return nil
}

// MarshalText writes the size, or auto.
func (w Window) MarshalText() ([]byte, error) {
	if w == AutoWindow {
		return []byte("auto"), nil
	}
	return Count(w).MarshalText()
}
