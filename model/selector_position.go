package model

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// writtenPosition matches a step such as [1] or ["enabled #2"] in a term.
	writtenPosition = regexp.MustCompile(`\[(\d+|"([^"]* )?#\d+")\]`)
	trailingNumber  = regexp.MustCompile(`#\d+$`)
)

// NamesPosition reports whether s reaches d only by the position of an item, which another item may take.
func (s Selector) NamesPosition(d *Diff) bool {
	return slices.ContainsFunc(s.terms, func(t term) bool {
		switch {
		case t.facet != PathFacet && t.facet != WordFacet:
			return false
		case t.negated:
			return t.excludesPosition(d)
		}
		return t.picksPosition(d)
	})
}

// picksPosition reports whether t would no longer hold for d if the items on its path had other numbers.
func (t *term) picksPosition(d *Diff) bool {
	if !slices.ContainsFunc(d.Path.steps, Step.isNumbered) {
		return false
	}
	steps := slices.Clone(d.Path.steps)
	for i, step := range d.Path.steps {
		if !step.isNumbered() {
			continue
		}
		if namesOwnPlace := step.Label.OwnPlaces && !t.holds(d.at(d.Path.steps[:i+1]...)); !namesOwnPlace {
			steps[i].Kind, steps[i].Name = ElementStep, trailingNumber.ReplaceAllString(step.Name, "")+"#"
		}
	}
	return t.holds(d) && !t.holds(d.at(steps...))
}

// excludesPosition reports whether the negated t would leave d out if its items stood at the positions that t names.
func (t *term) excludesPosition(d *Diff) bool {
	var positions []Step
	for _, written := range writtenPosition.FindAllString(t.word, -1) {
		if path, err := ParsePath(written); err == nil {
			positions = append(positions, path.steps...)
		}
	}
	if len(positions) == 0 {
		return false
	}
	steps := slices.Clone(d.Path.steps)
	for i := range steps {
		if !steps[i].IsNamed() {
			steps[i].Label = &Label{Aliases: positions}
		}
	}
	return !t.holds(d) && t.holds(d.at(steps...))
}

// RuleSelector is [Diff.Selector] with a wildcard for each item that has only a position to go by.
func (d *Diff) RuleSelector() Selector {
	path, anyItem := d.Path.lasting(), Step{Kind: IndexStep, Index: -1}
	steps := slices.Clone(path.steps)
	for i, step := range steps {
		if step.isNumbered() {
			steps[i] = anyItem
		}
	}
	s := d.at(steps...).Selector()
	last := &s.terms[len(s.terms)-1]
	*last, _ = parseTerm(strings.ReplaceAll(last.word, NewPath(anyItem).text, "[*]")) // it parsed with a number there
	return s
}
