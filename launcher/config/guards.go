package config

// Guards holds the settings for ceilings, handoffs, gears and profiles.
type Guards struct {
	Profile string `yaml:"profile" default:"dev" help:"dev, or creative for writing"`
}
