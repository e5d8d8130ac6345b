package engine

import (
	"context"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

// AsTyped is the real Launcher, for a command line that was meant for the engine itself.
// Each interrupt reaches the engine, which gives up at the second one.
type AsTyped struct {
	subprocesses
	// StartDir is set for a command line with -chdir. The engine starts there, which is what path.cwd gives.
	StartDir string
}

// Run implements [Launcher].
func (l AsTyped) Run(ctx context.Context, process Process) (exitCode int, err error) {
	if l.StartDir != "" {
		if !strings.HasPrefix(process.Args[0], "-chdir=") {
			process.Args = slices.Concat([]string{"-chdir=" + process.Dir}, process.Args)
		}
		process.Dir = l.StartDir
	}
	process.everyInterrupt = true
	return l.subprocesses.Run(ctx, process)
}

// relayInterrupts passes our interrupts on to a process until it has ended.
func relayInterrupts(to *os.Process, ended <-chan struct{}) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(interrupts)
	for {
		select {
		case <-interrupts:
			_ = interrupt(to) // it may have ended already
		case <-ended:
			return
		}
	}
}

// Streams is the standard streams of a run. Stdout and Stderr are written from two goroutines.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs the engine with exactly these arguments, of which the subcommand is the first.
func (e Engine) Run(ctx context.Context, streams Streams, args ...string) error {
	return e.runSpooled(ctx, invocation{args: args, stdin: streams.Stdin, stdout: streams.Stdout, stderr: streams.Stderr})
}

// ShowText returns the saved plan at an absolute path as the engine prints it for people.
func (e Engine) ShowText(ctx context.Context, file string, flags Args) (string, error) {
	var text []byte
	read := func(stream io.Reader) (err error) {
		text, err = io.ReadAll(stream)
		return err
	}
	err := e.show(ctx, read, file, flags.Words()...)
	return string(text), err
}
