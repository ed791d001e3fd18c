package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
	"claudecut/launcher/config"
)

func manual(t *testing.T) map[string]string {
	t.Helper()
	names, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, name := range append(names, "../../README.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pages[name] = string(text)
	}
	return pages
}

func blocks(page, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

// TestDocsCommandsRun runs each page's commands in order, as a user who has had
// one session in a small repository, and who answers yes.
func TestDocsCommandsRun(t *testing.T) {
	for name, page := range manual(t) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			commands := strings.Join(blocks(page, "sh"), "")
			if !strings.Contains(commands, "claudecut") {
				return
			}
			s := clitest.New(t, standin.Script())
			s.NeedMods()
			s.Env = append(s.Env, "PATH="+filepath.Dir(s.Bin)+":/usr/bin:/bin", "EDITOR=true")
			s.Write("config/load.go", "package config\n\nfunc Load() {}\n")
			s.Try("/bin/sh", "-c", `git init -q; for n in 1 2 3 4 5 6; do echo "// $n" >> config/load.go; git add .; git -c user.name=a -c user.email=a@example.com commit -qm "Fix config loading $n"; done`)
			s.Run("-p", "hi")
			for command := range strings.Lines(commands) {
				// The scripts of a checkout have tests of their own.
				if !regexp.MustCompile(`(^|\| |=\S+ )claudecut\b|^mkdir `).MatchString(command) {
					continue
				}
				s.Stdin = "y\n"
				if r := s.Try("/bin/bash", "-c", command); r.Status != 0 {
					t.Errorf("%sstatus %d\n%s%s", command, r.Status, r.Stdout, r.Stderr)
				}
			}
		})
	}
}

func TestDocsYAMLParses(t *testing.T) {
	for name, page := range manual(t) {
		for _, block := range blocks(page, "yaml") {
			if err := yaml.Unmarshal([]byte(block), new(any)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestDocsNameEverySettingAndVerb(t *testing.T) {
	var all strings.Builder
	for _, page := range manual(t) {
		all.WriteString(page)
	}
	for _, s := range config.Default().Settings() {
		if !regexp.MustCompile("(?m)(`|^)(\\w+\\.)*" + s.Key[strings.LastIndex(s.Key, ".")+1:] + "\\b").MatchString(all.String()) {
			t.Errorf("no page has the setting %s", s.Key)
		}
	}
	for name := range verbs {
		if !strings.Contains(all.String(), "claudecut "+name) {
			t.Errorf("no page has the command %s", name)
		}
	}
}

func TestDocsLinksResolve(t *testing.T) {
	for name, page := range manual(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[#)]`).FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(name), link[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
