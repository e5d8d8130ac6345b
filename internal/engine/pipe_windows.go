package engine

import "os"

// serveFile writes a private file, because a named pipe cannot have a path here.
func serveFile(path string, content []byte) (stop func(), err error) {
	return func() {}, os.WriteFile(path, content, 0o600)
}
