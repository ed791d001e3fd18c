package handoff

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"claudecut/launcher/config"
	"claudecut/launcher/git"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// Vault is one project's folder in the user's notes.
type Vault struct{ dir string }

// OpenVault finds the folder of the project that holds dir, which its work trees
// share. It never makes the vault itself, which may be on a drive that is not mounted.
func OpenVault(vault, dir string) (Vault, error) {
	if info, err := os.Stat(vault); err != nil || !info.IsDir() || !filepath.IsAbs(vault) {
		return Vault{}, ui.Errorf("notes.vault is not the full path of a folder: %s", vault).Hint("make the folder, or correct the setting")
	}
	root := git.Origin(state.ProjectRoot(dir))
	name := cmp.Or(strings.TrimSuffix(filepath.Base(root), ".git"), "project")
	// Two projects of one name must not read each other's notes.
	owners := state.Record[map[string]string]{Path: state.Path("vault.json"), Version: 1}
	if known, _ := owners.Load(); known[root] != "" {
		return Vault{filepath.Join(vault, known[root])}, nil
	}
	err := owners.Update(func(known *map[string]string) error {
		if *known == nil {
			*known = map[string]string{}
		}
		for other, taken := range *known {
			if _, err := os.Stat(other); err == nil && other != root && strings.EqualFold(taken, name) {
				name += "-" + state.Key(root)[:6]
				break
			}
		}
		(*known)[root] = name
		return nil
	})
	return Vault{filepath.Join(vault, name)}, err
}

// SummaryPath is the file that a session loads.
func (v Vault) SummaryPath() string { return filepath.Join(v.dir, "SUMMARY.md") }

func (v Vault) read() ([]byte, error) {
	data, err := config.ReadFile(v.SummaryPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Summary returns the project's summary in at most limit bytes, and whether it was cut.
func (v Vault) Summary(limit int) (text string, cut bool, err error) {
	data, err := v.read()
	data, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	text = strings.NewReplacer(startMark+"\n", "", endMark, "").Replace(ui.Lines(string(data)))
	text = strings.TrimSpace(text)
	return head(text, limit), len(text) > limit, err
}

// Note is what is known of a session at its end.
type Note struct {
	Session string
	Time    time.Time
	Trail   Trail
	Facts   Facts
	// Handoff is the session's own, which holds its facts, or "".
	Handoff string
}

func (n Note) String() string {
	text := fmt.Sprintf("# Session of %s\n\nResume it with %s.\n", n.Time.Format("2006-01-02 15:04"), code("claudecut --resume "+n.Session))
	if n.Trail.Asked != "" {
		text += "\n## First prompt\n" + code(n.Trail.Asked) + "\n"
	}
	if !n.Trail.Wrapped || n.Handoff == "" {
		text += "\n## Last reply\n" + code(cmp.Or(n.Trail.Said, "none")) + "\n" + n.Facts.String()
	}
	if n.Handoff != "" {
		text += "\n" + n.Handoff
	}
	return text
}

// Write adds a dated note, and lists it in our part of the summary.
func (v Vault) Write(n Note) error {
	unlock, err := state.Lock(state.Path("vault", state.Key(v.dir)))
	if err != nil {
		return err
	}
	defer unlock()
	// A note is never replaced, since the user may have added to it.
	stem := "sessions/" + n.Time.Format("2006-01-02-1504") + "-" + head(n.Session, 8)
	name := stem + ".md"
	for i := 2; exists(filepath.Join(v.dir, name)); i++ {
		name = fmt.Sprintf("%s-%d.md", stem, i)
	}
	if err := state.WriteUserFile(filepath.Join(v.dir, name), []byte(n.String())); err != nil {
		return err
	}
	about := cmp.Or(Goal(n.Handoff), brief(n.Trail.Asked, 120), "no prompt")
	entry := fmt.Sprintf("- [%s](%s) %s", n.Time.Format("2006-01-02 15:04"), name, code(about))
	if next := section(n.Handoff, "next"); next != "" {
		entry += " Next: " + code(brief(next, 160))
	}
	old, err := v.read()
	if err != nil {
		return err
	}
	if bytes.IndexByte(old, 0) >= 0 {
		return ui.Errorf("%s is not UTF-8 text, so it was left as it is", v.SummaryPath()).Hint("save it as UTF-8")
	}
	return state.WriteUserFile(v.SummaryPath(), []byte(withEntry(string(old), entry)))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
