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
	// DelaysInterrupt is set for Terragrunt, which passes one interrupt on to its engine:
	// after 15 seconds, or as soon as it gets a second one.
	DelaysInterrupt bool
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
	if err := runDetached(ctx, cmd, process.DelaysInterrupt); cmd.ProcessState == nil {
		return false, err
	}
	return cmd.ProcessState.Success(), nil
}

// interruptGap keeps two interrupts from arriving as one.
const interruptGap = 250 * time.Millisecond

// runDetached runs cmd out of the terminal's reach. It is interrupted when ctx ends or when we die, whichever comes first.
func runDetached(ctx context.Context, cmd *exec.Cmd, twice bool) error {
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	dismiss := sync.OnceFunc(watchOver(cmd.Process, twice))
	defer dismiss()
	defer context.AfterFunc(ctx, func() {
		dismiss()
		_ = interrupt(cmd.Process) // it may have ended already
		if twice {
			time.Sleep(interruptGap)
			_ = interrupt(cmd.Process)
		}
	})()
	return cmd.Wait()
}
