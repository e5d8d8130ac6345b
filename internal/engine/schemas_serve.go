package engine

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/tfsift/tfsift/internal/schemaserver"
	"github.com/tfsift/tfsift/planparse"
)

// queryWithoutProviders runs a query that needs no more of the providers than their schemas: those of the types in a saved
// plan, if one is given. The cached ones take the providers' place, unless the engine fails with them.
func (e Engine) queryWithoutProviders(ctx context.Context, savedPlan string, call invocation, read func(io.Reader) error) error {
	var scratch Scratch
	defer scratch.Remove()
	alone := call
	alone.env = slices.Concat(call.env, lazyCollection(savedPlan, call.input))
	if server, err := e.serveSchemas(savedPlan, &scratch); err == nil {
		defer server.Stop()
		alone.env = append(alone.env, server.Setting())
		if err := e.query(ctx, read, alone); !Failed(err) {
			return err
		}
	} else if _, hasProviders := lockedVersions(e.Dir); !hasProviders && e.Kind != Terragrunt {
		call = alone
	}
	return e.query(ctx, read, call)
}

// lazyCollection returns the setting that has an engine collect its garbage less often, which saves it a sixth of
// its time. That takes memory, so it is only for a small plan or state, and for a run that starts no provider.
func lazyCollection(savedPlan string, state []byte) []string {
	const smallPlan, smallState = 128 << 10, 2 << 20 // a saved plan is compressed
	info, err := os.Stat(savedPlan)
	isSmallPlan := err == nil && info.Size() <= smallPlan
	isSmallState := state != nil && len(state) <= smallState
	if isSmall := isSmallPlan || isSmallState; !isSmall || os.Getenv("GOGC") != "" {
		return nil
	}
	return []string{"GOGC=400"}
}

func (e Engine) serveSchemas(savedPlan string, scratch *Scratch) (*schemaserver.Server, error) {
	// Terragrunt may run init first, which would not install a provider that seems to be running.
	if e.Cache == nil || e.Kind == Terragrunt || os.Getenv(schemaserver.Variable) != "" {
		return nil, errors.ErrUnsupported
	}
	archive, _ := e.Cache.archive(e.Dir)
	if archive == nil {
		return nil, fs.ErrNotExist
	}
	var types map[string]bool
	var err error
	if savedPlan != "" {
		if types, err = planparse.PossibleTypes(savedPlan); err != nil {
			return nil, err
		}
	}
	schemas, err := unpackSchemas(archive, types)
	if err != nil {
		return nil, err
	}
	dir, err := scratch.dir("")
	if err != nil {
		return nil, err
	}
	return schemaserver.Start(schemas, dir)
}
