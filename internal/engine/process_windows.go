package engine

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// interrupt sends Ctrl-Break, the one console event that can be aimed at a group. The engines take it as Ctrl-C.
func interrupt(process *os.Process) error {
	return windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(process.Pid))
}

// watchOver does nothing: if we are killed, the engine runs to its end.
func watchOver(*os.Process, bool) (dismiss func()) { return func() {} }
