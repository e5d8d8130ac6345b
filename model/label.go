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
	// OwnPlaces is set on a numbered document that differs only at places which its siblings lack.
	// A path into it then picks it by more than its position.
	OwnPlaces bool
}

// Key returns the step under which the baseline files what s leads to.
func (s Step) Key() Step {
	if s.Label != nil {
		return s.Label.Key
	}
	return s
}

func (s Step) isNumbered() bool { return s.Label != nil && s.Label.Numbered }

// lasting returns p with an alias in place of each name that may pass to another item.
func (p Path) lasting() Path {
	for i, step := range p.steps {
		if step.isNumbered() && len(step.Label.Aliases) > 0 {
			p = NewPath(slices.Concat(p.steps[:i], step.Label.Aliases[:1], p.steps[i+1:])...)
		}
	}
	return p
}

// at returns d as it would be at another path.
func (d *Diff) at(steps ...Step) *Diff {
	other := *d
	other.Path = NewPath(steps...)
	other.ID = DiffID(strings.TrimSuffix(string(d.ID), d.Path.text) + other.Path.text)
	return &other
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
