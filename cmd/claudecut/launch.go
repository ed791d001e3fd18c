package main

import "claudecut/launcher/ui"

func launch([]string) error { return ui.Errorf("the launcher is not built yet") }
