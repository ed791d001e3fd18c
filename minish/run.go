package minish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// grace is how long a stopped command has to tidy up, and how long the reply
// waits for a pipe that a background job holds open.
const grace = 100 * time.Millisecond

// run returns what the command printed, after how it failed if it did.
func (s *server) run(ctx context.Context, command, dir string) (text string, failed bool) {
	if s.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.Timeout)
		defer cancel()
	}
	out := &output{limit: s.MaxOutput, dir: s.SpillDir}
	err := execute(ctx, exec.Command(s.Shell, "-c", command), dir, out)
	text = out.close()
	var exit *exec.ExitError
	var status string
	switch {
	case err == nil:
		return cmp.Or(text, "(no output)"), false
	case errors.Is(err, context.DeadlineExceeded):
		status = "timed out after " + s.Timeout.String()
	case errors.As(err, &exit):
		status = exit.Error()
	case errors.Is(err, syscall.E2BIG):
		status = "not run: the command is longer than the system allows. Send it in parts."
	default:
		status = fmt.Sprint("not run to its end: ", err)
	}
	return strings.TrimSuffix(status+"\n"+text, "\n"), true
}

func execute(ctx context.Context, cmd *exec.Cmd, dir string, out io.Writer) error {
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	// One pipe keeps the two streams in order. A session of its own gives the
	// command a group to kill, and no terminal to ask for a password on.
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = dir, w, w, &syscall.SysProcAttr{Setsid: true}
	// Git would otherwise wait in an editor that nobody can see.
	cmd.Env = append(cmd.Environ(), "GIT_EDITOR=true")
	err = cmd.Start()
	_ = w.Close()
	if err != nil {
		return errors.Join(err, r.Close())
	}
	copied := make(chan struct{})
	go collect(r, out, copied)
	killed := make(chan struct{})
	spare := context.AfterFunc(ctx, func() {
		defer close(killed)
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		time.Sleep(grace)
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	})
	err = cmd.Wait()
	if !spare() {
		<-killed
		err = ctx.Err()
	}
	_ = r.SetReadDeadline(time.Now().Add(grace))
	<-copied
	return err
}

// collect copies r to out until its end or its deadline. After a deadline it
// goes on reading, or a background job would die at its next write.
func collect(r *os.File, out io.Writer, copied chan<- struct{}) {
	defer func() { _ = r.Close() }()
	if _, err := io.Copy(out, r); err != nil {
		// On a busy machine the deadline can pass with the last output unread.
		_ = r.SetReadDeadline(time.Time{})
		if conn, err := r.SyscallConn(); err == nil {
			_ = conn.Control(func(fd uintptr) {
				rest := make([]byte, 1<<20)
				if n, _ := syscall.Read(int(fd), rest); n > 0 {
					_, _ = out.Write(rest[:n])
				}
			})
		}
	}
	close(copied)
	_, _ = io.Copy(io.Discard, r)
}
