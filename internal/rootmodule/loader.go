// Package rootmodule finds a root module and its plan, loads both, and classifies the plan's diffs.
//
// A [Loader] opens each [Root]. [Root.Classify] gives its diffs their origins and
// rulings, and [Root.PlanAgain] makes every later plan: the exact one, the read-back and the audit's.
package rootmodule

import (
	"io"
	"time"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/history"
)

// Options says what to review.
type Options struct {
	// Dir is the root module. If it is empty, that is the working directory or,
	// where that holds no configuration, the plan's own.
	Dir string
	// Chdir is set where Dir was given as the engines' -chdir=DIR, and so means what it does to them.
	Chdir bool
	// RulesDir has the rules and the baseline, where Dir is only Terragrunt's copy of a unit.
	RulesDir string
	// Engine is a name or a path. If it is empty, the engine is detected.
	Engine string
	// Plans has files, directories, or "-" for Stdin. With none, the engine plans.
	Plans []string
	// EngineArgs go to the engine's plan.
	EngineArgs []string
	// AsTyped is set where they are from a command line for the engine itself. They then include
	// those of the environment, and the engine judges whether they fit a saved plan.
	AsTyped bool
	// ToApply is set where the plan may be applied, and so must have the arguments that the environment gives to an apply.
	ToApply bool
	Stdin   io.Reader
	// CacheDir holds schemas and the screen's decisions. If it is empty, nothing is cached.
	CacheDir string
	// KeepUnchanged loads the values of every instance, as the baseline needs.
	KeepUnchanged bool
	// Recorded marks a plan that has no infrastructure behind it, and so is never applied. It is JSON, and beside it is its saved plan.
	Recorded bool
	// Base names the branch that a pull request would merge into. NoHistory leaves git alone.
	Base      string
	NoHistory bool
	// Repository is nil for the git repository that holds the root module.
	Repository history.Repository
	// Now is nil for the real clock.
	Now func() time.Time
	// Launcher is nil for the real engines.
	Launcher engine.Launcher
	// FirstPlan, if set, makes the plan to review, in place of a silent run of the engine.
	FirstPlan Planner
	// OnEvent, if set, gets each line that `plan -json` prints while it makes the saved plan out.
	OnEvent func(out, line string)
}

// Loader opens roots, and owns their temporary files.
type Loader struct {
	opts    Options
	scratch engine.Scratch
	schemas *engine.SchemaCache
	// planArgs has the flags of the user's plan, unless badArgs says what is wrong with them.
	planArgs engine.Args
	badArgs  error
	// opened is set once a load has succeeded.
	opened    bool
	unplanned []string
}

// NewLoader returns a loader that the caller must close.
func NewLoader(opts Options) *Loader {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	l := &Loader{opts: opts, schemas: engine.NewSchemaCache(opts.CacheDir)}
	if opts.AsTyped {
		l.planArgs = engine.ParseArgs(opts.EngineArgs)
	} else {
		l.planArgs, l.badArgs = engine.PlanArgs(opts.EngineArgs, opts.ToApply)
	}
	return l
}

// Close removes the temporary files, and with them the roots' saved plans.
func (l *Loader) Close() { l.scratch.Remove() }

// engine returns the engine for the root module in dir. Where nothing else tells, that is the likely one.
func (l *Loader) engine(dir string, likely engine.Kind) engine.Engine {
	var e engine.Engine
	if l.opts.Engine != "" {
		e = engine.Named(l.opts.Engine, dir)
	} else {
		e = engine.Detect(dir, likely)
	}
	e.Launcher, e.PlanArgs, e.Cache, e.Chdir = l.opts.Launcher, l.planArgs, l.schemas, l.opts.Chdir
	return e
}

// newRoot returns a root that has no plan yet.
func (l *Loader) newRoot(dir, file string) Root {
	return Root{Dir: dir, File: file, Engine: l.engine(dir, ""), loader: l}
}
