package ui

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// patience only keeps a failing test from hanging.
const patience = 30 * time.Second

const (
	enter = "\r"
	tab   = "\t"
	ctrlC = "\x03"
	ctrlE = "\x05"
	ctrlU = "\x15"
	up    = "\x1b[A"
	down  = "\x1b[B"
	// esc is in the form that no following key can be mistaken for a part of.
	esc = "\x1b[27u"
)

type size struct{ width, height int }

var small, large = size{80, 24}, size{160, 45}

func atBothSizes(t *testing.T, test func(*testing.T, size)) {
	t.Helper()
	for _, s := range []size{small, large} {
		t.Run(fmt.Sprintf("%dx%d", s.width, s.height), func(t *testing.T) { test(t, s) })
	}
}

// screen is [Run] in a terminal emulator.
type screen struct {
	t        *testing.T
	keyboard *os.File
	cancel   context.CancelFunc
	ended    chan struct{}
	err      error
	size     size

	mu       sync.Mutex
	emulator *vt.Emulator
	written  bytes.Buffer
}

func open(t *testing.T, w Workflow, at size) *screen {
	t.Helper()
	input, keyboard, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &screen{t: t, keyboard: keyboard, cancel: cancel, ended: make(chan struct{}), emulator: vt.NewEmulator(at.width, at.height)}
	go io.Copy(io.Discard, s.emulator) //nolint:errcheck // this terminal answers no question, unless a test does
	go func() {
		defer close(s.ended)
		s.err = Run(ctx, w, Options{Input: input, Output: s, Title: "stack"})
	}()
	t.Cleanup(func() {
		cancel()
		<-s.ended
		keyboard.Close() // Bubble Tea's reader may outlive a cancelled run, so its end is left to the garbage collector
	})
	s.until("the screen to open", s.inAltScreen)
	s.resize(at)
	return s
}

// Write maps line ends as a terminal's driver does.
func (s *screen) Write(output []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written.Write(output)
	_, err := s.emulator.Write(bytes.ReplaceAll(output, []byte("\n"), []byte("\r\n")))
	return len(output), err
}

func (s *screen) inAltScreen() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.emulator.IsAltScreen()
}

func (s *screen) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.emulator.String()
}

// output returns every byte that the terminal has received.
func (s *screen) output() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.written.String()
}

func (s *screen) resize(to size) {
	s.mu.Lock()
	s.emulator.Resize(to.width, to.height)
	s.mu.Unlock()
	s.size = to
	s.reportSize()
}

func (s *screen) reportSize() { s.press(ansi.InBandResize(s.size.height, s.size.width, 0, 0)) }

func (s *screen) press(keys ...string) *screen {
	s.t.Helper()
	if _, err := s.keyboard.WriteString(strings.Join(keys, "")); err != nil {
		s.t.Fatal(err)
	}
	return s
}

func (s *screen) until(what string, holds func() bool) *screen {
	s.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("waited in vain for %s; the screen is:\n%s", what, s.text())
		}
		// Bubble Tea finds no size on a pipe, and its message of 0x0 may arrive after ours.
		if s.size.width > 0 && s.inAltScreen() && strings.TrimSpace(s.text()) == "" {
			s.reportSize()
		}
	}
	return s
}

// shows waits for each text. Any run of spaces and line ends counts as one space.
func (s *screen) shows(texts ...string) *screen {
	s.t.Helper()
	for _, text := range texts {
		s.until(fmt.Sprintf("%q", text), func() bool { return strings.Contains(squeezed(s.text()), text) })
	}
	return s
}

func (s *screen) lacks(texts ...string) *screen {
	s.t.Helper()
	for _, text := range texts {
		s.until(fmt.Sprintf("%q to go", text), func() bool { return !strings.Contains(squeezed(s.text()), text) })
	}
	return s
}

// at waits for the cursor to be on a row that has the text.
func (s *screen) at(text string) *screen {
	s.t.Helper()
	return s.until(fmt.Sprintf("the cursor on %q", text), func() bool {
		for row := range strings.Lines(s.text()) {
			if strings.HasPrefix(row, "›") {
				return strings.Contains(squeezed(row), text)
			}
		}
		return false
	})
}

// find filters the list, which puts the cursor on the first match.
func (s *screen) find(selector string) *screen {
	s.t.Helper()
	return s.press("/", ctrlU, selector, enter).shows("/ " + selector).lacks("enter done")
}

// end waits for [Run] to return.
func (s *screen) end() error {
	s.t.Helper()
	s.until("the end", func() bool {
		select {
		case <-s.ended:
			return true
		default:
			return false
		}
	})
	if s.inAltScreen() {
		s.t.Error("the terminal was left on its alternate screen")
	}
	return s.err
}

func (s *screen) quit() {
	s.t.Helper()
	if err := s.press(ctrlC).end(); err != nil {
		s.t.Fatal(err)
	}
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }
