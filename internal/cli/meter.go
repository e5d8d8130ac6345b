package cli

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

const (
	terminalInterval = 200 * time.Millisecond
	logInterval      = 15 * time.Second
	clearLine        = "\r\x1b[K"
)

// meter shows on standard error how long work is coming along: on one line of
// a terminal, or now and then in a log. Quick work shows nothing.
type meter struct {
	latest        atomic.Pointer[model.Progress]
	done, stopped chan struct{}
}

func (a *app) startMeter() *meter {
	m := &meter{done: make(chan struct{}), stopped: make(chan struct{})}
	m.update(model.Progress{Step: "Starting"})
	if isTerminal(a.Stderr) {
		go m.show(a.Stderr, terminalInterval, clearLine, "")
	} else {
		go m.show(a.Stderr, logInterval, "", "\n")
	}
	return m
}

func (m *meter) update(progress model.Progress) { m.latest.Store(&progress) }

func (m *meter) stop() {
	close(m.done)
	<-m.stopped
}

func (m *meter) show(out io.Writer, interval time.Duration, erase, end string) {
	defer close(m.stopped)
	started, shown := time.Now(), ""
	for {
		select {
		case <-m.done:
			fmt.Fprint(out, shown)
			return
		case <-time.After(interval):
			fmt.Fprint(out, erase, describeProgress(*m.latest.Load(), time.Since(started)), end)
			shown = erase
		}
	}
}

func describeProgress(progress model.Progress, elapsed time.Duration) string {
	elapsed = elapsed.Round(time.Second)
	if progress.Resources == 0 {
		return fmt.Sprintf("%s (%s)", progress.Step, elapsed)
	}
	return fmt.Sprintf("%s: %s (%s)", progress.Step, phrase.Count(progress.Resources, "resource"), elapsed)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
