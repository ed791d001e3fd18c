package transcript

import (
	"bytes"
	"os"
	"time"
)

// Latest is where a session's main conversation stands.
type Latest struct {
	// Tokens is the size of the context, or 0 when it is not known.
	Tokens int
	// Compacted is set when no response has come since the last compaction.
	// Model and Usage are then empty.
	Compacted bool
	Time      time.Time
	Model     string
	Usage     Usage
}

const (
	tailBlock = 64 << 10
	// No response is longer than this, so a longer line is passed over unread.
	maxResponseLine = 4 << 20
)

// Tail reads a transcript backwards, as far as its last response or compaction.
func Tail(path string) (Latest, error) {
	var latest Latest
	var p parser
	found := false
	visit := func(r *record) {
		switch {
		case r.sidechain || r.copied:
		case r.isBoundary():
			latest, found = Latest{Tokens: r.after, Compacted: true, Time: r.time()}, true
		case r.isResponse():
			latest, found = Latest{Tokens: r.usage.Context(), Time: r.time(), Model: unescape(r.model), Usage: r.usage}, true
		}
	}
	err := backwards(path, func(line []byte) bool {
		if bytes.Contains(line, []byte(`usage"`)) || bytes.Contains(line, []byte("compact_boundary")) {
			p.line(line, visit)
		}
		return !found
	})
	return latest, err
}

// backwards visits a file's lines from the last, until visit returns false.
func backwards(path string, visit func(line []byte) bool) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	buffer := make([]byte, min(tailBlock, info.Size()))
	lineEnd := info.Size()
	for blockEnd := lineEnd; blockEnd > 0; blockEnd -= tailBlock {
		offset := max(0, blockEnd-tailBlock)
		block := buffer[:blockEnd-offset]
		if _, err := f.ReadAt(block, offset); err != nil {
			return err
		}
		// Searching forwards is much the quicker way through a block with no newline.
		if offset > 0 && bytes.IndexByte(block, '\n') < 0 {
			continue
		}
		for at := len(block); at >= 0; {
			if at = bytes.LastIndexByte(block[:at], '\n'); at < 0 && offset > 0 {
				break
			}
			var line []byte
			if start := offset + int64(at) + 1; lineEnd <= blockEnd {
				line = block[at+1 : lineEnd-offset]
			} else if lineEnd-start <= maxResponseLine {
				line = make([]byte, lineEnd-start)
				if _, err := f.ReadAt(line, start); err != nil {
					return err
				}
			}
			if lineEnd = offset + int64(at); !visit(line) {
				return nil
			}
		}
	}
	return nil
}
