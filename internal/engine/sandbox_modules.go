package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// redirections has directories as JSON strings: the real one of each module, by the one in the sandbox.
type redirections map[string]string

// manifest is where init has recorded the directory of each module.
type manifest struct {
	file    string
	content []byte
	Modules []struct{ Dir json.RawMessage }
}

func readManifest(dataDir string) manifest {
	m := manifest{file: filepath.Join(dataDir, "modules", "modules.json")}
	m.content, _ = os.ReadFile(m.file) // there is none without modules
	_ = json.Unmarshal(m.content, &m)  // the engine reports a broken one
	return m
}

func decodeDir(quoted json.RawMessage) (dir string) {
	_ = json.Unmarshal(quoted, &dir) // the engine reports a broken manifest
	return filepath.FromSlash(dir)
}

// dirs returns each module's directory once. One that is relative starts from the root module, which is among them.
func (m manifest) dirs() []string {
	dirs := []string{"."}
	for _, module := range m.Modules {
		dirs = append(dirs, filepath.Clean(decodeDir(module.Dir)))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// redirectModules points the engine at the sandbox for the modules that init has recorded
// by an absolute path, as it does behind a symbolic link or with an absolute TF_DATA_DIR.
func (s sandbox) redirectModules(m manifest) (redirections, error) {
	redirected, content := redirections{}, m.content
	for _, module := range m.Modules {
		if dir := decodeDir(module.Dir); s.realDirs[dir] {
			inSandbox, _ := json.Marshal(filepath.ToSlash(s.path(dir))) // a string always marshals
			content, redirected[string(inSandbox)] = bytes.ReplaceAll(content, module.Dir, inSandbox), string(module.Dir)
		}
	}
	if len(redirected) == 0 {
		return nil, nil
	}
	return redirected, s.add(model.FileEdit{File: m.file, After: content})
}

// restoreModules takes the sandbox out of a saved plan, because the apply gets path.module from there.
func restoreModules(planFile string, redirected redirections) error {
	content, err := os.ReadFile(planFile)
	if err != nil {
		return err
	}
	restored, err := planparse.WithModuleDirs(content, redirected)
	if err != nil {
		return fmt.Errorf("cannot ignore a change in a module that is installed at an absolute path while plans are encrypted; "+
			"run init with a relative TF_DATA_DIR: %w", err)
	}
	return os.WriteFile(planFile, restored, 0o600)
}
