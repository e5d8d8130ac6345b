package engine

import (
	"context"
	"io"
	"os/exec"
	"sync"
	"time"
)

// Launcher starts programs. Tests put a fake engine behind it.
type Launcher interface {
	// Finds reports whether a program is installed.
	Finds(program string) bool
	// Run waits for the process to end, and interrupts it once if ctx ends first. The error is for a process that could not run.
	Run(ctx context.Context, process Process) (exitCode int, err error)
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
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// DelaysInterrupt is set for Terragrunt, which passes one interrupt on to its engine:
	// after 15 seconds, or as soon as it gets a second one.
	DelaysInterrupt bool
	// everyInterrupt passes on the interrupts that follow the first.
	everyInterrupt bool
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
	_, err := find(program)
	return err == nil
}

func (subprocesses) Run(ctx context.Context, process Process) (exitCode int, err error) {
	program, err := find(process.Program)
	if err != nil {
		return 0, err
	}
	cmd := exec.Command(program, process.Args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = process.Dir, process.Stdin, process.Stdout, process.Stderr
	cmd.Env = append(cmd.Environ(), process.Env...)
	forget, err := feedVariables(cmd, process.Variables)
	if err != nil {
		return 0, err
	}
	defer forget()
	if err := runDetached(ctx, cmd, process); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}

// interruptGap keeps two interrupts from arriving as one.
const interruptGap = 250 * time.Millisecond

// runDetached runs cmd out of the terminal's reach. It is interrupted when ctx ends or when we die, whichever comes first.
func runDetached(ctx context.Context, cmd *exec.Cmd, process Process) error {
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	dismiss := sync.OnceFunc(watchOver(cmd.Process, process.DelaysInterrupt))
	defer dismiss()
	ended := make(chan struct{})
	defer close(ended)
	defer context.AfterFunc(ctx, func() {
		dismiss()
		_ = interrupt(cmd.Process) // it may have ended already
		if process.DelaysInterrupt {
			time.Sleep(interruptGap)
			_ = interrupt(cmd.Process)
		}
		if process.everyInterrupt {
			relayInterrupts(cmd.Process, ended)
		}
	})()
	return cmd.Wait()
}
