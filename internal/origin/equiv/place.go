package equiv

import (
	"iter"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// subject is the resource that a comparison is about.
type subject struct {
	index    *index
	users    []userEntry
	address  model.Address
	resource model.Value
}

// place is a position in a resource, with what the catalogue says of it. The
// catalogue's paths skip positions, so a list and its items share a state.
type place struct {
	*subject
	state *state
	steps []model.Step // kept only for users' selectors
	// siblings is the stored map that holds this place, where a comparison of wholes came through it.
	siblings model.Value

	isItem, isAttribute, inDocument, secret bool
}

func (c *Catalogue) locate(s Site) place {
	x := c.index()
	if len(c.users) > 0 && s.Address.IsZero() {
		s.Address, _ = model.ParseAddress(s.Type + ".this") // a type that does not parse matches no selector
	}
	p := place{subject: &subject{x, c.users, s.Address, s.Resource}, state: x.start(s.Type)}
	for _, step := range s.Steps {
		p = p.below(step)
	}
	p.isAttribute = len(s.Steps) == 1
	return p
}

func (p place) below(step model.Step) place {
	p.isAttribute, p.inDocument = false, step.InDocument
	if p.isItem = step.Kind == model.IndexStep || step.Kind == model.ElementStep; !p.isItem {
		p.state = p.index.step(p.state, step.Name)
	}
	if len(p.users) > 0 {
		p.steps = append(slices.Clip(p.steps), step)
	}
	return p.withUsers()
}

func (p place) member(name string) place {
	return p.below(model.Step{Kind: model.KeyStep, Name: name, InDocument: p.inDocument})
}

func (p place) item(index int) place {
	return p.below(model.Step{Kind: model.IndexStep, Index: index, InDocument: p.inDocument})
}

// entries yields the entries that hold at p, the strongest first.
func (p place) entries() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for i := range p.state.entries {
			if e := &p.state.entries[i]; p.admits(e) && !yield(e) {
				return
			}
		}
	}
}

func (p place) admits(e *entry) bool {
	switch {
	case e.strength == Hint && p.secret: // a hint would tell something of the secret
		return false
	case e.broad && (p.secret || p.state.bytes) && e.strength > Hint && !e.reachesBytes:
		return false
	case !e.when.holds(p.resource):
		return false
	}
	return e.byUser || !slices.ContainsFunc(p.state.bans, func(ban entry) bool {
		return ban.comparer == e.comparer && (ban.argument == "" || ban.argument == e.argument) && ban.when.holds(p.resource)
	})
}

// find returns the strongest entry for a comparer. If there is none, its strength is Different.
func (p place) find(c *comparer) entry {
	for i := range p.state.entries {
		if e := &p.state.entries[i]; e.comparer == c && p.admits(e) {
			return *e
		}
	}
	return entry{comparer: c}
}

// unordered returns the entry by which the items of a list at p may move. It says nothing of a list within that list.
func (p place) unordered() entry {
	e := p.find(anyOrder)
	if s := p.find(asSet); s.strength >= e.strength {
		e = s
	}
	if fixed := p.find(ordered); fixed.strength != Different && (e.broad || fixed.byUser) {
		e.strength = Different
	}
	if p.isItem {
		e.strength = min(e.strength, Hint)
	}
	return e
}

func (e *entry) match(strength Strength) Match {
	if strength = min(strength, e.strength); strength == Different {
		return Match{}
	}
	return Match{strength, e.why}
}
