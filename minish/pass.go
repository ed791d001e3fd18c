package minish

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// pass is the mod's note that it has put one call to the user's Bash rules. A
// mod that failed to load, or was unloaded since, leaves none.
type pass struct {
	Cmd, Cwd string
	// Epoch changes when the model's history is cleared or replaced.
	Epoch int
}

func takePass(dir, callID string) (p pass) {
	path := filepath.Join(dir, filepath.Base(callID)+".json")
	if data, err := os.ReadFile(path); err == nil && os.Remove(path) == nil {
		_ = json.Unmarshal(data, &p)
	}
	return p
}
