package config

// Setup holds the settings that let claudecut write to Claude Code's config.
type Setup struct {
	PinModel string `yaml:"pin_model" help:"the default model to put back in settings.json"`
	Repair   string `yaml:"repair" default:"ask" enum:"ask,auto" help:"auto applies checkup's safe repairs unasked"`
}
