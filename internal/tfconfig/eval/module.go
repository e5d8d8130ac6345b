package eval

import (
	"path/filepath"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// Module is the source files of the root module or of one module call.
type Module interface {
	// Find returns the block that declares something, or nil.
	Find(tfconfig.Key) *tfconfig.Block
	// All returns all that the module declares.
	All() *tfconfig.Contents
	// Child returns the module that this one calls by name, or nil if its files are not at hand.
	Child(call string) Module
	// Dir is the value of path.module.
	Dir() string
}

// loadedModule is a module of [tfconfig.Sources].
type loadedModule struct {
	sources *tfconfig.Sources
	module  *tfconfig.Module
}

// loaded returns a module of the sources, or nil if it has no files.
func loaded(sources *tfconfig.Sources, path model.ModulePath) Module {
	if m := sources.Modules[path]; m != nil && len(m.Files) > 0 {
		return loadedModule{sources, m}
	}
	return nil
}

func (m loadedModule) Find(key tfconfig.Key) *tfconfig.Block { return m.module.Find(key) }

func (m loadedModule) All() *tfconfig.Contents { return m.module.Contents }

func (m loadedModule) Child(call string) Module {
	return loaded(m.sources, m.module.Path().Child(call))
}

func (m loadedModule) Dir() string {
	dir, err := filepath.Rel(m.sources.Root().Dir, m.module.EngineDir())
	if err != nil {
		dir = m.module.EngineDir()
	}
	return filepath.ToSlash(dir)
}

// noModule stands in where a module's files are missing.
type noModule struct{}

func (noModule) Find(tfconfig.Key) *tfconfig.Block { return nil }
func (noModule) All() *tfconfig.Contents           { return tfconfig.NewContents() }
func (noModule) Child(string) Module               { return nil }
func (noModule) Dir() string                       { return "" }
