package equiv

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// userEntry is an equivalence from a rules file.
type userEntry struct {
	selector model.Selector
	// root holds the one entry, and joins the state of each path that the selector covers.
	root    *node
	isShape bool
}

func newUserEntry(equivalence model.Equivalence, x *index) (userEntry, error) {
	selector := equivalence.Selector
	e, err := parseEntry(equivalence.Comparer, Proven)
	switch {
	case e.comparer == nil && x.shapes[equivalence.Comparer] == nil:
		names := slices.AppendSeq(slices.Collect(maps.Keys(comparers)), maps.Keys(x.shapes))
		slices.Sort(names)
		err = fmt.Errorf("%q is not a comparer; use one of %s", equivalence.Comparer, strings.Join(names, ", "))
	case selector.IsZero() || selector.Only(model.TypeFacet, model.AddressFacet, model.PathFacet).String() != selector.String():
		err = errors.New("an equivalence says where it holds with type, address and path terms, and no others")
	}
	if err != nil {
		return userEntry{}, fmt.Errorf("%s: %w", equivalence.Source, err)
	}
	// An equivalence without a path term is broad, so it does not reach into secrets and scripts.
	e.broad, e.byUser = !selector.Has(model.PathFacet), true
	root := newNode()
	root.add(".", e)
	return userEntry{selector, root, e.comparer == nil}, nil
}

// withUsers adds the user's equivalences that cover p. A selector covers all
// below its path, but a shape starts only at the top of that.
func (p place) withUsers() place {
	covers := func(u userEntry, steps []model.Step) bool {
		return len(steps) > 0 && u.selector.Matches(&model.Diff{Address: p.address, Path: model.NewPath(steps...)})
	}
	with := func(s *state, u userEntry) *state {
		return p.index.state(append(slices.Clone(s.reached), reach{node: u.root, limit: Proven}), s.bytes)
	}
	for _, u := range p.users {
		switch {
		case !covers(u, p.steps):
		case !u.isShape:
			p.state = with(p.state, u)
		case !covers(u, p.steps[:len(p.steps)-1]):
			p.path, p.state = with(p.path, u), with(p.state, u)
		}
	}
	return p
}
