package minish

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"
)

// maxSpill is the most that is saved of one command's output.
const maxSpill = 64 << 20

// output keeps the head and the tail of a stream in memory. Once it is longer
// than limit, a file takes it from its start.
type output struct {
	limit int
	dir   string

	head, tail []byte
	total      int64
	spill      *os.File
	spillErr   error
}

func (o *output) Write(p []byte) (int, error) {
	if o.total+int64(len(p)) > int64(o.limit) {
		o.save(p)
	}
	o.total += int64(len(p))
	n := min(len(p), o.limit/2-len(o.head))
	o.head = append(o.head, p[:n]...)
	o.tail = append(o.tail, p[n:]...)
	if extra := len(o.tail) - (o.limit - o.limit/2); extra > 0 {
		o.tail = o.tail[:copy(o.tail, o.tail[extra:])]
	}
	return len(p), nil
}

func (o *output) save(p []byte) {
	if o.spill == nil && o.spillErr == nil {
		if o.spillErr = os.MkdirAll(o.dir, 0o700); o.spillErr == nil {
			o.spill, o.spillErr = os.CreateTemp(o.dir, "*.txt")
		}
		if o.spillErr == nil {
			_, o.spillErr = o.spill.Write(append(o.head[:len(o.head):len(o.head)], o.tail...))
		}
	}
	if room := maxSpill - o.total; room > 0 && o.spillErr == nil {
		_, o.spillErr = o.spill.Write(p[:min(int64(len(p)), room)])
	}
}

// close returns the text of the reply, in which no character is cut.
func (o *output) close() string {
	if o.total <= int64(o.limit) {
		return strings.ToValidUTF8(string(o.head)+string(o.tail), "\ufffd")
	}
	head, tail := o.head, o.tail
	for i := len(head) - 1; i >= max(0, len(head)-utf8.UTFMax); i-- {
		if utf8.RuneStart(head[i]) {
			if !utf8.FullRune(head[i:]) {
				head = head[:i]
			}
			break
		}
	}
	for n := 1; n < utf8.UTFMax && len(tail) > 0 && !utf8.RuneStart(tail[0]); n++ {
		tail = tail[1:]
	}
	if o.spill != nil {
		o.spillErr = errors.Join(o.spillErr, o.spill.Close())
	}
	var where string
	switch {
	case o.spillErr != nil:
		where = fmt.Sprint("they could not be saved: ", o.spillErr)
	case o.total > maxSpill:
		where = "the first 64 MiB of the output are in " + o.spill.Name()
	default:
		where = "the whole output is in " + o.spill.Name()
	}
	clipped := o.total - int64(len(head)+len(tail))
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes clipped; %s ]\n%s", head, clipped, where, tail), "\ufffd")
}
