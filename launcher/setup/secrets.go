package setup

import (
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"claudecut/launcher/claude"
	"claudecut/launcher/ui"

	"github.com/tidwall/gjson"
)

const (
	// A switch, a count or a wildcard is too short to be a credential.
	shortestSecret = 8
	// maxSearched is above any file that is written by hand.
	maxSearched = 1 << 20
	// Nobody reads a longer line in a diff, and masking it is slow.
	longestShown = 64 << 10
)

// hideSecrets readies a diff of file for a log or a model. It hides every value
// in env, since a variable's name need not say what it holds.
func hideSecrets(changes string, file []byte) string {
	var pairs []string
	if d, err := parseSettings(file); err == nil {
		for _, value := range d.Get("env").ForEach {
			if len(value.Str) >= shortestSecret {
				pairs = append(pairs, value.Raw, `"[masked]"`)
			}
		}
	}
	lines := strings.Split(changes, "\n")
	for i, line := range lines {
		if len(line) > longestShown {
			lines[i] = fmt.Sprintf("%c(a line of %s bytes)", line[0], ui.Count(len(line)-1))
		}
	}
	return ui.Mask(strings.NewReplacer(pairs...).Replace(strings.Join(lines, "\n")))
}

// credential names one in or under path, or is empty.
func credential(path string) (found string) {
	if filepath.Base(path) == settingsFile {
		data, _ := claude.ReadEditable(path)
		if found = secretSetting("", gjson.Parse(strings.TrimPrefix(claude.DecodeText(data).Body, "\ufeff"))); found != "" {
			return found
		}
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		// These hold test keys and bundles of public certificates.
		if err != nil || entry.IsDir() && slices.Contains([]string{".git", "node_modules", "site-packages"}, entry.Name()) {
			return fs.SkipDir
		}
		if !entry.Type().IsRegular() {
			return nil
		}
		if data, _ := claude.ReadLimited(name, maxSearched); private(name) {
			found = name
		} else if ui.HoldsKey(string(data)) {
			found = "something in " + name
		} else {
			return nil
		}
		return fs.SkipAll
	})
	return found
}

// secretSetting is the path of the first value under v that is or holds a credential.
func secretSetting(path string, v gjson.Result) string {
	if v.Type == gjson.JSON {
		for key, inner := range v.ForEach {
			if found := secretSetting(strings.TrimPrefix(path+"."+key.String(), "."), inner); found != "" {
				return found
			}
		}
		return ""
	}
	// The mask is as long as the shortest secret.
	if shown := ui.Mask(v.Str); shown != v.Str && len(shown) <= len(v.Str) {
		return path
	}
	if name, ok := strings.CutPrefix(path, "env."); ok && len(v.Str) >= shortestSecret {
		if address, err := url.Parse(v.Str); err == nil && address.User != nil || namesSecret(name) {
			return path
		}
	}
	return ""
}

func namesSecret(variable string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToUpper(variable), "_"), func(word string) bool {
		return slices.Contains([]string{"KEY", "PAT", "PASS", "AUTH", "HEADERS", "WEBHOOK"}, word) ||
			slices.ContainsFunc([]string{"APIKEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIALS"}, func(end string) bool { return strings.HasSuffix(word, end) })
	})
}

// private reports whether a file's name is that of a credential.
func private(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if slices.Contains([]string{".example", ".sample", ".template"}, filepath.Ext(name)) {
		return false
	}
	return slices.ContainsFunc([]string{
		".env", ".env.*", "*.env", ".netrc", "*credentials", "*credentials.json", "token.json", "secrets.json",
		"*.pem", "*.key", "*.p12", "id_rsa", "id_ecdsa", "id_ed25519",
	}, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, name)
		return matched
	})
}
