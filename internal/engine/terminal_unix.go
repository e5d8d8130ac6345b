//go:build unix

package engine

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"
	"golang.org/x/sys/unix"
)

// terminal is our terminal while an engine shares it, so that ssh, sudo or a credential helper can ask there.
// Only a process of our own group may read from it, so Ctrl-C reaches that engine by itself. It is nil for an engine that runs apart.
type terminal struct {
	device *os.File
	// witness is an idle process of our group, and witnessed is closed when it has ended. A signal that ends it has reached the engine too.
	witness   *exec.Cmd
	witnessed chan struct{}
	// settings, if set, are to be restored.
	settings *term.State
}

// start starts an engine: on our terminal if it may and there is one, and else in a session of its own.
func start(cmd *exec.Cmd, mayShare bool) (*terminal, error) {
	if _, err := os.Stat(shell); err == nil && mayShare {
		if device, err := os.Open("/dev/tty"); err == nil {
			return startOn(device, cmd)
		}
	}
	cmd.SysProcAttr = detached()
	return nil, cmd.Start()
}

func startOn(device *os.File, cmd *exec.Cmd) (*terminal, error) {
	t := &terminal{device: device}
	if err := startIgnoringHangUp(cmd); err != nil {
		t.release()
		return nil, err
	}
	t.startWitness()
	return t, nil
}

// startIgnoringHangUp lets a process outlive the terminal. An engine would die with state unsaved, and now gets our interrupt instead.
func startIgnoringHangUp(cmd *exec.Cmd) error {
	hangUps.mu.Lock()
	defer hangUps.mu.Unlock()
	if hangUps.isSet {
		signal.Ignore(syscall.SIGHUP)
		defer signal.Notify(hangUps.caught, syscall.SIGHUP)
	}
	return cmd.Start()
}

func (t *terminal) startWitness() {
	witness, witnessed := exec.Command(shell, "-c", "read -r line"), make(chan struct{})
	t.witness, t.witnessed = nil, nil
	if _, err := witness.StdinPipe(); err != nil || startIgnoringHangUp(witness) != nil {
		return
	}
	t.witness, t.witnessed = witness, witnessed
	go func() {
		_ = witness.Wait() // it ends only by a signal
		close(witnessed)
	}()
}

// wasSignalled reports whether the signal that we have just got went to the engine too, as Ctrl-C does and `kill PID` does not.
func (t *terminal) wasSignalled() bool {
	if t == nil {
		return false
	}
	const patience = time.Second
	select {
	case <-t.witnessed:
		t.startWitness()
		return true
	case <-time.After(patience):
		return false
	}
}

// disableInterruptKey keeps a second Ctrl-C from the engine, which would exit with state unsaved.
func (t *terminal) disableInterruptKey() {
	if t == nil {
		return
	}
	// A job in the background would be stopped for changing the settings, and gets no keys.
	foreground, err := unix.IoctlGetInt(int(t.device.Fd()), unix.TIOCGPGRP) //nolint:gosec // a descriptor fits
	if err != nil || foreground != syscall.Getpgrp() {
		return
	}
	if t.settings, err = term.GetState(t.device.Fd()); err == nil {
		deaf := *t.settings
		deaf.Lflag &^= unix.ISIG
		_ = term.SetState(t.device.Fd(), &deaf) // the terminal may have closed
	}
}

func (t *terminal) release() {
	if t == nil {
		return
	}
	if t.witness != nil {
		_ = t.witness.Process.Kill() // it may have ended already
	}
	if t.settings != nil {
		_ = term.SetState(t.device.Fd(), t.settings) // as above
	}
	_ = t.device.Close()
}
