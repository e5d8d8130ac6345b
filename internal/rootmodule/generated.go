package rootmodule

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

// generateFlag has a plan write the configuration of what it imports. That file is the plan's result and no part of what it read.
const generateFlag = "generate-config-out"

// generatedFile returns the file that our own plan of the root module in dir was to generate, or nothing.
func (r *Root) generatedFile(dir string) string {
	file := r.Engine.PlanArgs.Last(generateFlag)
	if file == "" || r.File != "" {
		return ""
	}
	file = userfile.Within(dir, file)
	return filepath.Join(resolved(filepath.Dir(file)), filepath.Base(file))
}

// withoutGenerated opens directories as they were when the root module in dir was planned.
func (r *Root) withoutGenerated(dir string) func(string) fs.FS {
	generated := r.generatedFile(dir)
	return func(opened string) fs.FS {
		if generated == "" || resolved(opened) != filepath.Dir(generated) {
			return os.DirFS(opened)
		}
		return hiding{os.DirFS(opened), filepath.Base(generated)}
	}
}

// hiding is a directory that does not list one of its files.
type hiding struct {
	fs.FS
	name string
}

func (h hiding) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(h.FS, name)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return name == "." && entry.Name() == h.name }), err
}

// generateAgain makes a plan in a sandbox see the generated file as empty, and generate into one that is thrown away.
func (r *Root) generateAgain(replan *Replan) error {
	generated := r.generatedFile(replan.Overlay.Dir)
	if generated == "" || replan.Overlay.Dir == "" {
		return nil
	}
	// The engine wants a file that does not exist yet.
	beside, err := r.loader.scratch.File("generated")
	replan.Overlay.Files = append(slices.Clip(replan.Overlay.Files), model.FileEdit{File: generated})
	replan.Inputs.Args = append(slices.Clip(replan.Inputs.Args), engine.ValueArg(generateFlag, beside+".tf"))
	return err
}
