package rootmodule

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// An outside change or a changed input may ask to destroy a resource that has prevent_destroy. The engine then fails, and shows too little to
// review, although a plan that keeps the change would pass. So a plan that is only read is made once more without prevent_destroy.
// A plan that is applied always has it.
const (
	preventDestroy  = "prevent_destroy"
	unprotectedFile = "~~tfsift_unprotected_override.tf"
)

func isPrevented(err error) bool {
	var failure *engine.Failure
	return errors.As(err, &failure) && strings.Contains(failure.Output+failure.Stdout, "nstance cannot be destroyed")
}

// PlanToRead is [Root.PlanAgain] for a plan that is never applied, which prevent_destroy need not stop.
func (r *Root) PlanToRead(ctx context.Context, replan Replan, progress func(model.Progress)) (*Root, error) {
	if r.prevented == nil {
		if planned, err := r.PlanAgain(ctx, replan, progress); !isPrevented(err) {
			return planned, err
		}
	}
	dir, err := r.Engine.ModuleDir(ctx)
	if err != nil {
		return nil, err
	}
	replan.Overlay = engine.Overlay{Dir: dir, Files: slices.Concat(replan.Overlay.Files, unprotect(r.LoadSources(dir)))}
	return r.PlanAgain(ctx, replan, progress)
}

// unprotect returns the override files that turn prevent_destroy off.
func unprotect(sources *tfconfig.Sources) (files []model.FileEdit) {
	texts := map[string][]byte{}
	for _, m := range sources.Modules {
		var text []byte
		for name, block := range m.Blocks {
			if name.Mode == model.Managed && block.Lifecycle(preventDestroy) != nil {
				text = fmt.Appendf(text, "resource %q %q {\n  lifecycle { %s = false }\n}\n", name.Type, name.Name, preventDestroy)
			}
		}
		if text != nil {
			texts[filepath.Join(m.EngineDir(), unprotectedFile)] = text
		}
	}
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		files = append(files, model.FileEdit{File: file, After: texts[file]})
	}
	return files
}

// reviewUnprotected returns the root to review in place of r, whose plan failed. If that does not help, the failure stands.
func (r *Root) reviewUnprotected(ctx context.Context, failure error, progress func(model.Progress), more ...engine.Arg) ([]*Root, error) {
	if !isPrevented(failure) || r.GivenArgs().On("destroy") {
		return nil, failure
	}
	r.prevented = failure
	in := r.Inputs()
	in.Args = slices.Concat(in.Args, r.Engine.PlanArgs.Only("replace"), more)
	whole, err := r.PlanToRead(ctx, Replan{Step: "Planning without " + preventDestroy, Inputs: in}, progress)
	if err != nil {
		return nil, failure
	}
	whole.prevented, whole.Sources, whole.Config = failure, r.Sources, eval.New(r.Sources, whole.Plan)
	if !whole.destroysProtected() {
		return nil, failure
	}
	return []*Root{whole}, nil
}

// completed returns the root to review in place of a plan file that prevent_destroy may have stopped. The file does not have the engine's error.
func (r *Root) completed(ctx context.Context, progress func(model.Progress)) *Root {
	if !r.Plan.Errored || !r.recordsArgs() || !r.destroysProtected() || len(r.LoadSources(r.Dir).ChangedSince(r.Sources)) > 0 {
		return r
	}
	failure := r.Engine.Failure("plan")
	failure.Output = "Instance cannot be destroyed, because it has " + preventDestroy + "."
	flags := engine.Args{engine.ValueArg("lock", "false")} // whoever only reads a file may have no right to the lock
	for _, address := range r.Saved.Replace {
		flags = append(flags, engine.ValueArg("replace", address))
	}
	failed := *r
	whole, err := failed.reviewUnprotected(ctx, failure, progress, flags...)
	if err != nil {
		return r
	}
	whole[0].File = r.File
	return whole[0]
}

func (r *Root) destroysProtected() bool {
	return slices.ContainsFunc(r.Plan.Changes, func(c model.Change) bool {
		destroys := c.Action == model.Replace || c.Action == model.Delete
		return destroys && r.protects(c.Address)
	})
}

func (r *Root) protects(address model.Address) bool {
	_, block := r.Sources.Find(address.Block())
	if block == nil || block.Lifecycle(preventDestroy) == nil {
		return false
	}
	// OpenTofu allows an expression, which may be true.
	lifecycle := block.First("lifecycle")
	return lifecycle.IsSet(preventDestroy) || len(lifecycle.Attributes[preventDestroy].Expr.Variables()) > 0
}

// Unprotected reports whether the root's plan was made without prevent_destroy, and so must not be applied.
func (r *Root) Unprotected() bool { return r.prevented != nil }

// CheckPreventDestroy returns the engine's failure, unless the decisions on the root's diffs keep each object that prevent_destroy protects.
func (r *Root) CheckPreventDestroy(decisions []model.Decision) error {
	if !r.Unprotected() {
		return nil
	}
	keepsAny := false
	for i := range r.Diffs {
		d := &r.Diffs[i]
		if !d.Destroys() || !r.protects(d.Address) {
			continue
		}
		if decisions[i] != model.Ignore {
			return fmt.Errorf("%w\n\nTo keep the resource as it is, ignore or add a rule for '%s'", r.prevented, d.Selector())
		}
		keepsAny = true
	}
	if !keepsAny {
		return r.prevented
	}
	return nil
}

func (r *Root) preventDestroyWarnings() []string {
	if !r.Unprotected() {
		return nil
	}
	return []string{"A plain plan fails, because it would destroy a resource that has prevent_destroy. tfsift applies only if that change is ignored or a rule keeps it."}
}
