// Package config reads and edits claudecut's settings, and is the one strict
// reader of YAML that users write.
//
// A setting is a struct field. Its tags give its key (yaml), its variable after
// CLAUDECUT_ (env), its default, its choices (enum) and its help.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"claudecut/launcher/state"
)

// Config is every setting, after the environment, the project's file and the
// user's file have been laid over the defaults.
type Config struct {
	Launch  `yaml:",inline"`
	Pruning `yaml:",inline"`
	Guards  `yaml:",inline"`
	Costs   `yaml:",inline"`
	Aim     `yaml:",inline"`
	Setup   `yaml:",inline"`

	// Unapproved names a project file that was found and ignored.
	Unapproved string `yaml:"-"`
	origins    map[string]string
	// settable is every leaf of this struct.
	settable []field
}

// UserFile is the path of the user's config file.
func UserFile() string {
	return cmp.Or(os.Getenv("CLAUDECUT_CONFIG"), state.ConfigPath("config.yaml"))
}

// Default returns the settings of a user who has set nothing.
func Default() *Config {
	c := &Config{origins: map[string]string{}}
	c.settable = leaves(reflect.ValueOf(c).Elem(), "")
	for _, f := range c.settable {
		text := f.tag.Get("default")
		if words, ok := f.value.Addr().Interface().(*[]string); ok && text != "" {
			*words = strings.Split(strings.Trim(text, "[]"), ", ")
		} else if text != "" {
			if err := (&decoder{file: "default"}).scalar(&yaml.Node{Kind: yaml.ScalarNode, Value: text}, f); err != nil {
				panic(err)
			}
		}
	}
	return c
}

// Load reads the settings that hold in dir. With an error it still returns all
// that it could read.
func Load(dir string) (*Config, error) {
	c := Default()
	user := c.layer(UserFile(), os.Getenv("CLAUDECUT_CONFIG") != "")
	return c, cmp.Or(user, c.project(dir), c.environment())
}

func (c *Config) layer(path string, required bool) error {
	data, err := ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && !required {
		return nil
	} else if err != nil {
		return err
	}
	return (&decoder{file: path, origins: c.origins}).document(data, c)
}

func (c *Config) environment() (first error) {
	for _, f := range c.settable {
		name := "CLAUDECUT_" + f.tag.Get("env")
		if text := os.Getenv(name); text != "" && f.tag.Get("env") != "" {
			first = cmp.Or(first, (&decoder{file: name, origins: c.origins}).value(&yaml.Node{Kind: yaml.ScalarNode, Value: text}, f))
		}
	}
	return first
}

// Variables names the variables that gave a setting its value.
func (c *Config) Variables() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Values(c.origins)), func(origin string) bool { return !strings.HasPrefix(origin, "CLAUDECUT_") })
}

// Origin says where the value of key came from: a file and line, a variable, or "default".
func (c *Config) Origin(key string) string { return cmp.Or(c.origins[key], "default") }

// Setting is one key, as `claudecut config` shows it.
type Setting struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Origin string `json:"origin"`
	Help   string `json:"help"`
}

// Settings lists every key with its value.
func (c *Config) Settings() []Setting {
	var all []Setting
	for _, f := range c.settable {
		if f.value.Kind() != reflect.Map || f.value.Len() == 0 {
			all = append(all, c.setting(f))
			continue
		}
		// A map of sections is listed by the keys that the user set in it.
		names := f.value.MapKeys()
		slices.SortFunc(names, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, name := range names {
			section := reflect.New(f.value.Type().Elem()).Elem()
			section.Set(f.value.MapIndex(name))
			for _, inner := range leaves(section, join(f.key, name.String())) {
				if c.origins[inner.key] != "" {
					all = append(all, c.setting(inner))
				}
			}
		}
	}
	return all
}

func (c *Config) setting(f field) Setting {
	s := Setting{f.key, "", c.Origin(f.key), f.tag.Get("help")}
	if !f.value.IsZero() || f.value.Kind() == reflect.Bool || c.origins[f.key] != "" {
		s.Value = format(f.value)
	}
	return s
}

func format(v reflect.Value) string {
	var n yaml.Node
	if n.Encode(v.Interface()) != nil {
		return ""
	}
	if n.Kind == yaml.ScalarNode {
		return n.Value
	}
	n.Style = yaml.FlowStyle
	text, _ := yaml.Marshal(&n)
	return string(text[:len(text)-1])
}

// Template is a config file that explains every key and sets none.
func Template() []byte {
	var out bytes.Buffer
	for _, s := range Default().Settings() {
		fmt.Fprintf(&out, "# %s\n# %s\n\n", s.Help, strings.TrimSpace(s.Key+": "+s.Value))
	}
	return out.Bytes()
}
