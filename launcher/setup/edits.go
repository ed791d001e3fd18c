package setup

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"claudecut/launcher/claude"
	"claudecut/launcher/plugin"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

const (
	settingsFile = "settings.json"
	rulesFile    = "CLAUDE.md"
)

// original is a file of the user's as it was before we added to it.
type original struct {
	// Before is nil for a file that did not exist.
	Before []byte `json:"before"`
	// After is the hash of what we made of it.
	After string `json:"after"`
}

// addition is something that setup puts in one of the user's files.
type addition struct {
	file string
	// add changes nothing when it is there. It is nil when it is not wanted.
	add func(data []byte) ([]byte, error)
	// remove takes it out of a file that has changed since it was before.
	remove func(data, before []byte) ([]byte, error)
}

// readUserFile returns nil for a file that does not exist.
func readUserFile(path string) ([]byte, error) {
	data, err := claude.ReadLimited(path, claude.MaxDocument)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// edit plans to put a in, or take it out, and keeps originals true.
func (p *Plan) edit(a addition, originals map[string]original) error {
	path, was := configPath(a.file), originals[a.file]
	now, err := readUserFile(path)
	if err != nil {
		return err
	}
	without := was.Before
	if was.After != state.Key(string(now)) {
		if without, err = a.remove(now, was.Before); err != nil {
			return err
		}
	}
	next := without
	if a.add != nil {
		next, err = a.add(now)
	}
	if err != nil || bytes.Equal(now, next) {
		return err
	}
	if a.add != nil {
		originals[a.file] = original{without, state.Key(string(next))}
	}
	return p.write(path, now, next)
}

// write plans to change a file from now to next. With a nil next it is removed.
func (p *Plan) write(path string, now, next []byte) error {
	target := physical(path)
	if err := cmp.Or(writable(target), writable(filepath.Dir(target))); err != nil {
		return fmt.Errorf("cannot change %s: %w", path, err)
	}
	changes := diff.Diff(path, displayed(now), path, displayed(next))
	_, changes, _ = bytes.Cut(changes, []byte("\n--- "))
	p.showf("--- %s", bytes.TrimSuffix(changes, []byte("\n")))
	p.expect(path, now)
	p.then(func() error {
		if now != nil {
			if err := p.backUp("", tree{filepath.Base(path): {data: string(now)}}); err != nil {
				return err
			}
		}
		if next == nil {
			return os.Remove(target)
		}
		return state.WriteUserFile(path, next)
	})
	return nil
}

// displayed hides credentials, since a diff's context may reach a log or a model.
func displayed(data []byte) []byte {
	text := claude.DecodeText(data).Body
	for _, secret := range secrets(data) {
		text = strings.ReplaceAll(text, secret.Raw, `"(hidden)"`)
	}
	return []byte(text)
}

type statusLine struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Without it the cache's countdown stands still while the user is idle.
	RefreshInterval int `json:"refreshInterval"`
}

// statusCommand stays silent and succeeds when the plugin is gone.
func statusCommand() string {
	return "sh " + tilde(filepath.Join(plugin.InstalledDir(), plugin.RunScript)) + " statusline 2>/dev/null || true"
}

func parseSettings(data []byte) (*claude.Document, error) {
	return claude.ParseDocument(configPath(settingsFile), data)
}

func hasOurStatusLine(d *claude.Document) bool {
	return d.Get("statusLine").Get("command").Str == statusCommand()
}

func hasOwnStatusLine(d *claude.Document) bool {
	return d.Get("statusLine").Value() != nil && !hasOurStatusLine(d)
}

func addStatusLine(data []byte) ([]byte, error) {
	d, err := parseSettings(data)
	if err != nil || hasOurStatusLine(d) {
		return data, err
	}
	d.Set("statusLine", statusLine{"command", statusCommand(), 15})
	return d.Bytes(), nil
}

func removeStatusLine(data, before []byte) ([]byte, error) {
	d, err := parseSettings(data)
	if err != nil || !hasOurStatusLine(d) {
		return data, err
	}
	if old, err := parseSettings(before); err == nil && old.Get("statusLine").Exists() {
		d.Replace("statusLine", old.Get("statusLine").Raw)
	} else {
		d.Delete("statusLine")
	}
	return d.Bytes(), nil
}

const (
	rulesBegin = "<!-- claudecut: begin -->"
	rulesEnd   = "<!-- claudecut: end -->"
)

// cutRules returns the text around the marked block, less the line breaks that
// addRules puts there.
func cutRules(data []byte) (t claude.Text, found bool, err error) {
	t = claude.DecodeText(data)
	head, rest, found := strings.Cut(t.Body, rulesBegin)
	_, tail, closed := strings.Cut(rest, rulesEnd)
	if found != closed || strings.Count(t.Body, rulesBegin) > 1 || strings.Contains(head, rulesEnd) {
		return t, false, ui.Errorf("%s does not have one pair of claudecut's marks", configPath(rulesFile)).
			Hint("delete the lines from %s to %s by hand", rulesBegin, rulesEnd)
	}
	if nl := t.Newline(); found {
		if strings.HasSuffix(head, nl+nl) {
			head = strings.TrimSuffix(head, nl)
		}
		t.Body = head + strings.TrimPrefix(tail, nl)
	}
	return t, found, nil
}

func addRules(data []byte) ([]byte, error) {
	t, found, err := cutRules(data)
	if err != nil || found {
		return data, err
	}
	nl := t.Newline()
	if t.Body != "" {
		t.Body = strings.TrimSuffix(t.Body, nl) + nl + nl
	}
	t.Body += strings.ReplaceAll(rulesBegin+"\n## Token habits\n"+habits+rulesEnd+"\n", "\n", nl)
	return t.Bytes(), nil
}

func removeRules(data, _ []byte) ([]byte, error) {
	t, found, err := cutRules(data)
	if err != nil || !found {
		return data, err
	}
	return append([]byte{}, t.Bytes()...), nil
}
