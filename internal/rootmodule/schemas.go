package rootmodule

import (
	"bytes"
	"context"
	"os"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// FetchSchemas gets the providers' schemas for the next [Root.Classify], and reports whether they are new.
func (r *Root) FetchSchemas(ctx context.Context, progress func(model.Progress)) bool {
	return r.Initialised() && r.loader.schemas.Fetch(ctx, r.Engine, progress)
}

// RequireSchemas insists on schemas, which a review can do without. A root that has only the built-in provider has no cached ones.
func (r *Root) RequireSchemas(ctx context.Context, progress func(model.Progress)) (model.Schemas, error) {
	r.FetchSchemas(ctx, progress)
	if schemas := r.loader.schemas.Lookup(r.Dir, r.Plan); schemas != nil {
		return schemas, nil
	}
	output, err := r.Engine.Schemas(ctx)
	if err != nil {
		return nil, engine.Redacted(err, r.Plan.Secrets)
	}
	return planparse.ReadSchemas(bytes.NewReader(output))
}

// Initialised reports whether the engine can answer without installing anything.
func (r *Root) Initialised() bool {
	if r.Engine.Kind == engine.Terragrunt {
		// Terragrunt would download and initialise on its own.
		return r.SavedFile != ""
	}
	_, err := os.Stat(r.Engine.DataDir())
	return err == nil
}
