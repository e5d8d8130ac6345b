package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

const (
	terminalInterval = 200 * time.Millisecond
	logInterval      = 15 * time.Second
	clearLine        = "\r\x1b[K"
)

// meter shows on standard error how far long work has come: on one line of a terminal, or now and then in a log.
// On a terminal it draws only when there is news, so that it does not wipe out a prompt of ssh or a credential helper.
type meter struct {
	out        io.Writer
	onTerminal bool
	started    time.Time
	done       chan struct{}

	mu            sync.Mutex
	latest, shown model.Progress
	stopped       bool
}

func (a *app) startMeter() *meter {
	m := &meter{out: a.Stderr, onTerminal: isTerminal(a.Stderr), started: time.Now(), done: make(chan struct{})}
	interval := logInterval
	if m.onTerminal {
		interval = terminalInterval
	}
	m.update(model.Progress{Step: "Starting"})
	go func() {
		for {
			select {
			case <-m.done:
				return
			case <-time.After(interval):
				m.mu.Lock()
				m.draw()
				m.mu.Unlock()
			}
		}
	}()
	return m
}

// update draws a new step at once, which is before its engine can ask anything.
func (m *meter) update(progress model.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.latest = progress; m.onTerminal && progress.Step != m.shown.Step {
		m.draw()
	}
}

func (m *meter) draw() {
	switch text := describeProgress(m.latest, time.Since(m.started)); {
	case m.stopped:
	case !m.onTerminal:
		fmt.Fprintln(m.out, text)
	case m.latest != m.shown:
		fmt.Fprint(m.out, clearLine, text, " ")
		m.shown = m.latest
	}
}

func (m *meter) stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	close(m.done)
	if m.stopped = true; m.onTerminal {
		fmt.Fprint(m.out, clearLine)
	}
}

func describeProgress(progress model.Progress, elapsed time.Duration) string {
	elapsed = elapsed.Round(time.Second)
	if progress.Resources == 0 {
		return fmt.Sprintf("%s (%s)", progress.Step, elapsed)
	}
	return fmt.Sprintf("%s: %s (%s)", progress.Step, phrase.Count(progress.Resources, "resource"), elapsed)
}
