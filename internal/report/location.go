package report

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/tfsift/tfsift/model"
)

// Site says where a root is in its repository, for the formats that a git host shows.
type Site interface {
	// Name tells the root from all others, the same in every run.
	Name() string
	// Dir names the root module's directory for people.
	Dir() string
	// Source returns the committed line behind a diff, from the top of the repository, or else nowhere.
	Source(*model.Diff) model.Location
	// Anchor returns the file that stands for the whole root.
	Anchor() string
}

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
