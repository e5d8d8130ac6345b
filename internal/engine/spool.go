package engine

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"
)

const spoolInterval = 20 * time.Millisecond

// spool carries an engine's output through a private file. With a pipe, our
// death would kill the engine at its next write, with state unsaved and locked.
type spool struct {
	writer, reader *os.File
	stop, stopped  chan struct{}
}

func newSpool(to io.Writer) (*spool, error) {
	writer, err := os.CreateTemp("", "tfsift-output-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary file; set TMPDIR to a writable directory: %w", err)
	}
	reader, err := os.Open(writer.Name())
	_ = os.Remove(writer.Name()) // Windows refuses until the file is closed
	if err != nil {
		_ = writer.Close()
		return nil, err
	}
	s := &spool{writer, reader, make(chan struct{}), make(chan struct{})}
	go s.follow(to)
	return s, nil
}

// follow drops write errors: a closed output is no reason to stop an engine.
func (s *spool) follow(to io.Writer) {
	defer close(s.stopped)
	for {
		select {
		case <-s.stop:
			_, _ = io.Copy(to, s.reader)
			return
		case <-time.After(spoolInterval):
			_, _ = io.Copy(to, s.reader)
		}
	}
}

// close returns once all output has been passed on.
func (s *spool) close() {
	close(s.stop)
	<-s.stopped
	_ = s.reader.Close()
	_ = s.writer.Close()
	_ = os.Remove(s.writer.Name())
}

// runSpooled is run for the subcommands that hold the state lock. Their two outputs are written concurrently.
func (e Engine) runSpooled(ctx context.Context, call invocation) error {
	for _, stream := range []*io.Writer{&call.stdout, &call.stderr} {
		s, err := newSpool(*stream)
		if err != nil {
			return err
		}
		defer s.close()
		*stream = s.writer
	}
	return e.run(ctx, call)
}
