package transcript

import (
	"bufio"
	"errors"
	"io"
	"slices"
)

// maxLine is the longest line that is read. A longer one counts as damaged.
const maxLine = 128 << 20

// reader streams records, in memory that follows the longest line.
type reader struct {
	parser
	buffered *bufio.Reader
	long     []byte
}

// stream visits every record of src. It returns the number of damaged lines,
// and the length of src up to its last newline.
func (r *reader) stream(src io.Reader, visit func(*record)) (damaged int, end int64, err error) {
	if r.buffered == nil {
		// Small enough to stay in the processor's cache between the read and the parse.
		r.buffered = bufio.NewReaderSize(nil, 256<<10)
	}
	r.buffered.Reset(src)
	for {
		line, length, err := r.readLine()
		if length > maxLine || !r.line(line, visit) {
			damaged++
		}
		if errors.Is(err, io.EOF) {
			return damaged, end, nil
		} else if err != nil {
			return damaged, end, err
		}
		end += int64(length)
	}
}

func (r *reader) readLine() (line []byte, length int, err error) {
	r.long = r.long[:0]
	for {
		line, err = r.buffered.ReadSlice('\n')
		more := err != nil && errors.Is(err, bufio.ErrBufferFull)
		if length += len(line); !more && length == len(line) {
			return line, length, err
		}
		if length <= maxLine {
			if length > cap(r.long) {
				r.long = slices.Grow(r.long, length)
			}
			r.long = append(r.long, line...)
		}
		if !more {
			return r.long, length, err
		}
	}
}
