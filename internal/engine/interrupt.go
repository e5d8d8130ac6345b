package engine

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// ErrInterrupted is the error of work that was cancelled.
var ErrInterrupted = errors.New("interrupted")

// running counts the engines that this process is waiting for.
var running atomic.Int32

// grace is how long interrupted work gets to finish a write, or to say what the engine left behind.
const grace = time.Second

// Interruptible returns a context that ends at the first interrupt, termination
// or hang-up. Until stop is called, later ones are swallowed, so that we outlive a running engine.
// So is SIGPIPE, as after `tfsift apply | head`: the write fails, and the work goes on.
func Interruptible(parent context.Context) (ctx context.Context, stop context.CancelFunc) {
	// Ignoring the signal would not do, because the engine and its provisioners would inherit that.
	closedPipes := make(chan os.Signal, 1)
	signal.Notify(closedPipes, syscall.SIGPIPE)
	ctx, restore := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
	ctx, cancel := context.WithCancel(ctx)
	hangUps.catch(true)
	go func() {
		select {
		case <-hangUps.caught:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, func() {
		cancel()
		restore()
		hangUps.catch(false)
		signal.Stop(closedPipes)
	}
}

// hangUpTrap catches the signal of a terminal that has closed.
type hangUpTrap struct {
	mu     sync.Mutex
	isSet  bool
	caught chan os.Signal
}

var hangUps = hangUpTrap{caught: make(chan os.Signal, 1)}

func (t *hangUpTrap) catch(on bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.isSet = on; on {
		signal.Notify(t.caught, syscall.SIGHUP)
	} else {
		signal.Stop(t.caught)
	}
}

// ReadLine returns the line that read gives, without the spaces at its end. It gives up when ctx ends, and leaves read waiting.
func ReadLine(ctx context.Context, read func() ([]byte, error)) (string, error) {
	var line []byte
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ErrInterrupted
	case err := <-done:
		return strings.TrimRight(string(line), " \t\r\n"), err
	}
}

// Await returns the error of work. Once ctx has ended it waits for a running
// engine, but not for a long computation, which it leaves running: the process must then exit.
func Await(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	for {
		idle := running.Load() == 0
		select {
		case err := <-done:
			return err
		case <-time.After(grace):
			if idle && running.Load() == 0 { // one engine may follow another
				return ErrInterrupted
			}
		}
	}
}
