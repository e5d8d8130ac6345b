//go:build unix

package engine

import (
	"os"
	"sync"
	"syscall"
	"time"
)

const pipeInterval = 5 * time.Millisecond

// serveFile gives content to each reader of a named pipe at path, until stop is called.
func serveFile(path string, content []byte) (stop func(), err error) {
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return nil, err
	}
	stopped := make(chan struct{})
	var server sync.WaitGroup
	server.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(pipeInterval):
				serveReader(path, content)
			}
		}
	})
	return func() {
		close(stopped)
		server.Wait()
	}, nil
}

// serveReader answers the reader that has the pipe open, if there is one.
func serveReader(path string, content []byte) {
	pipe, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	// The next reader gets a new pipe, or this one could get the content twice.
	if next := path + ".next"; syscall.Mkfifo(next, 0o600) != nil || os.Rename(next, path) != nil {
		_ = os.Remove(path) // a later reader then fails, and says so
	}
	go func() {
		defer pipe.Close()
		// On macOS a named pipe cannot be polled, so a long write must block.
		_ = syscall.SetNonblock(int(pipe.Fd()), false) //nolint:gosec // a descriptor fits
		_, _ = pipe.Write(content)                     // a reader that has gone needs no more
	}()
}
