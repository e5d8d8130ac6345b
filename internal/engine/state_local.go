package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/userfile"
)

const defaultStateFile = "terraform.tfstate"

// localStateFile returns the file in which the local backend keeps state, absolute or relative to the engine's directory.
// It is empty for any other backend.
func (e Engine) localStateFile(env []string, args Args) (path string, inDefaultWorkspace bool) {
	var initialised struct {
		Backend struct {
			Type   string
			Config struct {
				Path         string
				WorkspaceDir string `json:"workspace_dir"`
			}
		}
		StateStore struct{ Type string } `json:"state_store"`
	}
	content, _ := os.ReadFile(filepath.Join(e.DataDir(), "terraform.tfstate")) // absent without a backend block
	_ = json.Unmarshal(content, &initialised)
	if cmp.Or(initialised.StateStore.Type, initialised.Backend.Type, "local") != "local" {
		return "", false
	}
	workspace, config := e.Workspace(), initialised.Backend.Config
	for _, setting := range env {
		if name, isWorkspace := strings.CutPrefix(setting, "TF_WORKSPACE="); isWorkspace {
			workspace = name
		}
	}
	path = cmp.Or(config.Path, defaultStateFile)
	if workspace != "default" {
		path = filepath.Join(cmp.Or(config.WorkspaceDir, "terraform.tfstate.d"), workspace, defaultStateFile)
	}
	return cmp.Or(args.Last("state"), path), workspace == "default"
}

// writtenStateFile returns the path of the file that an apply with these settings and flags writes. It is empty for other backends than the local one.
func (e Engine) writtenStateFile(env []string, args Args) string {
	file, _ := e.localStateFile(env, args)
	if file == "" {
		return ""
	}
	return userfile.Within(e.Dir, cmp.Or(args.Last("state-out"), file))
}

// LocalBackup is the local backend's backup file, as it was at one time. The engine overwrites it whenever
// state changes, and a change of the baseline alone must not cost the operator the state from before their last apply.
// The zero value is that of another backend.
type LocalBackup struct {
	file string
	// content is nil for a file that is not there.
	content []byte
	// state is what readState gave at that time.
	state     *stateContent
	readState func() *stateContent
}

// LocalBackup reads the backup that an apply would overwrite.
func (e Engine) LocalBackup(ctx context.Context, access StateAccess) LocalBackup {
	b, stateFile := e.backupOf(ctx, access.Env, access.flags())
	b.readState = func() *stateContent {
		content, _ := userfile.Read(stateFile) // the engine reports a state that cannot be read
		if state := withoutBaseline(content); state != nil || len(content) == 0 {
			return state
		}
		decrypted, _ := e.State(ctx, access)
		return withoutBaseline(decrypted.content)
	}
	if b.file != "" {
		b.state = b.readState()
	}
	return b
}

func (e Engine) backupOf(ctx context.Context, env []string, args Args) (b LocalBackup, stateFile string) {
	dir, err := e.ModuleDir(ctx)
	stateFile = Engine{Dir: dir}.writtenStateFile(env, args)
	if err != nil || stateFile == "" || args.Last("backup") == "-" {
		return LocalBackup{}, ""
	}
	b.file = userfile.Within(dir, cmp.Or(args.Last("backup"), stateFile+".backup"))
	if b.content, err = userfile.Read(b.file); err != nil {
		return LocalBackup{}, ""
	}
	return b, stateFile
}

// Restore puts the backup back, or removes one where there was none.
func (b LocalBackup) Restore() error {
	if b.file == "" {
		return nil
	}
	if err := userfile.Update(b.file, func([]byte) ([]byte, error) { return b.content, nil }); err != nil {
		return fmt.Errorf("cannot put the earlier backup of state back: %w", err)
	}
	return nil
}

// RestoreIfOnlyBaselineChanged puts the backup back after an apply that changed only the baseline.
// Without tfsift, that apply would have changed nothing, and the engine would have made no backup.
func (b LocalBackup) RestoreIfOnlyBaselineChanged() {
	if b.state != nil && reflect.DeepEqual(b.state, b.readState()) {
		_ = b.Restore() // failing that, the backup is still the state from before this apply
	}
}

// stateContent is what makes two state files differ, to the engines.
type stateContent struct {
	Outputs   json.RawMessage
	Resources []json.RawMessage
	Checks    json.RawMessage `json:"check_results"`
}

// withoutBaseline returns nil for a state that is missing or encrypted.
func withoutBaseline(state []byte) *stateContent {
	var compact bytes.Buffer
	var content stateContent
	if json.Compact(&compact, state) != nil || json.Unmarshal(compact.Bytes(), &content) != nil || content.Resources == nil {
		return nil
	}
	content.Resources = slices.DeleteFunc(content.Resources, isBaselineResource)
	return &content
}
