// Package review is the one workflow behind the screen and the commands: it
// loads plans, classifies them, lets the rules judge, and carries out what the
// operator decides.
package review

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/tfsift/tfsift/internal/runner"
	"github.com/tfsift/tfsift/model"
)

// Options says what to review.
type Options struct {
	// Dir is the root module. If it is empty, that is the working directory or,
	// where that holds no configuration, the plan's own.
	Dir string
	// Engine is a name or a path. If it is empty, the engine is detected.
	Engine string
	// Plans has files, directories, or "-" for Stdin. With none, the engine plans.
	Plans []string
	// EngineArgs go to the engine's plan.
	EngineArgs []string
	Stdin      io.Reader
	// CacheDir holds schemas and the screen's decisions. If it is empty, nothing is cached.
	CacheDir string
	// KeepUnchanged loads the values of every instance, as the baseline needs.
	KeepUnchanged bool
	// Recorded marks a plan that has no infrastructure behind it, and so is never applied.
	Recorded bool
	Now      func() time.Time
}

// Session is the review of one plan or several. Only Refine may run beside another method.
type Session struct {
	opts    Options
	roots   []*root
	review  *model.Review
	scratch scratch
	schemas *schemaCache
	memory  *memory
	added   []addedRule
	// latest is the plan that Prepare made last, whether or not it passed the check.
	latest *candidate
}

// New returns a session that has loaded nothing yet. The caller must close it.
func New(opts Options) *Session {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	return &Session{opts: opts, schemas: newSchemaCache(opts.CacheDir), memory: newMemory(opts.CacheDir)}
}

// Close removes the session's temporary files.
func (s *Session) Close() { s.scratch.remove() }

// Interruptible returns a context that ends at the first interrupt. Until stop
// is called the process survives any more of them, and so waits for its engine.
func Interruptible(parent context.Context) (ctx context.Context, stop context.CancelFunc) {
	return runner.Interruptible(parent)
}

// Await returns the error of work, or gives it up after an interrupt, once no engine is running.
func Await(ctx context.Context, work func() error) error { return runner.Await(ctx, work) }

// Load reads or makes the plans and reviews them with the schemas that are
// cached, for a quick first screen. Called again, it starts anew; if that
// fails, the earlier review stands.
func (s *Session) Load(ctx context.Context, progress func(model.Progress)) (*model.Review, error) {
	roots, err := s.openRoots(ctx, progress)
	if err != nil {
		return nil, err
	}
	return s.classify(roots)
}

// LoadFully is Load that waits for the providers' schemas.
func (s *Session) LoadFully(ctx context.Context, progress func(model.Progress)) (*model.Review, error) {
	roots, err := s.openRoots(ctx, progress)
	if err != nil {
		return nil, err
	}
	for _, r := range roots {
		s.schemas.fetch(ctx, r, progress)
	}
	if ctx.Err() != nil {
		return nil, runner.ErrInterrupted
	}
	return s.classify(roots)
}

// Refine fetches the schemas that Load did not have, and reports whether it got any.
func (s *Session) Refine(ctx context.Context) (found bool) {
	for _, r := range s.roots {
		found = s.schemas.fetch(ctx, r, func(model.Progress) {}) || found
	}
	return found
}

// Reclassify reviews the loaded plans again, with the rules, baseline and schemas as they are now.
func (s *Session) Reclassify() (*model.Review, error) {
	if err := s.assess(s.roots); err != nil {
		return nil, err
	}
	return s.review, nil
}

func (s *Session) classify(roots []*root) (*model.Review, error) {
	if err := s.assess(roots); err != nil {
		return nil, err
	}
	s.roots = roots
	return s.review, nil
}

// assess makes a new review of roots, and leaves the earlier one unchanged for whoever still shows it.
func (s *Session) assess(roots []*root) error {
	review := &model.Review{}
	for _, r := range roots {
		if err := r.classify(s.schemas.lookup(r), s.opts.Now()); err != nil {
			return err
		}
		review.Errored = review.Errored || r.plan.Errored
		review.Warnings = append(review.Warnings, r.warnings()...)
		if len(roots) == 1 {
			review.Diffs = r.diffs
		} else {
			review.Diffs = append(review.Diffs, r.diffs...)
		}
	}
	s.review = review
	return nil
}

// single returns the only root, for work that cannot span several.
func (s *Session) single(work string) (*root, error) {
	switch len(s.roots) {
	case 0:
		return nil, errors.New("no plan is loaded")
	case 1:
		return s.roots[0], nil
	}
	return nil, fmt.Errorf("%s needs one plan, and there are %d; run it for each root with -C", work, len(s.roots))
}
