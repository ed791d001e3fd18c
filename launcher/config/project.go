package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"claudecut/launcher/state"
)

// ProjectFile is the path of the config file of the project that holds dir.
func ProjectFile(dir string) string {
	return filepath.Join(state.ProjectRoot(dir), ".claudecut.yaml")
}

// approval holds the hash of the content that the user approved for path.
func approval(path string) state.Record[string] {
	return state.Record[string]{Path: state.Path("allowed", state.Key(path)+".json"), Version: 1}
}

// project applies the project's file, which does nothing until it is approved:
// a cloned repository must not choose the program that we start.
func (c *Config) project(dir string) error {
	path := ProjectFile(dir)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if approved, _ := approval(path).Load(); approved != "" {
		if data, err := ReadFile(path); err == nil && approved == state.Key(string(data)) {
			return (&decoder{file: path, origins: c.origins}).document(data, c)
		}
	}
	c.Unapproved = path
	return nil
}

// UnapprovedNote tells the user of the project file that was ignored.
func (c *Config) UnapprovedNote() string {
	return "ignoring " + c.Unapproved + " until you have read it and run: claudecut config allow"
}

// Allow approves the project file as it stands, and returns what it holds.
func Allow(dir string) ([]byte, error) {
	path := ProjectFile(dir)
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := Decode(path, data, Default()); err != nil {
		return nil, err
	}
	return data, approval(path).Save(state.Key(string(data)))
}
