package ui

import (
	"fmt"
	"runtime/debug"

	tea "charm.land/bubbletea/v2"
)

// callback is a message that is the rest of some work: the part that runs on the screen's goroutine.
type callback func()

// queue runs work in the background, one piece at a time and in order. Unlike
// a command of Bubble Tea, work that was added is done even if the screen closes.
type queue struct{ last chan struct{} }

func (q *queue) add(work func() callback) tea.Cmd {
	before, done, result := *q, make(chan struct{}), make(chan callback, 1)
	q.last = done
	go func() {
		defer close(done)
		defer func() {
			// On the screen's goroutine a panic restores the terminal first.
			if cause := recover(); cause != nil {
				report := fmt.Sprintf("%v\n\n%s", cause, debug.Stack())
				result <- func() { panic(report) }
			}
		}()
		before.wait()
		result <- work()
	}()
	return func() tea.Msg { return <-result }
}

// wait returns when all that was added so far is done.
func (q queue) wait() {
	if q.last != nil {
		<-q.last
	}
}
