package index

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"sync"

	"claudecut/launcher/git"
	"claudecut/launcher/ui"
)

// At indexes a past commit in memory, with nothing that came later.
func At(root, commit string) (*Index, error) {
	ids, err := tree(root, commit)
	if err != nil {
		return nil, err
	} else if len(ids) > MaxFiles {
		return nil, tooLarge(root, ui.Count(MaxFiles)+" files")
	}
	x := &Index{Summary: Summary{Root: root, Head: commit}, Files: make([]File, len(ids))}
	var paths []string
	var todo []int
	for path := range ids {
		paths, todo = append(paths, path), append(todo, len(todo))
	}
	slices.Sort(paths)
	x.paths = namesOf(paths)

	var mu sync.Mutex
	var objects blobs
	defer objects.stop()
	x.recent = sorted(x.scan(todo, func(file int, buf *bytes.Buffer) bool {
		x.Files[file].headBlob = shortID(ids[paths[file]])
		mu.Lock()
		defer mu.Unlock()
		return objects.read(root, ids[paths[file]], buf)
	}, nil)...)
	x.History = readHistory(root, commit, &Index{})
	x.relate()
	return x, nil
}

// blobs reads objects through one git process, which a partial clone's missing object ends.
type blobs struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (b *blobs) read(root, id string, buf *bytes.Buffer) bool {
	if b.cmd == nil {
		cmd := git.Command(context.Background(), root, "cat-file", "--batch")
		in, _ := cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		if cmd.Start() != nil {
			return false
		}
		*b = blobs{cmd, in, bufio.NewReader(out)}
	}
	fmt.Fprintln(b.in, id)
	header, _ := b.out.ReadString('\n')
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
		b.stop()
		return false
	}
	if size <= MaxFileSize {
		_, _ = io.CopyN(buf, b.out, int64(size))
	}
	_, err := b.out.Discard(size - buf.Len() + 1)
	return err == nil && size <= MaxFileSize
}

func (b *blobs) stop() {
	if b.cmd != nil {
		_ = b.in.Close()
		_ = b.cmd.Wait()
		b.cmd = nil
	}
}
