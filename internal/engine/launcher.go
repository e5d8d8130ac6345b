package engine

import (
	"context"
	"io"
	"os/exec"
	"sync"
)

// Launcher starts programs. Tests put a fake engine behind it.
type Launcher interface {
	// Finds reports whether a program is installed.
	Finds(program string) bool
	// Run waits for the process to end, and interrupts it once if ctx ends first. The error is for a process that could not run.
	Run(ctx context.Context, process Process) (succeeded bool, err error)
}

// Process is one run of a program.
type Process struct {
	Program string
	Args    []string
	Dir     string
	// Env has NAME=VALUE settings that are added to ours.
	Env []string
	// Variables is the content of the variables file that [VariablesArg] stands for in Args.
	Variables      string
	Stdout, Stderr io.Writer
}

func (e Engine) launcher() Launcher {
	if e.Launcher == nil {
		return subprocesses{}
	}
	return e.Launcher
}

// subprocesses is the real Launcher.
type subprocesses struct{}

func (subprocesses) Finds(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func (subprocesses) Run(ctx context.Context, process Process) (succeeded bool, err error) {
	cmd := exec.Command(process.Program, process.Args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = process.Dir, process.Stdout, process.Stderr
	cmd.Env = append(cmd.Environ(), process.Env...)
	forget, err := feedVariables(cmd, process.Variables)
	if err != nil {
		return false, err
	}
	defer forget()
	if err := runDetached(ctx, cmd); cmd.ProcessState == nil {
		return false, err
	}
	return cmd.ProcessState.Success(), nil
}

// runDetached runs cmd out of the terminal's reach. It gets one interrupt at most: when ctx ends, or when we die.
func runDetached(ctx context.Context, cmd *exec.Cmd) error {
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	dismiss := sync.OnceFunc(watchOver(cmd.Process))
	defer dismiss()
	defer context.AfterFunc(ctx, func() {
		dismiss()
		_ = interrupt(cmd.Process) // it may have ended already
	})()
	return cmd.Wait()
}
