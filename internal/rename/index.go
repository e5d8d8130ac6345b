package rename

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// index finds the objects of a type that have a fact.
type index map[typedFact][]*object

type typedFact struct {
	resourceType string
	fact
}

// These paths are for facts about an object that are not in its value.
const (
	keysPath = separator + "keys"
	namePath = separator + "name"
	idPrefix = separator + "id" + separator
)

// mostAlike bounds the work on a large plan. A place is not compared if each of its facts is true of more objects than this.
const mostAlike = 500

func keysFact(a model.Address) fact { return fact{keysPath, model.ListValue(keysOf(a)...).String()} }
func nameFact(a model.Address) fact { return fact{namePath, a.Block().Name} }

func newIndex(objects []*object) index {
	x := index{}
	for _, o := range objects {
		add := func(f fact) {
			at := typedFact{o.Address.Type(), f}
			if n := len(x[at]); n == 0 || x[at][n-1] != o {
				x[at] = append(x[at], o)
			}
		}
		add(keysFact(o.Address))
		add(nameFact(o.Address))
		for _, version := range o.versions {
			for f := range version {
				if add(f); o.isNamed(f.text) {
					add(fact{idPrefix + f.path, f.text})
				}
			}
		}
	}
	return x
}

// methods lists the ways to pair, best first. Among objects with equal arguments, the instance keys decide, and then the block's name.
func (x index) methods() []method {
	equal := func(allowsUnset bool) (methods []method) {
		for _, alike := range [][]func(model.Address) fact{{}, {keysFact}, {keysFact, nameFact}} {
			methods = append(methods, method{find: func(p *place) []*object { return x.equal(p, alike, allowsUnset) }})
		}
		return methods
	}
	return slices.Concat(equal(false), []method{{find: x.named, allowsEdits: true}}, equal(true))
}

// equal returns the objects that have a place's arguments, and whose addresses are alike in the given respects.
// With allowsUnset, they may have more: providers store the server's default for some arguments that are left out.
func (x index) equal(p *place, alike []func(model.Address) fact, allowsUnset bool) (found []*object) {
	const wholeAddress = 2
	if len(p.wants) == 0 && len(alike) < wholeAddress {
		return nil // it would be equal to any
	}
	var lists [][]*object
	for f := range p.wants {
		lists = append(lists, x[typedFact{p.Address.Type(), f}])
	}
	for _, of := range alike {
		lists = append(lists, x[typedFact{p.Address.Type(), of(p.Address)}])
	}
	fewest := slices.MinFunc(lists, func(a, b []*object) int { return len(a) - len(b) })
	if len(fewest) > mostAlike {
		return nil
	}
	for _, o := range fewest {
		unlike := func(of func(model.Address) fact) bool { return of(o.Address) != of(p.Address) }
		counts := func(attribute string) bool {
			return !allowsUnset || !p.Desired.Get(attribute).Empty() || o.isIdentifiedBy(attribute)
		}
		if p.mayTake(o) && !slices.ContainsFunc(alike, unlike) && !slices.ContainsFunc(p.differences(o), counts) {
			found = append(found, o)
		}
	}
	return found
}

// locator matches the arguments that say which object is meant, though its id may not have them.
var locator = regexp.MustCompile(`(^|_)(id|arn|name|namespace|cluster|project|region|location|zone|parent|scope|database|backend|type|version)$`)

// named returns the objects whose id ends in one of a place's arguments, and which no edit turns into another object.
func (x index) named(p *place) (found []*object) {
	for f := range p.wants {
		same := x[typedFact{p.Address.Type(), fact{idPrefix + f.path, f.text}}]
		if len(same) > mostAlike || f.path != f.attribute()+separator {
			continue
		}
		for _, o := range same {
			if p.mayTake(o) && !slices.Contains(found, o) && !slices.ContainsFunc(p.edits(o), o.isIdentifiedBy) {
				found = append(found, o)
			}
		}
	}
	return found
}

// mayTake reports whether an object is still free for a place. An instance that changes in place can only shift within its own block.
func (p *place) mayTake(o *object) bool {
	isShift := inPlace(p.Change) || inPlace(o.Change)
	leavesBlock := isShift && p.Address.Block() != o.Address.Block()
	return !o.taken && !leavesBlock
}

func (o *object) ids() []string {
	return []string{o.Live.Get("id").Reveal(), o.Live.Get("arn").Reveal()}
}

func (o *object) isNamed(name string) bool {
	return slices.ContainsFunc(o.ids(), func(id string) bool {
		start, ends := strings.CutSuffix(id, name)
		isWholePart := start == "" || strings.HasSuffix(start, "/") || strings.HasSuffix(start, ":")
		return ends && isWholePart
	})
}

func (o *object) isIdentifiedBy(attribute string) bool {
	v := o.Live.Get(attribute)
	inID := func(id string) bool {
		return v.Kind() == model.String && !v.Empty() && strings.Contains(id, v.Reveal())
	}
	return locator.MatchString(attribute) || slices.ContainsFunc(o.ids(), inID)
}
