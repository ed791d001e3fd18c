package prune

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// takeNamed takes out of unwanted what the files name, and returns it.
func takeNamed(files []string, unwanted map[string]string) (named []string, err error) {
	for _, file := range files {
		err := eachMention(file, func(rest []byte) {
			for _, name := range mentioned(rest) {
				if path, ok := unwanted[name]; ok {
					named = append(named, path)
					delete(unwanted, name)
				}
			}
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return named, nil
}

// mentioned lists what a path below the output folder may stand for: PROJECT/SESSION
// or PROJECT/sh/FILE.
func mentioned(rest []byte) []string {
	after := bytes.TrimLeft(rest, "/.-_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
	path := strings.TrimRight(string(rest[:len(rest)-len(after)]), ".")
	return []string{path, filepath.Dir(path)}
}

// eachMention calls found with the bytes after each mention of the output folder
// in a file, which it reads in bounded memory.
func eachMention(file string, found func(rest []byte)) error {
	const marker, reach = "claudecut/out/", 100
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	r := bufio.NewReaderSize(f, 64<<10)
	for {
		chunk, err := r.Peek(r.Size())
		for rest, ok := chunk, true; ok; {
			if _, rest, ok = bytes.Cut(rest, []byte(marker)); ok {
				found(rest[:min(len(rest), reach)])
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		// A mention that the chunk cut short is whole in the next.
		_, _ = r.Discard(len(chunk) - len(marker) - reach)
	}
}
