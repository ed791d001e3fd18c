package plugin_test

import (
	"os"
	"path/filepath"
	"testing"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
)

// TestModTypes checks the mod's source against the declarations that Claude
// Code writes beside a plugin in an interactive session.
func TestModTypes(t *testing.T) {
	tsc := os.Getenv("CLAUDECUT_TEST_TSC")
	if tsc == "" {
		t.Skip("needs the type checker: run scripts/lint mod")
	}
	s := clitest.New(t, standin.Script())
	dir := s.Path("~/plugin")
	if err := os.CopyFS(dir, os.DirFS("files")); err != nil {
		t.Fatal(err)
	}
	s.Write("~/plugin/check.json", `{"extends": "./tsconfig.json", "compilerOptions": {"allowImportingTsExtensions": true}}`)
	s.Terminal(s.Claude, "--plugin-dir="+dir).Until("the declarations", func() bool { return s.Exists("~/plugin/tsconfig.json") })
	s.Env = append(s.Env, "PATH="+os.Getenv("PATH"))
	if r := s.Try(tsc, "-p", filepath.Join(dir, "check.json")); r.Status != 0 {
		t.Fatal(r.Stdout, r.Stderr)
	}
}
