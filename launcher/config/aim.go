package config

// Aim holds the settings for predicting a task's files and model.
type Aim struct {
	Learn Switch `yaml:"learn" default:"on" help:"record which files each task edited and what it cost"`
	Hints Switch `yaml:"hints" default:"off" help:"add the likely files to a prompt"`
}
