package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Facet is what a selector's term looks at.
type Facet string

// The facets. A bare word has the empty one.
const (
	WordFacet      Facet = ""
	OriginFacet    Facet = "origin"
	AddressFacet   Facet = "address"
	TypeFacet      Facet = "type"
	PathFacet      Facet = "path"
	ActionFacet    Facet = "action"
	OutsideFacet   Facet = "outside"
	ValueFacet     Facet = "value"
	LiveFacet      Facet = "live"
	RootFacet      Facet = "root"
	EditFacet      Facet = "edit"
	WorkspaceFacet Facet = "workspace"
	IsFacet        Facet = "is"
)

// facetWords lists the arguments of the facets that take only a few, so that a typing error is caught.
var facetWords = map[Facet][]string{
	OriginFacet:  OriginNames(),
	IsFacet:      {questionWord},
	EditFacet:    {string(OnBranch), string(OnBase), string(Behind)},
	OutsideFacet: {string(Added), string(Removed), string(Changed)},
	ActionFacet: {
		string(Create), string(Update), string(Replace), string(Delete), string(Read),
		string(Move), string(Import), string(Forget), string(Invoke), string(NoOp), destroyWord,
	},
}

// destroyWord is the argument of an action term that names a delete, or a reason for a replacement.
const destroyWord = "destroy"

// questionWord is the argument of the term that makes a selector an answer.
const questionWord = "question"

// wholePath is the argument of a path term that names whole-resource events.
const wholePath = `""`

type term struct {
	word    string
	negated bool
	facet   Facet
	pattern glob
	// numbers is set for a range, and the pattern then only tells it from others.
	numbers *numberRange
	// readsOldNames is set on a term from a rules file.
	readsOldNames bool
}

func parseTerm(word string) (term, error) {
	body, negated := strings.CutPrefix(word, "!")
	t := term{word: word, negated: negated}
	name, argument, named := strings.Cut(body, ":")
	if !named || !isIdentifier(name) {
		t.pattern = wordPattern(body)
		if body == "" {
			return term{}, fmt.Errorf("%s negates nothing; write it before a term, as in !origin:drift", word)
		}
		return t, nil
	}
	t.facet = Facet(name)
	if argument == "" {
		return term{}, fmt.Errorf("%s needs something after the colon, with no space before it", word)
	}
	var err error
	t.pattern, err = facetPattern(t.facet, argument)
	if t.facet == LiveFacet && isRange(argument) {
		t.numbers, err = parseRange(argument)
	}
	return t, err
}

func facetPattern(facet Facet, argument string) (glob, error) {
	switch facet {
	case AddressFacet:
		return newGlob(argument), nil
	case TypeFacet, ValueFacet, LiveFacet, RootFacet, WorkspaceFacet:
		return textPattern(argument), nil
	case PathFacet:
		return pathPattern(argument)
	case OriginFacet, OutsideFacet, ActionFacet, EditFacet, IsFacet:
		pattern := newGlob(argument)
		if !slices.ContainsFunc(facetWords[facet], pattern.matches) {
			return nil, fmt.Errorf("%s:%s is not known; use one of %s", facet, argument, strings.Join(facetWords[facet], ", "))
		}
		return pattern, nil
	}
	return nil, fmt.Errorf("%s: is not a term; use origin, address, type, path, action, outside, value, live, edit, is, workspace or root, "+
		"or put a word that has a colon in double quotes", facet)
}

func pathPattern(argument string) (glob, error) {
	if argument == wholePath {
		return glob{""}, nil
	}
	parts, ok := splitPath(argument)
	if !ok {
		return nil, fmt.Errorf(`path:%s is not a path; write one like path:spec[0].labels["app"]`, argument)
	}
	var place strings.Builder
	for _, part := range parts {
		place.WriteString(stepSeparator + part.text)
	}
	return newGlob(place.String()), nil
}

// textPattern removes the quotes that let an argument hold spaces. It finds the
// wildcards first, so that an escaped backslash cannot escape a star.
func textPattern(argument string) glob {
	if quotedLen(argument) != len(argument) || argument[0] != '"' {
		return newGlob(argument)
	}
	pattern := newGlob(argument[1 : len(argument)-1])
	for i, part := range pattern {
		if text, err := strconv.Unquote(`"` + part + `"`); err == nil {
			pattern[i] = text
		}
	}
	return pattern
}

// wordPattern matches the word anywhere in lower-case text.
func wordPattern(word string) glob {
	pattern := glob{""}
	for _, part := range textPattern(word) {
		pattern = append(pattern, strings.ToLower(part))
	}
	return append(pattern, "")
}

// literalTerm returns the term that matches a printed address, path or quoted name, stars and all.
func literalTerm(facet Facet, printed string) term {
	if printed == "" {
		printed = wholePath
	}
	t, _ := parseTerm(string(facet) + ":" + literalGlob(printed)) // what is printed always parses
	return t
}

func (t *term) holds(d *Diff) bool {
	switch t.facet {
	case OriginFacet:
		return t.pattern.matches(d.Origin.String())
	case AddressFacet:
		namesPlaceholder := d.Placeholder != nil && t.pattern.covers(d.Placeholder.text, ".[")
		return namesPlaceholder || t.pattern.covers(d.Address.text, ".[")
	case TypeFacet:
		return t.pattern.matches(d.Address.Type())
	case PathFacet:
		if t.pattern[0] == "" {
			return d.Path.IsWhole()
		}
		covered := func(p Path) bool { return t.pattern.covers(p.place, stepSeparator) || t.coversByOldName(d.Address, p) }
		return covered(d.Path) || slices.ContainsFunc(d.Path.Aliases(), covered)
	case ActionFacet:
		namesDestroy := d.Destroys() && t.pattern.matches(destroyWord)
		return namesDestroy || t.pattern.matches(string(d.Action))
	case OutsideFacet:
		direction := d.Outside()
		return direction != "" && t.pattern.matches(string(direction))
	case ValueFacet:
		return t.inValue(&d.Previous) || t.inValue(&d.Live) || t.inValue(&d.Desired)
	case LiveFacet:
		return t.inValue(&d.Live)
	case EditFacet:
		if d.Behind() {
			return t.pattern.matches(string(Behind))
		}
		if d.EditedOnBranch {
			return t.pattern.matches(string(OnBranch))
		}
		return d.Cause != nil && d.Cause.Side != "" && t.pattern.matches(string(d.Cause.Side))
	case IsFacet:
		return d.Asks(Choice{}, d.Decide(Choice{}))
	case RootFacet:
		return t.pattern.matches(d.Root)
	case WorkspaceFacet:
		return t.pattern.matches(d.Workspace)
	}
	return slices.ContainsFunc(d.IDs(), func(id DiffID) bool { return t.pattern.matches(strings.ToLower(string(id))) })
}

// inValue never looks at a secret, or a selector could be used to guess one. Copying v would double the time of a search.
func (t *term) inValue(v *Value) bool {
	switch {
	case v.Hidden():
		return false
	case v.kind == List:
		return slices.ContainsFunc(v.Items(), func(item Value) bool { return t.inValue(&item) })
	case v.kind == Map:
		return slices.ContainsFunc(v.Entries(), func(e Entry) bool { return t.inValue(&e.Value) })
	case t.numbers != nil:
		return t.numbers.includes(v.text)
	}
	return v.Scalar() && t.pattern.matches(v.text)
}
