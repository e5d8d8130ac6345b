package engine

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/windows"
)

// terminal has nothing to do here: a process in a group of its own keeps the console, and Ctrl-C does not reach it.
type terminal struct{}

func start(cmd *exec.Cmd, _ bool) (*terminal, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return nil, cmd.Start()
}

func (*terminal) wasSignalled() bool   { return false }
func (*terminal) disableInterruptKey() {}
func (*terminal) release()             {}

// interrupt sends Ctrl-Break, the one console event that can be aimed at a group. The engines take it as Ctrl-C.
func interrupt(process *os.Process) error {
	return windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(process.Pid))
}

// watchOver does nothing: if we are killed, the engine runs to its end.
func watchOver(*os.Process, bool) (dismiss func()) { return func() {} }

// Become runs a program on our console, from which it gets its own interrupts, and returns its exit code.
func Become(program string, args []string) (exitCode int, err error) {
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}
