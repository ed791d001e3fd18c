package guard

import (
	"errors"
	"io/fs"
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
	data, err := claude.ReadLimited(path, claude.MaxDocument)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	d, err := claude.ParseDocument(path, data)
	if err != nil || d.Get("model").Str == model {
		return nil, err
	}
	return d, nil
}
