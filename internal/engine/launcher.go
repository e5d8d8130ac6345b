package engine

import (
	"context"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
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
	Env            []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// DelaysInterrupt is set for Terragrunt, which passes one interrupt on to its engine:
	// after 15 seconds, or as soon as it gets a second one.
	DelaysInterrupt bool
	// everyInterrupt passes on the interrupts that follow the first.
	everyInterrupt bool
	// withoutTerminal keeps the process from our terminal.
	withoutTerminal bool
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
	cmd := exec.Command(Unwrapped(program), process.Args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = process.Dir, process.Stdin, process.Stdout, process.Stderr
	cmd.Env = append(cmd.Environ(), process.Env...)
	if err := runToEnd(ctx, cmd, process); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}

// WithoutTerminal is the real Launcher for a caller that draws on the terminal and reads its keys. A prompt there would wait unseen.
type WithoutTerminal struct{ subprocesses }

// Run implements [Launcher].
func (l WithoutTerminal) Run(ctx context.Context, process Process) (exitCode int, err error) {
	process.withoutTerminal = true
	return l.subprocesses.Run(ctx, process)
}

// AsTyped is the real Launcher, for a command line that was meant for the engine itself.
// Each interrupt reaches the engine, which gives up at the second one.
type AsTyped struct {
	subprocesses
	// Global has the words before the subcommand, such as -chdir=DIR. They are passed on as they are, for the engine to judge.
	Global []string
}

// Run implements [Launcher].
func (l AsTyped) Run(ctx context.Context, process Process) (exitCode int, err error) {
	if inSandbox := strings.HasPrefix(process.Args[0], "-chdir="); !inSandbox {
		process.Args = slices.Concat(l.Global, process.Args)
	}
	// The engine starts where we did, which is what path.cwd gives.
	process.Dir, process.everyInterrupt = "", true
	return l.subprocesses.Run(ctx, process)
}

// interruptGap keeps two interrupts from arriving as one.
const interruptGap = 250 * time.Millisecond

// runToEnd runs cmd. It is interrupted when ctx ends or when we die, whichever comes first.
func runToEnd(ctx context.Context, cmd *exec.Cmd, process Process) error {
	shared, err := start(cmd, !process.withoutTerminal)
	if err != nil {
		return err
	}
	defer shared.release()
	dismiss := sync.OnceFunc(watchOver(cmd.Process, process.DelaysInterrupt))
	defer dismiss()
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	dismiss()
	later := make(chan os.Signal, 1)
	if process.everyInterrupt {
		signal.Notify(later, os.Interrupt, syscall.SIGTERM)
		defer signal.Stop(later)
	} else {
		shared.disableInterruptKey()
	}
	for {
		if !shared.wasSignalled() {
			_ = interrupt(cmd.Process) // it may have ended already
			if process.DelaysInterrupt {
				time.Sleep(interruptGap)
				_ = interrupt(cmd.Process)
			}
		}
		select {
		case err := <-ended:
			return err
		case <-later:
		}
	}
}
