package ui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// scope is one way to word a rule for some diffs.
type scope struct {
	label string
	// selectors has one selector for each rule.
	selectors []model.Selector
	// covers lists the diffs of the review that it matches.
	covers []int
}

// maxRules is the most rules that one key press may write.
const maxRules = 30

// scopesFor returns the scopes that cover all the targets, narrowest first.
func (l *list) scopesFor(targets []int) []scope {
	var scopes []scope
	if len(targets) <= maxRules {
		exact := scope{label: "this diff"}
		if len(targets) > 1 {
			exact.label = "these " + phrase.Count(len(targets), "diff")
		}
		for _, diff := range targets {
			exact.selectors = append(exact.selectors, l.Diffs[diff].Selector())
		}
		scopes = append(scopes, exact)
	}
	var seen []string
	for _, wording := range l.wordings(targets) {
		selector, err := model.ParseSelector(wording.terms)
		missed := func(diff int) bool { return !selector.Matches(&l.Diffs[diff]) }
		if err == nil && !selector.IsZero() && !slices.Contains(seen, selector.String()) && !slices.ContainsFunc(targets, missed) {
			seen = append(seen, selector.String())
			scopes = append(scopes, scope{label: wording.label, selectors: []model.Selector{selector}})
		}
	}
	return scopes
}

type wording struct{ label, terms string }

// wordings generalizes the first target.
func (l *list) wordings(targets []int) []wording {
	d := &l.Diffs[targets[0]]
	exact := d.Selector()
	root, path := exact.Only(model.RootFacet).String(), exact.Only(model.PathFacet).String()
	resource := exact.Only(model.RootFacet, model.AddressFacet).String()

	var wordings []wording
	if steps := d.Path.Steps(); addsWholeElement(d) {
		collection := *d
		collection.Path = model.NewPath(steps[:len(steps)-1]...)
		wordings = append(wordings, wording{"added elements", collection.Selector().String() + " outside:added"})
	}
	if len(d.Path.Steps()) > 1 {
		attribute := *d
		attribute.Path = model.AttributePath(d.Path.Attribute())
		wordings = append(wordings, wording{"this attribute", attribute.Selector().String()})
	}
	wordings = append(wordings, wording{"this resource", resource})
	if instances := allInstances(d.Address); instances != d.Address.String() {
		wordings = append(wordings, wording{"all its instances", root + " address:" + instances + " " + path})
	}
	if kind := d.Address.Type(); kind != "" {
		wordings = append(wordings, wording{"this type", "type:" + kind + " " + path})
	}
	if !d.Path.IsWhole() {
		wordings = append(wordings, wording{"everywhere", path})
	}
	wordings = append(wordings, wording{"the filter", l.filter.String()})
	if len(targets) > 1 {
		if module := d.Address.ModuleInstance(); module != "" {
			wordings = append(wordings, wording{"this module", root + " address:" + strings.ReplaceAll(module, "*", `\*`)})
		}
		wordings = append(wordings, wording{"this origin", "origin:" + d.Origin.String() + " " + l.filter.String()})
	}
	return wordings
}

// addsWholeElement reports whether somebody added a block to a set, such as a rule to a firewall.
func addsWholeElement(d *model.Diff) bool {
	steps := d.Path.Steps()
	return len(steps) > 1 && steps[len(steps)-1].Kind == model.ElementStep && d.Live.Kind() == model.Map && d.Outside() == model.Added
}

// allInstances returns the pattern for every instance of an address's block, in every instance of its modules.
func allInstances(address model.Address) string {
	var pattern strings.Builder
	for _, step := range address.ModuleSteps() {
		pattern.WriteString("module." + step.Name)
		if step.Key.Kind() != model.Absent {
			pattern.WriteString("[*]")
		}
		pattern.WriteString(".")
	}
	return pattern.String() + localName(address.WithoutKey())
}

// matching returns the diffs that any of the selectors matches, as it would in a rule.
func (x *index) matching(selectors ...model.Selector) (diffs []int) {
	for i := range x.Diffs {
		if slices.ContainsFunc(selectors, func(s model.Selector) bool { return s.Matches(&x.Diffs[i]) }) {
			diffs = append(diffs, i)
		}
	}
	return diffs
}

func (s scope) terms() string {
	if len(s.selectors) > 1 {
		return strconv.Itoa(len(s.selectors)) + " rules, one for each"
	}
	return s.selectors[0].String()
}
