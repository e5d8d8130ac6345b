package model

import (
	"slices"
	"strings"
)

// Label says what an item's name in a path was made from, and what else the item answers to.
type Label struct {
	// Identity is the part of the item that it goes by, such as {name = "web"}. It holds no secret.
	Identity Value
	// Key is the step under which the baseline files the item. Unlike the name, it does not depend on which fields differ.
	Key Step
	// Aliases are the other steps that a selector may pick the item by.
	Aliases []Step
	// Numbered is set where the name is the item's position among its siblings, and so may pass to
	// another. The first alias, if there is one, stays with the item.
	Numbered bool
}

// Key returns the step under which the baseline files what s leads to.
func (s Step) Key() Step {
	if s.Label != nil {
		return s.Label.Key
	}
	return s
}

func (s Step) isNumbered() bool { return s.Label != nil && s.Label.Numbered }

// isItem reports whether s picks an item of a list or set. A lone block is none.
func (s Step) isItem() bool { return s.Kind == ElementStep || s.isNumbered() }

// lasting returns p with an alias in place of each name that may pass to another item.
func (p Path) lasting() Path {
	for i, step := range p.steps {
		if step.isNumbered() && len(step.Label.Aliases) > 0 {
			p = NewPath(slices.Concat(p.steps[:i], step.Label.Aliases[:1], p.steps[i+1:])...)
		}
	}
	return p
}

// NamesPosition reports whether s reaches d only by the position of an item, which another item may take.
func (s Selector) NamesPosition(d *Diff) bool {
	if !slices.ContainsFunc(d.Path.steps, Step.isNumbered) {
		return false
	}
	steps := slices.Clone(d.Path.steps)
	for i := range steps {
		if steps[i].isNumbered() {
			steps[i].Kind, steps[i].Name = ElementStep, ""
		}
	}
	paths := s.Only(PathFacet)
	return paths.Matches(d) && !paths.Matches(&Diff{Path: NewPath(steps...)})
}

// Aliases returns the other paths to the same place, which a rule may have been written with.
func (p Path) Aliases() []Path {
	var all [][]Step
	for i, step := range p.steps {
		if step.Label == nil || len(step.Label.Aliases) == 0 {
			continue
		}
		for _, steps := range append(slices.Clip(all), p.steps) {
			for _, alias := range step.Label.Aliases {
				all = append(all, slices.Concat(steps[:i], []Step{alias}, steps[i+1:]))
			}
		}
	}
	paths := make([]Path, len(all))
	for i, steps := range all {
		paths[i] = NewPath(steps...)
	}
	return paths
}

// IDs returns d's id, and then those that the aliases of its path give.
func (d *Diff) IDs() []DiffID {
	ids := []DiffID{d.ID}
	for _, alias := range d.Path.Aliases() {
		ids = append(ids, DiffID(strings.TrimSuffix(string(d.ID), d.Path.text)+alias.text))
	}
	return ids
}
