package report

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/tfsift/tfsift/model"
)

var workingDir = sync.OnceValues(os.Getwd)

// relative returns l as seen from the working directory, with forward slashes,
// so that a report reads the same on every machine.
func relative(l model.Location) model.Location {
	if dir, err := workingDir(); err == nil && filepath.IsAbs(l.File) {
		if file, err := filepath.Rel(dir, l.File); err == nil {
			l.File = file
		}
	}
	l.File = filepath.ToSlash(l.File)
	return l
}
