package standin

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// Env is the variables that point Claude Code at the stand-in and at nothing else.
func (s *Server) Env() []string {
	return []string{
		"ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL=" + s.URL,
		"HTTPS_PROXY=" + s.URL, "NO_PROXY=127.0.0.1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	}
}

// Scratch is a home and a project in which Claude Code starts with no question.
type Scratch struct {
	Home, Project string
	// Env is a whole environment: nothing else should be inherited.
	Env []string
}

// Scratch lays out a fresh home and project under dir.
func (s *Server) Scratch(dir string) (*Scratch, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	home, project, tmp := filepath.Join(dir, "home"), filepath.Join(dir, "project"), filepath.Join(dir, "tmp")
	onboarded, _ := json.Marshal(object{
		"hasCompletedOnboarding":  true,
		"hasSeenAutoDefaultNudge": true,
		"customApiKeyResponses":   object{"approved": []string{"dummy"}},
		"projects":                object{project: object{"hasTrustDialogAccepted": true}},
	})
	err = errors.Join(
		os.MkdirAll(filepath.Join(home, ".claude"), 0o700), os.MkdirAll(project, 0o700), os.MkdirAll(tmp, 0o700),
		os.WriteFile(filepath.Join(home, ".claude.json"), onboarded, 0o600),
		// Auto mode, the default in a terminal, asks a classifier model.
		os.WriteFile(filepath.Join(home, ".claude", "settings.json"), []byte(`{"permissions":{"defaultMode":"default"}}`+"\n"), 0o600),
	)
	env := append(s.Env(), "HOME="+home, "TMPDIR="+tmp, "PATH=/usr/local/bin:/usr/bin:/bin", "SHELL=/bin/bash", "TERM=xterm-256color", "LANG=C.UTF-8")
	return &Scratch{home, project, env}, err
}
