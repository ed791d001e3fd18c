package plugin

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"claudecut/launcher/claude"
	"claudecut/launcher/prune"
)

func init() {
	on("SessionStart", startSweep)
	on("sweep", func(*Event, *Answer) error { return prune.Sweep(time.Now()) })
}

// startSweep hands the sweep to a process of its own, since it may read every transcript.
func startSweep(e *Event, _ *Answer) error {
	if due, err := prune.SweepDue(e.Transcript, time.Now()); !due {
		return err
	}
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	_, err = w.WriteString(`{"hook_event_name":"sweep"}`)
	cmd := exec.Command(claude.Self(), "hook")
	cmd.Stdin, cmd.SysProcAttr = r, &syscall.SysProcAttr{Setsid: true}
	if err = errors.Join(err, w.Close(), cmd.Start()); err != nil {
		return err
	}
	return syscall.Setpriority(syscall.PRIO_PROCESS, cmd.Process.Pid, 19)
}
