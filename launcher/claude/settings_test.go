package claude_test

import (
	"os/user"
	"path/filepath"
	"testing"

	"claudecut/launcher/claude"
)

func TestWithoutHOMETheSettingsAreTheAccounts(t *testing.T) {
	account, err := user.Current()
	if err != nil {
		t.Skip(err)
	}
	t.Setenv("HOME", "")
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	if got := claude.ConfigDir(); got != filepath.Join(account.HomeDir, ".claude") {
		t.Error(got)
	}
}
