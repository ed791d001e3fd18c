package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"claudecut/launcher/ui"
)

// ErrDamaged marks a file that is not the record it should be.
var ErrDamaged = errors.New("damaged")

// Record is a JSON file of ours that holds one T and its format's version.
type Record[T any] struct {
	Path    string
	Version int
}

type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// Load reads the record. A missing file is the zero T.
func (r Record[T]) Load() (T, error) {
	var zero T
	raw, err := os.ReadFile(r.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return zero, nil
	} else if err != nil {
		return zero, err
	}
	var file envelope[T]
	err = json.Unmarshal(raw, &file)
	switch {
	case file.Version > r.Version:
		return zero, ui.Errorf("%s has format %d, from a newer claudecut", r.Path, file.Version).Hint("upgrade claudecut")
	case err != nil || file.Version != r.Version:
		return zero, ui.Errorf("%s is %w", r.Path, ErrDamaged).Hint("run: claudecut checkup --fix")
	}
	return file.Data, nil
}

// Save replaces the record.
func (r Record[T]) Save(v T) error {
	raw, err := json.Marshal(envelope[T]{r.Version, v})
	if err != nil {
		return fmt.Errorf("%s: %w", r.Path, err)
	}
	return Write(r.Path, append(raw, '\n'))
}

// Update changes the record under its lock, and saves it unless change fails.
// A damaged file is set aside as PATH.damaged, and change starts afresh.
func (r Record[T]) Update(change func(*T) error) error {
	unlock, err := Lock(r.Path)
	if err != nil {
		return err
	}
	defer unlock()
	v, err := r.Load()
	if errors.Is(err, ErrDamaged) {
		err = os.Rename(r.Path, r.Path+".damaged")
	}
	if err != nil {
		return err
	}
	if err := change(&v); err != nil {
		return err
	}
	return r.Save(v)
}
