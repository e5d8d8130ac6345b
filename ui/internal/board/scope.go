package board

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// Scope is one way to word a rule.
type Scope struct {
	// What and Where say it in words: `tags["Team"]` and "on every aws_vpc".
	What, Where string
	Selector    model.Selector
}

// Scopes returns up to three rules that each cover all the targets, narrowest first.
func (s *State) Scopes(targets []int) (scopes []Scope) {
	offer := func(what, where, terms string) {
		selector, err := model.ParseSelector(terms)
		isMissed := func(diff int) bool { return !selector.Picks(&s.Diffs[diff]) }
		if err == nil && !selector.IsZero() && !slices.ContainsFunc(targets, isMissed) {
			scopes = append(scopes, Scope{what, where, selector})
		}
	}
	d := &s.Diffs[targets[0]]
	for _, path := range pathsAround(d) {
		if offerPath(offer, d, path); len(scopes) > 0 {
			break
		}
	}
	if len(scopes) == 0 {
		offer("anything", "on "+view.ObjectName(d), d.Selector().Without(model.PathFacet).String())
		where := "on every resource"
		if !s.filter.IsZero() {
			where = "that matches " + s.filter.String()
		}
		offer("any "+strings.ToLower(d.Origin.Heading()), where, "origin:"+d.Origin.String()+" "+s.filter.String())
	}
	const most = 3
	if len(scopes) > most {
		return append(scopes[:most-1], scopes[len(scopes)-1])
	}
	return scopes
}

// pathsAround returns a diff's path and then its whole attribute, which is tried if the path does not cover all the targets.
func pathsAround(d *model.Diff) []model.Path {
	if len(d.Path.Steps()) > 1 {
		return []model.Path{d.Path, model.AttributePath(d.Path.Attribute())}
	}
	return []model.Path{d.Path}
}

// offerPath offers a path on the diff's own object, and then on more and more objects.
func offerPath(offer func(what, where, terms string), d *model.Diff, path model.Path) {
	at := func(path model.Path) model.Selector {
		place := *d
		place.Path = path
		return place.RuleSelector()
	}
	exact, what, own := at(path), path.String(), "on "+view.ObjectName(d)
	pathTerm := exact.Only(model.PathFacet).String()
	if path.IsWhole() {
		what = "the whole resource"
	}
	offer(what, own, exact.String())
	// Somebody added a block to a set, such as a rule to a firewall, and may add more.
	if steps := path.Steps(); len(steps) > 1 && steps[len(steps)-1].Kind == model.ElementStep && d.Outside() == model.Added {
		set := model.NewPath(steps[:len(steps)-1]...)
		offer("anything added to "+set.String(), own, at(set).String()+" outside:added")
	}
	if instances := view.AllInstances(d.Address); instances != d.Address.String() {
		offer(what, "on every "+instances, exact.Only(model.RootFacet).String()+" address:"+instances+" "+pathTerm)
	}
	if kind := d.Address.Type(); kind != "" {
		offer(what, "on every "+kind, "type:"+kind+" "+pathTerm)
	}
	if !path.IsWhole() {
		offer(what, "on every resource", pathTerm)
	}
}
