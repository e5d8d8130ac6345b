package engine

import (
	"bytes"
	"path/filepath"
)

// PathWatch is a writer that notes whether a text mentions a path in a scratch directory, such as a sandbox.
type PathWatch struct {
	name []byte
	// window starts with the end of the last write, where the name may have begun.
	window []byte
	Seen   bool
}

// Watch returns a watch for the paths that s has given out.
func (s *Scratch) Watch() *PathWatch { return &PathWatch{name: []byte(filepath.Base(s.path))} }

func (w *PathWatch) Write(chunk []byte) (int, error) {
	w.window = append(w.window, chunk...)
	w.Seen = w.Seen || bytes.Contains(w.window, w.name)
	w.window = append(w.window[:0], w.window[max(len(w.window)-len(w.name), 0):]...)
	return len(chunk), nil
}
