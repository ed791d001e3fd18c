package guard

import (
	"path/filepath"

	"claudecut/launcher/claude"
	"claudecut/launcher/state"
)

// Pin makes model the default in the user's settings, and writes nothing if it
// already is.
func Pin(model string) error {
	path := filepath.Join(claude.ConfigDir(), "settings.json")
	if d, err := unpinned(path, model); d == nil {
		return err
	}
	unlock, err := claude.LockConfig()
	if err != nil {
		return err
	}
	defer unlock()
	d, err := unpinned(path, model)
	if d == nil {
		return err
	}
	d.Set("model", model)
	return state.WriteUserFile(path, d.Bytes())
}

// unpinned returns the settings if their default is not model.
func unpinned(path, model string) (*claude.Document, error) {
	d, err := claude.OpenDocument(path)
	if err != nil || d.Get("model").Str == model {
		return nil, err
	}
	return d, nil
}
