package review

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tfsift/tfsift/internal/runner"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// openRoots reads or makes every plan that the options name.
func (s *Session) openRoots(ctx context.Context, progress func(model.Progress)) ([]*root, error) {
	if s.roots != nil && slices.Contains(s.opts.Plans, stdinArgument) {
		return nil, errors.New("the plan came from standard input and cannot be read again; start tfsift anew")
	}
	groups, err := s.opts.inputs()
	if err != nil {
		return nil, err
	}
	var roots []*root
	for i, group := range groups {
		opened, err := s.openGroup(ctx, group, progress)
		if err == nil && len(opened) == 0 {
			opened, err = s.planDirectory(ctx, s.opts.Plans[i], progress)
		}
		if err != nil {
			return nil, err
		}
		roots = append(roots, opened...)
	}
	nameRoots(roots)
	return roots, nil
}

// openGroup opens the inputs of one argument. A file that a search found may be
// something else, but one that is named like a plan is never passed over in silence.
func (s *Session) openGroup(ctx context.Context, group []input, progress func(model.Progress)) ([]*root, error) {
	var roots []*root
	for _, in := range group {
		opened, err := s.open(ctx, in, progress)
		if err != nil && (!in.found || namedPlan(in.file) || !errors.Is(err, planparse.ErrNotPlan)) {
			return nil, err
		}
		roots = append(roots, opened...)
	}
	return roots, nil
}

func (s *Session) open(ctx context.Context, in input, progress func(model.Progress)) ([]*root, error) {
	if in.file == "" {
		return s.runPlan(ctx, in.dir, progress)
	}
	roots, err := s.readFile(ctx, in, progress)
	switch {
	case ctx.Err() != nil:
		return nil, runner.ErrInterrupted
	case err != nil:
		return nil, fmt.Errorf("%s: %w", describeFile(in.file), err)
	}
	return roots, nil
}

// planDirectory plans a directory argument in which no plan was found.
func (s *Session) planDirectory(ctx context.Context, argument string, progress func(model.Progress)) ([]*root, error) {
	dir, _, err := s.opts.resolve(argument)
	if err != nil {
		return nil, err
	}
	if !dirHas(dir, isConfiguration) {
		return nil, fmt.Errorf("%s holds no plan and no configuration; save plans there with `terraform show -json PLAN > plan.json`", dir)
	}
	return s.runPlan(ctx, dir, progress)
}

func describeFile(file string) string {
	if file == stdinArgument {
		return "standard input"
	}
	return file
}

// nameRoots names each of several roots by its directory, or by its file where
// they share a directory, and numbers those that would still have one name.
func nameRoots(roots []*root) {
	if len(roots) < 2 {
		return
	}
	dirs, names := map[string]int{}, map[string]int{}
	for _, r := range roots {
		dirs[r.dir]++
	}
	for _, r := range roots {
		name := r.dir
		if dirs[r.dir] > 1 && r.file != "" {
			name = describeFile(r.file)
		}
		r.name = filepath.ToSlash(name)
		names[r.name]++
	}
	numbers := map[string]int{}
	for _, r := range roots {
		if names[r.name] > 1 {
			numbers[r.name]++
			r.name += "#" + strconv.Itoa(numbers[r.name])
		}
	}
}
