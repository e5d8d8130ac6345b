package rootmodule

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// Open reads or makes every plan that the options name. The roots are not classified yet.
func (l *Loader) Open(ctx context.Context, progress func(model.Progress)) ([]*Root, error) {
	if l.opened && slices.Contains(l.opts.Plans, Stdin) {
		return nil, errors.New("the plan came from standard input and cannot be read again; start tfsift anew")
	}
	if err := l.checkArgs(); err != nil {
		return nil, err
	}
	groups, err := l.opts.inputs()
	if err != nil {
		return nil, err
	}
	if err := l.opts.checkBase(slices.Concat(groups...)); err != nil {
		return nil, err
	}
	var roots []*Root
	for i, group := range groups {
		opened, err := l.openGroup(ctx, group, progress)
		if err == nil && len(opened) == 0 {
			opened, err = l.planDirectory(ctx, l.opts.Plans[i], progress)
		}
		if err != nil {
			return nil, err
		}
		roots = append(roots, opened...)
	}
	nameRoots(roots)
	for _, r := range roots {
		r.past = r.newHistory()
		r.openCheckout()
	}
	l.opened, l.unplanned = true, l.opts.unplannedRoots(roots)
	return roots, nil
}

func (l *Loader) checkArgs() error {
	readsStdin := func(a engine.Arg) bool { return a.Value == "/dev/stdin" }
	if slices.Contains(l.opts.Plans, Stdin) && slices.ContainsFunc(l.planArgs, readsStdin) {
		return errors.New("standard input cannot give both the plan and a file for the engine; name one of them by its path")
	}
	return l.badArgs
}

// openGroup opens the inputs of one argument. A file that a search found may be
// something else, but one that is named like a plan is never passed over in silence.
func (l *Loader) openGroup(ctx context.Context, group []input, progress func(model.Progress)) ([]*Root, error) {
	var roots []*Root
	for _, in := range group {
		opened, err := l.open(ctx, in, progress)
		somethingElse := in.found && !namedPlan(in.file) && errors.Is(err, planparse.ErrNotPlan)
		if err != nil && !somethingElse {
			return nil, err
		}
		roots = append(roots, opened...)
	}
	return roots, nil
}

func (l *Loader) open(ctx context.Context, in input, progress func(model.Progress)) ([]*Root, error) {
	if in.file == "" {
		return l.runPlan(ctx, in.dir, progress)
	}
	roots, err := l.readFile(ctx, in, progress)
	if err == nil && len(roots) == 1 {
		roots[0] = roots[0].completed(ctx, progress)
	}
	switch {
	case ctx.Err() != nil:
		return nil, engine.ErrInterrupted
	case err != nil:
		return nil, fmt.Errorf("%s: %w", describeFile(in.file), err)
	}
	return roots, nil
}

// planDirectory plans a directory argument in which no plan was found.
func (l *Loader) planDirectory(ctx context.Context, argument string, progress func(model.Progress)) ([]*Root, error) {
	dir, _, err := l.opts.resolve(argument)
	if err != nil {
		return nil, err
	}
	if !HasConfiguration(dir) {
		return nil, fmt.Errorf("%s holds no plan and no configuration; save plans there with `terraform show -json PLAN > plan.json`", dir)
	}
	return l.runPlan(ctx, dir, progress)
}

func describeFile(file string) string {
	if file == Stdin {
		return "standard input"
	}
	return file
}

// nameRoots names each of several roots by its directory, or by its file where
// they share a directory, and numbers those that would still have one name.
func nameRoots(roots []*Root) {
	if len(roots) < 2 {
		return
	}
	dirs, names := map[string]int{}, map[string]int{}
	for _, r := range roots {
		dirs[r.Dir]++
	}
	for _, r := range roots {
		name := r.Dir
		if dirs[r.Dir] > 1 && r.File != "" {
			name = describeFile(r.File)
		}
		r.Name = filepath.ToSlash(name)
		names[r.Name]++
	}
	numbers := map[string]int{}
	for _, r := range roots {
		if names[r.Name] > 1 {
			numbers[r.Name]++
			r.Name += "#" + strconv.Itoa(numbers[r.Name])
		}
	}
}
