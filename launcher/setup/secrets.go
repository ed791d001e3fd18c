package setup

import (
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// secrets finds the variables in a settings file whose names say that they hold
// a credential, and addresses with a password in them.
func secrets(settings []byte) map[string]gjson.Result {
	d, err := parseSettings(settings)
	if err != nil {
		return nil
	}
	all := d.Get("env").Map()
	maps.DeleteFunc(all, func(name string, value gjson.Result) bool {
		named := slices.ContainsFunc(strings.Split(strings.ToUpper(name), "_"), func(word string) bool {
			return slices.Contains([]string{"KEY", "APIKEY", "TOKEN", "PAT", "SECRET", "PASS", "PASSWORD", "PASSPHRASE", "CREDENTIALS", "HEADERS"}, word)
		})
		address, err := url.Parse(value.Str)
		// A switch or a count is too short to be one.
		return len(value.Str) < 8 || !named && (err != nil || address.User == nil)
	})
	return all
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
