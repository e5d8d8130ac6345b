package engine

import (
	"context"
	"io"
	"slices"
	"strings"
)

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

// Streams is the standard streams of a run. Stdout and Stderr are written from two goroutines.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs the engine with exactly these arguments.
func (e Engine) Run(ctx context.Context, streams Streams, subcommand string, flags Args, operands ...string) error {
	return e.runSpooled(ctx, invocation{
		command: []string{subcommand}, flags: flags, operands: operands, stdin: streams.Stdin, stdout: streams.Stdout, stderr: streams.Stderr,
	})
}

// ShowText returns the saved plan at an absolute path as the engine prints it for people.
func (e Engine) ShowText(ctx context.Context, file string, flags Args) (string, error) {
	var text []byte
	read := func(stream io.Reader) (err error) {
		text, err = io.ReadAll(stream)
		return err
	}
	err := e.show(ctx, read, file, flags)
	return string(text), err
}
