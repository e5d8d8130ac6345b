//go:build unix

package runner

import "os"

func interrupt(process *os.Process) error { return process.Signal(os.Interrupt) }
