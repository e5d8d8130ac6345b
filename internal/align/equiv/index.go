package equiv

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// index is the catalogue as an automaton that reads a type, then a path's
// names. Its states are built when first reached, so that a step costs one
// look-up however large the catalogue grows.
type index struct {
	roots  []typeRoot
	shapes map[string]*node
	types  sync.Map // type name to *state
	states sync.Map // a state's key to the *state
}

type typeRoot struct {
	types []glob
	root  *node
}

// node is a place in the tree of one section's paths.
type node struct {
	id       uint32
	named    map[string]*node
	wild     []wildEdge
	anyDepth *node // after **
	loops    bool  // this is the node after **
	entries  []entry
}

var nodeCount atomic.Uint32

func newNode() *node { return &node{id: nodeCount.Add(1)} }

type wildEdge struct {
	pattern glob
	to      *node
}

// reach is a node that a path has reached, through shapes that hold no more surely than limit.
type reach struct {
	*node
	limit Strength
	broad bool
}

// state is all that the catalogue says of the paths that lead to it.
type state struct {
	reached []reach
	bytes   bool
	entries []entry  // the strongest first
	bans    []entry  // comparers that must not be tried
	next    sync.Map // a member's name to its *state
}

func newIndex(sections []section) *index {
	x := &index{shapes: map[string]*node{}}
	for _, s := range sections {
		root := newNode()
		for _, l := range s.lines {
			for _, path := range expandAll(l.paths) {
				root.add(path, l.entry)
			}
		}
		if s.shape != "" {
			x.shapes[s.shape] = root
			continue
		}
		var types []glob
		for _, pattern := range expandAll(s.types) {
			types = append(types, newGlob(pattern))
		}
		x.roots = append(x.roots, typeRoot{types, root})
	}
	return x
}

func (n *node) add(path string, e entry) {
	e.broad = e.broad || strings.HasPrefix(path, "**")
	for name := range strings.SplitSeq(path, ".") {
		if name != "" {
			n = n.child(name)
		}
	}
	n.entries = append(n.entries, e)
}

func (n *node) child(name string) *node {
	if name == "**" {
		if n.anyDepth == nil {
			n.anyDepth = newNode()
			n.anyDepth.loops = true
		}
		return n.anyDepth
	}
	if n.named[name] == nil {
		if n.named == nil {
			n.named = map[string]*node{}
		}
		n.named[name] = newNode()
		if strings.Contains(name, "*") {
			n.wild = append(n.wild, wildEdge{newGlob(name), n.named[name]})
		}
	}
	return n.named[name]
}

func (x *index) start(resourceType string) *state {
	return remember(&x.types, resourceType, func() *state {
		var reached []reach
		for _, r := range x.roots {
			if slices.ContainsFunc(r.types, func(g glob) bool { return g.matches(resourceType) }) {
				reached = append(reached, reach{node: r.root, limit: Proven})
			}
		}
		return x.state(reached, false)
	})
}

func (x *index) step(from *state, member string) *state {
	return remember(&from.next, member, func() *state {
		name := snakeCase(member)
		var reached []reach
		for _, r := range from.reached {
			if r.loops {
				reached = append(reached, r)
			}
			if to := r.named[name]; to != nil {
				reached = append(reached, reach{to, r.limit, r.broad})
			}
			for _, edge := range r.wild {
				if edge.pattern.matches(name) {
					reached = append(reached, reach{edge.to, r.limit, r.broad})
				}
			}
		}
		return x.state(reached, from.bytes)
	})
}

// state returns the one state for the given nodes.
func (x *index) state(reached []reach, bytes bool) *state {
	reached = x.closure(reached)
	key := []byte{bit(bytes)}
	for _, r := range reached {
		key = append(binary.BigEndian.AppendUint32(key, r.id), byte(r.limit), bit(r.broad))
	}
	return remember(&x.states, string(key), func() *state { return newState(reached, bytes) })
}

// closure adds the nodes that are reached without a step: past a **, and into a shape.
func (x *index) closure(reached []reach) []reach {
	for i := 0; i < len(reached); i++ {
		r := reached[i]
		if r.anyDepth != nil {
			reached = append(reached, reach{r.anyDepth, r.limit, r.broad})
		}
		for _, e := range r.entries {
			if e.comparer == nil {
				reached = append(reached, reach{x.shapes[e.name], min(r.limit, e.strength), r.broad || e.broad})
			}
		}
	}
	slices.SortFunc(reached, func(a, b reach) int {
		return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.limit, b.limit), cmp.Compare(bit(a.broad), bit(b.broad)))
	})
	return slices.Compact(reached)
}

func newState(reached []reach, bytes bool) *state {
	s := &state{reached: reached, bytes: bytes}
	for _, r := range reached {
		for _, e := range r.entries {
			e.strength, e.broad = min(e.strength, r.limit), e.broad || r.broad
			switch {
			case e.comparer == nil:
			case e.strength == Different:
				s.bans = append(s.bans, e)
			case e.comparer == rawBytes:
				s.bytes = true
			default:
				s.entries = append(s.entries, e)
			}
		}
	}
	slices.SortStableFunc(s.entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(b.strength, a.strength), cmp.Compare(bit(a.broad), bit(b.broad)))
	})
	return s
}

func remember(cache *sync.Map, key string, build func() *state) *state {
	known, ok := cache.Load(key)
	if !ok {
		known, _ = cache.LoadOrStore(key, build())
	}
	return known.(*state)
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}
