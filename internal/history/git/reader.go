package git

import (
	"bufio"
	"errors"
	"io"
	"os/exec"
)

// ErrMissing is the error for an object that the repository lacks, as a partial clone does.
var ErrMissing = errors.New("git cannot read the object")

// reader is a git process that answers one request after another.
type reader struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func startReader(dir string, args ...string) (*reader, error) {
	cmd := command(dir, args...)
	requests, inErr := cmd.StdinPipe()
	answers, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &reader{cmd, requests, bufio.NewReaderSize(answers, 64<<10)}, nil
}

// ask sends requests without waiting, because git stops reading them while its answers are not read.
func (r *reader) ask(requests string) {
	go func() { _, _ = io.WriteString(r.requests, requests) }() // if git has ended, reading its answer fails
}

func (r *reader) stop() {
	if r != nil {
		_ = r.cmd.Process.Kill() // it only reads, so nothing is lost
		_ = r.cmd.Wait()
	}
}
