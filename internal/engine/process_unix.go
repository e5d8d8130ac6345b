//go:build unix

package engine

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

const shell = "/bin/sh"

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func interrupt(process *os.Process) error { return process.Signal(os.Interrupt) }

// watchOver has a shell interrupt the engine if we are killed, so that it saves
// state and unlocks. Linux's parent-death signal will not do: it comes again for each
// of our threads, and at a second interrupt the engine exits, even half way through writing state.
// Where there is no shell, the engine runs to its end.
func watchOver(engine *os.Process, twice bool) (dismiss func()) {
	script := `read -r line; kill -s INT "$0"`
	if twice {
		script += `; sleep 1; kill -s INT "$0"`
	}
	watcher := exec.Command(shell, "-c", script, strconv.Itoa(engine.Pid))
	watcher.SysProcAttr = detached()
	if _, err := watcher.StdinPipe(); err != nil || watcher.Start() != nil {
		return func() {}
	}
	return func() {
		_ = watcher.Process.Kill()
		_ = watcher.Wait() // this closes the pipe, and reports only the kill
	}
}

// Become replaces this process with a program, which so gets our terminal, signals and exit code. It returns only on failure.
func Become(program string, args []string) (exitCode int, err error) {
	return 0, syscall.Exec(program, append([]string{program}, args...), os.Environ())
}
