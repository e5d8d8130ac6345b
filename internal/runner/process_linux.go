package runner

import "syscall"

// detached also has the kernel interrupt the engine if we are killed, so that it saves state and unlocks.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGINT}
}
