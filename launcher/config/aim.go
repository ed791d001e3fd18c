package config

// Aim holds the settings for predicting a task's files and model.
type Aim struct {
	Learn         Switch `yaml:"learn" env:"LEARN" default:"on" help:"record which files each task edited and what it cost"`
	Hints         Switch `yaml:"hints" env:"HINTS" default:"off" help:"add the likely files to a prompt"`
	OutlineTokens Count  `yaml:"outline_tokens" default:"600" help:"the most tokens of outline that claudecut task attaches"`
}
