package equiv

import (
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
	// path is the state that the next step starts from. It lacks the users' comparers, whose selectors are asked anew.
	path  *state
	steps []model.Step // kept only for users' selectors
	// siblings is the stored map that holds this place, where a comparison of wholes came through it.
	siblings model.Value

	isAttribute, isItem bool
	// These say what the place lies within: a document, a map's key, bytes, a sensitive value.
	inDocument, underKey, inBytes, secret bool
	// inWholeText is set where two documents are compared as wholes, so that a match makes one diff of all their fields.
	inWholeText bool
}

func (c *Catalogue) locate(s Site) place {
	if len(c.users) > 0 && s.Address.IsZero() {
		s.Address, _ = model.ParseAddress(s.Type + ".this") // a type that does not parse matches no selector
	}
	p := place{subject: &subject{c.index, c.users, s.Address, s.Resource}, path: c.index.start(s.Type)}
	p.state = p.path
	for _, step := range s.Steps {
		p = p.below(step)
	}
	p.isAttribute = len(s.Steps) == 1
	return p
}

func (p place) below(step model.Step) place {
	p.isAttribute, p.inDocument = false, step.InDocument
	p.inBytes = p.state.bytes || p.secret
	p.underKey = p.underKey || step.Kind == model.KeyStep
	if p.isItem = step.Kind == model.IndexStep || step.Kind == model.ElementStep; !p.isItem {
		p.path = p.index.step(p.path, step.Name)
	}
	p.state = p.path
	if len(p.users) > 0 {
		p.steps = append(slices.Clip(p.steps), step)
	}
	return p.withUsers()
}

func (p place) member(name string) place {
	return p.below(model.Step{Kind: model.FieldStep, Name: name, InDocument: p.inDocument})
}

func (p place) item(index int) place {
	return p.below(model.Step{Kind: model.IndexStep, Index: index, InDocument: p.inDocument})
}

// strengthOf returns how surely e holds at p.
func (p place) strengthOf(e *entry) Strength {
	bans := func(ban entry) bool {
		coversArgument := ban.argument == "" || ban.argument == e.argument
		return ban.comparer == e.comparer && coversArgument && ban.when.holds(p.resource)
	}
	everyByteCounts, isNamedByUser := p.secret || p.state.bytes, p.inDocument || p.underKey
	switch {
	case e.strength == Hint && p.secret: // a hint would tell something of the secret
		return Different
	case everyByteCounts && e.broad && e.strength > Hint && !e.reachesBytes:
		return Different
	case e.byUser:
		return e.strength
	case p.inWholeText && e.guessesByName(): // the field keeps its own diff, which a rule may name
		return Different
	case !e.when.holds(p.resource) || slices.ContainsFunc(p.state.bans, bans):
		return Different
	case e.broad && isNamedByUser:
		return min(e.strength, Likely)
	}
	return e.strength
}

// find returns the strongest entry for a comparer. If there is none, its strength is Different.
func (p place) find(c *comparer) entry {
	best := entry{comparer: c}
	for i := range p.state.entries {
		if e := &p.state.entries[i]; e.comparer == c && p.strengthOf(e) > best.strength {
			best = *e
			best.strength = p.strengthOf(e)
		}
	}
	return best
}

// unordered returns the entry by which the items of a list at p may move. It says nothing of a list within that list.
func (p place) unordered() entry {
	e := p.find(anyOrder)
	if s := p.find(asSet); s.strength >= e.strength {
		e = s
	}
	fixed := p.find(ordered)
	overrules := e.broad || fixed.byUser
	if fixed.strength != Different && overrules {
		e.strength = Different
	}
	if p.isItem {
		e.strength = min(e.strength, Hint)
	}
	return e
}

// match returns the outcome of e's comparer, which is no surer than e. A user's own entry needs no source to be proven.
func (e *entry) match(strength Strength) Match {
	switch strength = min(strength, e.strength); {
	case strength == Different:
		return Match{}
	case strength == unproven && e.byUser:
		strength = Proven
	case strength == unproven:
		strength = Likely
	}
	return Match{strength, e.why}
}
