package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
)

func TestEachWayToInstallRunsASession(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("../../.git"); err != nil {
		t.Skip("this is not a git checkout")
	}
	dir := t.TempDir()
	script := `git clone -q ../.. "$1/clone" && cd "$1"
		clone/scripts/run bench --help
		PREFIX=$1/git clone/scripts/install
		clone/scripts/release "$2"
		(cd clone/dist && if command -v sha256sum; then sha256sum -c checksums.txt; else shasum -a 256 -c checksums.txt; fi)
		tar -xzf clone/dist/*.tar.gz && mv claudecut_* archive
		ls archive/README.md archive/docs/setup.md archive/completions/_claudecut
		if command -v dpkg-deb && ls clone/dist/*.deb; then dpkg-deb -x clone/dist/*.deb deb; fi
		rm -rf clone`
	if out, err := exec.CommandContext(t.Context(), "sh", "-ec", script, "sh", dir, runtime.GOOS+"/"+runtime.GOARCH).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	binaries := []string{"git/bin/claudecut", "archive/claudecut"}
	if _, err := os.Stat(filepath.Join(dir, "deb")); err == nil {
		binaries = append(binaries, "deb/usr/bin/claudecut")
	}
	for _, binary := range binaries {
		s := clitest.New(t, standin.Commands("seq 4711 4713"))
		r := s.Try(filepath.Join(dir, binary), "-p", "go")
		if r.Status != 0 || !strings.Contains(s.Last().Text(), "4712") {
			t.Errorf("%s: %+v", binary, r)
		}
	}
}
