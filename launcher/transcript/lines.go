package transcript

import (
	"bufio"
	"errors"
	"io"
)

// maxLine is the longest line that is read. A longer one counts as damaged.
const maxLine = 128 << 20

// reader streams records, in memory that follows the longest line.
type reader struct {
	parser
	buffered *bufio.Reader
	long     []byte
}

type source interface {
	io.Reader
	io.ReaderAt
}

// stream visits every record of src. It returns the number of damaged lines,
// and the length of src up to its last newline.
func (r *reader) stream(src source, visit func(*record)) (damaged int, end int64, err error) {
	if r.buffered == nil {
		// Small enough to stay in the processor's cache between the read and the parse.
		r.buffered = bufio.NewReaderSize(nil, 256<<10)
	}
	r.buffered.Reset(src)
	for {
		line, length, err := r.readLine(src, end)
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

// readLine returns the line that starts at the given offset of src. One that
// overflows the buffer is measured first and then read again, so that it takes
// no more than its length, and one past the limit takes nothing.
func (r *reader) readLine(src io.ReaderAt, offset int64) (line []byte, length int, err error) {
	for more := true; more; length += len(line) {
		line, err = r.buffered.ReadSlice('\n')
		more = err != nil && errors.Is(err, bufio.ErrBufferFull)
	}
	if length == len(line) || length > maxLine {
		return line, length, err
	}
	if length > cap(r.long) {
		r.long = make([]byte, length+length/8)
	}
	if n, failed := src.ReadAt(r.long[:length], offset); n < length {
		return r.long[:n], length, failed
	}
	return r.long[:length], length, err
}
