// Package align lines up the previous, live and desired values of a change in one
// tree: maps by key, lists by what identifies their items, documents by field and
// text by line. Diffs, merges and leaves are all read from that tree, so they agree
// on every path. It does no I/O, and does not say who caused a difference.
package align

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// Input is a plan, and what helps to line its values up. Only Plan is required.
type Input struct {
	// Root names the plan, where several are reviewed together.
	Root string
	Plan *model.Plan
	// Config supplies the members of a map that the plan shows as unknown. It is called from several goroutines at once.
	Config       model.Config
	Schemas      model.Schemas
	Equivalences []model.Equivalence
	// Kept tells which items of a change's lists are outside changes that state has saved. It is called from several goroutines at once.
	Kept func(*model.Change) KeptIn
}

// Aligner lines up the changes of one plan. It is safe for concurrent use.
type Aligner struct {
	in        Input
	catalogue *equiv.Catalogue
	// repeated numbers the changes that a plan lists after another for the same object.
	repeated  map[*model.Change]int
	changes   func() map[object]*model.Change
	instances func() map[model.Block][]model.Address
}

// New returns an aligner. It fails only on an equivalence that is not valid.
func New(in Input) (*Aligner, error) {
	catalogue, err := equiv.New(in.Equivalences)
	if err != nil {
		return nil, err
	}
	a := &Aligner{in: in, catalogue: catalogue, repeated: map[*model.Change]int{}}
	a.changes = sync.OnceValue(func() map[object]*model.Change { return changesByObject(in.Plan) })
	a.instances = sync.OnceValue(func() map[model.Block][]model.Address { return instancesByBlock(in.Plan) })
	type named struct{ address, qualifier string }
	seen := make(map[named]int, len(in.Plan.Changes))
	for i := range in.Plan.Changes {
		change := &in.Plan.Changes[i]
		key := named{change.Address.String(), a.qualifier(change)}
		if seen[key]++; seen[key] > 1 {
			a.repeated[change] = seen[key]
		}
	}
	return a, nil
}

// Config returns the configuration that the plan was made from, or nil.
func (a *Aligner) Config() model.Config { return a.in.Config }

// Tree lines up three values of the change's resource, such as [ValuesOf] returns.
func (a *Aligner) Tree(change *model.Change, values Triple) *Node {
	return a.builder(change).tree(values)
}

// TreeOfTwo lines up two values that are not the change's own. From is the previous
// and the live value, and to the desired one, whose unknown parts stay whole.
func (a *Aligner) TreeOfTwo(change *model.Change, from, to model.Value) *Node {
	b := a.builder(change)
	b.config = nil
	return b.tree(Triple{from, from, to})
}

// TreeOfAttribute lines up three values of one top-level attribute, with no help from the schema.
func (a *Aligner) TreeOfAttribute(change *model.Change, attribute string, values Triple) *Node {
	return a.builder(change).align(Place{}.key(attribute), values, Likeness{})
}

// Compare says how nearly a stored value and a configured one mean the same at one place of the change's resource.
func (a *Aligner) Compare(change *model.Change, at Place, stored, configured model.Value) equiv.Match {
	return a.builder(change).compare(at, Triple{stored, stored, configured})[Planned]
}

// ID returns the id of the change's diff at path.
func (a *Aligner) ID(change *model.Change, path model.Path) model.DiffID {
	return model.NewDiffID(a.in.Root, credential.ShownAddress(change.Address, a.in.Plan), a.qualifier(change), path)
}

// SecondEventID returns the id of an event that comes with another on the same object, as a move does with a replacement.
func (a *Aligner) SecondEventID(change *model.Change, action model.Action) model.DiffID {
	qualifier := strings.TrimSpace(a.qualifier(change) + " " + string(action))
	return model.NewDiffID(a.in.Root, credential.ShownAddress(change.Address, a.in.Plan), qualifier, model.Path{})
}

// qualifier tells a change from others at its address.
func (a *Aligner) qualifier(change *model.Change) string {
	var words []string
	if change.Deposed != "" {
		words = append(words, "deposed", change.Deposed)
	}
	if change.Deferred != "" {
		words = append(words, "deferred")
	}
	if number := a.repeated[change]; number > 0 {
		words = append(words, strconv.Itoa(number))
	}
	return strings.Join(words, " ")
}

// Shape returns the schema of the change's resource, or nil.
func (a *Aligner) Shape(change *model.Change) *model.Shape {
	if change.Address.Mode() != model.Managed {
		return nil
	}
	return a.in.Schemas[change.Address.Type()]
}

func (a *Aligner) builder(change *model.Change) *builder {
	site := equiv.Site{Type: change.Address.Type(), Address: change.Address, Resource: change.Desired}
	if change.Desired.Unset() {
		site.Resource = cmp.Or(change.Live, change.Previous)
	}
	b := &builder{catalogue: a.catalogue, resource: site, shape: a.Shape(change), secrets: a.in.Plan.Secrets, config: a.in.Config}
	if a.in.Kept != nil {
		b.keptIn = a.in.Kept(change)
	}
	return b
}

// HasAttributeDiffs reports whether the plan's part in a change is told attribute by attribute.
func HasAttributeDiffs(change *model.Change) bool {
	inPlace := change.Action == model.NoOp || change.Action == model.Update || change.Action == model.Replace
	return inPlace && change.Address.Mode() != model.Output && change.Deferred == "" &&
		change.Live.Kind() == model.Map && change.Desired.Kind() == model.Map &&
		!change.Live.Sensitive() && !change.Desired.Sensitive()
}
