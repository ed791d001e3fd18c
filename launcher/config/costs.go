package config

// Costs holds the settings for prices and budgets.
type Costs struct{}
