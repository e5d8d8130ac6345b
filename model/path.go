package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// StepKind says how a [Step] picks a member.
type StepKind uint8

// The kinds of step.
const (
	FieldStep   StepKind = iota // .name: an attribute, or a field of a block or document
	KeyStep                     // ["name"]: a map key
	IndexStep                   // [0]: a list item, by position
	ElementStep                 // ["name"]: a set element or list item, by what identifies it
)

// Step is one level of a [Path].
type Step struct {
	Kind StepKind
	// InDocument is true once the path has entered a string that holds a document or lines of text.
	InDocument bool
	// InUnpairedObject is true for a member of an object that is added or removed as a whole.
	InUnpairedObject bool
	// MayHaveSiblings is true for an object in a list or map that, by the provider's schema, may hold several.
	MayHaveSiblings bool
	Name            string
	// Index is the position of an IndexStep. For an ElementStep it is the
	// position in the live value, or -1 where the element is not there.
	Index int
	// Label tells more about an item that does not simply go by its value or its position. It may be nil.
	Label *Label
}

// Path leads from a resource to one of its leaves. The zero Path is the whole resource.
//
// A plan does not tell maps from objects, so paths that differ only in writing
// .name or ["name"] name the same place.
type Path struct {
	steps []Step
	text  string
	place string // each step's name after a stepSeparator: what matching compares
}

// stepSeparator cannot occur in a name, because names are escaped.
const stepSeparator = "\x00"

// NewPath returns the path made of a copy of steps.
func NewPath(steps ...Step) Path {
	text, place := make([]byte, 0, 96), make([]byte, 0, 96)
	for i, step := range steps {
		place = append(place, stepSeparator...)
		switch {
		case step.Kind == IndexStep:
			index := strconv.Itoa(step.Index)
			text, place = append(append(append(text, '['), index...), ']'), append(place, index...)
		case step.Kind == FieldStep && isIdentifier(step.Name):
			if i > 0 {
				text = append(text, '.')
			}
			text, place = append(text, step.Name...), append(place, step.Name...)
		default:
			start := len(text)
			text = append(appendQuoted(append(text, '['), step.Name), ']')
			place = append(place, text[start+len(`["`):len(text)-len(`"]`)]...)
		}
	}
	return Path{steps: slices.Clone(steps), text: string(text), place: string(place)}
}

// AttributePath returns the path of a top-level attribute.
func AttributePath(name string) Path { return NewPath(Step{Kind: FieldStep, Name: name}) }

// ParsePath reads a printed path. The text does not tell elements from keys, so ["name"] is read as a key.
func ParsePath(text string) (Path, error) {
	parts, ok := splitPath(text)
	steps := make([]Step, len(parts))
	for i, part := range parts {
		var err error
		switch part.kind {
		case KeyStep:
			steps[i].Name, err = strconv.Unquote(`"` + part.text + `"`)
		case IndexStep:
			steps[i].Index, err = strconv.Atoi(part.text)
			ok = ok && isDigits(part.text)
		default:
			steps[i].Name, ok = part.text, ok && isIdentifier(part.text)
		}
		steps[i].Kind, ok = part.kind, ok && err == nil
	}
	if !ok {
		return Path{}, fmt.Errorf(`%s is not a path; write one like spec[0].labels["app"]`, appendQuoted(nil, text))
	}
	return NewPath(steps...), nil
}

// pathPart is a step as written, without its punctuation and with its escapes.
type pathPart struct {
	kind StepKind
	text string
}

func splitPath(text string) (parts []pathPart, ok bool) {
	for text != "" {
		if text[0] != '[' {
			name, dotted := strings.CutPrefix(text, ".")
			n := nameLen(name)
			if n == 0 || dotted == (len(parts) == 0) {
				return nil, false
			}
			parts, text = append(parts, pathPart{FieldStep, name[:n]}), name[n:]
			continue
		}
		n := bracketLen(text)
		if n < len("[0]") {
			return nil, false
		}
		part := pathPart{IndexStep, text[1 : n-1]}
		if text[1] == '"' {
			part = pathPart{KeyStep, text[2 : n-2]}
		}
		parts, text = append(parts, part), text[n:]
	}
	return parts, true
}

// String returns the path as reports and selectors write it.
func (p Path) String() string { return p.text }

// Steps returns the path's steps. The caller must not change the slice.
func (p Path) Steps() []Step { return p.steps }

// IsWhole reports whether p is the whole resource.
func (p Path) IsWhole() bool { return len(p.steps) == 0 }

// Attribute returns the name of the top-level attribute, which is empty for the whole resource.
func (p Path) Attribute() string {
	if p.IsWhole() {
		return ""
	}
	return p.steps[0].Name
}

// Child returns the path one step below p.
func (p Path) Child(step Step) Path { return NewPath(append(slices.Clip(p.steps), step)...) }

// Covers reports whether other is p or lies below it.
func (p Path) Covers(other Path) bool {
	rest, found := strings.CutPrefix(other.place, p.place)
	endsAtStep := rest == "" || strings.HasPrefix(rest, stepSeparator)
	return found && endsAtStep
}

// Overlaps reports whether p, a path as Terraform writes it, lies above, at or below the
// path of a diff. Terraform has positions where a diff has labels: disk[0].size
// overlaps disk["data"].size if that item is the first, or is not in the live list.
func (p Path) Overlaps(diff Path) bool {
	for i, written := range p.steps[:min(len(p.steps), len(diff.steps))] {
		if diff.steps[i].InDocument {
			return true
		}
		if !written.names(diff.steps[i]) {
			return false
		}
	}
	return true
}

// Reaches is [Path.Overlaps] for a p that lies at or above the diff's path.
func (p Path) Reaches(diff Path) bool { return len(p.steps) <= len(diff.steps) && p.Overlaps(diff) }

func (s Step) names(step Step) bool {
	switch {
	case s.Kind != IndexStep:
		return step.Kind != IndexStep && s.Name == step.Name
	case step.Kind == IndexStep || step.Kind == ElementStep:
		return s.Index == step.Index || step.Index < 0
	}
	return strconv.Itoa(s.Index) == step.Name
}

// IsNamed reports whether the step leads to a field or a key, and not to an item.
func (s Step) IsNamed() bool { return s.Kind == FieldStep || s.Kind == KeyStep }

// Argument returns the path of the provider's argument that p is, or is a member of.
func (p Path) Argument() Path {
	steps := p.steps
	for len(steps) > 1 && !steps[len(steps)-1].isArgument() {
		steps = steps[:len(steps)-1]
	}
	return NewPath(steps...)
}

func (s Step) isArgument() bool { return s.Kind == FieldStep && !s.InDocument }
