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

	mu            sync.Mutex
	latest, shown model.Progress
	stopped       bool
}

func (a *app) startMeter() *meter {
	m := &meter{out: a.Stderr, onTerminal: isTerminal(a.Stderr), started: time.Now()}
	interval := logInterval
	if m.onTerminal {
		interval = terminalInterval
	}
	m.update(model.Progress{Step: "Starting"})
	m.drawEvery(interval)
	return m
}

func (m *meter) drawEvery(interval time.Duration) {
	time.AfterFunc(interval, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if !m.stopped {
			m.draw()
			m.drawEvery(interval)
		}
	})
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
	text := m.latest.Step
	if m.latest.Resources > 0 {
		text += ": " + phrase.Count(m.latest.Resources, "resource")
	}
	switch text += " (" + time.Since(m.started).Round(time.Second).String() + ")"; {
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
	if m.stopped = true; m.onTerminal {
		fmt.Fprint(m.out, clearLine)
	}
}
