package config

// Pruning holds the settings for dropping old tool output.
type Pruning struct {
	Prune    Switch   `yaml:"prune" env:"PRUNE" default:"on" help:"replace old tool output with a note and a saved copy"`
	CacheTTL Duration `yaml:"cache_ttl" env:"CACHE_TTL" help:"how long the prompt cache is taken to live; it changes no price"`
}
