package origin

import (
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/model"
)

// resource gathers the findings of one change.
type resource struct {
	*Classifier
	change *model.Change
	// record is what the baseline has on the object.
	record *baseline.Object
	// events are the findings about the whole object, and attributes the rest, in the order of their names.
	events, attributes []*finding
	// findings is both, once the change is classified.
	findings []*finding
	// updates has the changes that update the object, or that would if it were not replaced.
	updates []*finding
	// tree is where the attributes' findings lie.
	tree        *align.Node
	comparisons map[comparisonKey]*comparison
	// formulaList has those of the object that read an input, once they are asked for.
	formulaList *[]model.Formula
	// responses is about the attribute that was last asked about.
	responses    responses
	lastManagers [2]managers
}

// classify finds all that can be told from the change alone.
func (r *resource) classify() {
	values := align.ValuesOf(r.change)
	switch {
	case r.change.Address.Mode() == model.Output:
		r.addOutput()
	case align.HasAttributeDiffs(r.change):
		r.addAttributes(values)
		r.explainAction()
	default:
		r.addAction()
		if values[align.Previous].Kind() == model.Map && values[align.Live].Kind() == model.Map {
			r.addAttributes(align.Triple{values[align.Previous], values[align.Live], values[align.Live]})
		}
	}
	r.addStateEvents()
	r.tieBookkeeping()
	r.tieUpload()
	r.findings = slices.Concat(r.events, r.attributes)
}

func (r *resource) newFinding(path model.Path, values align.Triple, shape *model.Shape) *finding {
	values = values.Redacted(shape)
	return &finding{resource: r, change: r.change, Diff: model.Diff{
		ID: r.ID(r.change, path), Root: r.in.Root, Address: r.change.Address, Deposed: r.change.Deposed,
		Path: path, Action: r.change.Action, Planned: true, Replacement: r.change.Replacement,
		Previous: values[align.Previous], Live: values[align.Live], Desired: values[align.Desired],
	}}
}

func (r *resource) addAttributes(values align.Triple) {
	if values[align.Previous].Unset() {
		values[align.Previous] = values[align.Live]
	}
	root := r.Tree(r.change, values)
	r.tree = root
	originals := align.MirrorsIn(root)
	root.Walk(func(n *align.Node) {
		if !n.IsDiff() || len(n.Steps) == 0 {
			return
		}
		if original := originals[n]; original != nil && align.Repeats(n, original) {
			return
		}
		f := r.newFinding(n.Path(), n.Values, n.Shape)
		f.node, f.Planned = n, !n.Likeness.Identical(align.Planned)
		f.setting = r.setting(f.Address, f.Path)
		f.Source = f.setting.Source
		f.recall()
		f.decide(beforeTracing)
		r.attributes = append(r.attributes, f)
	})
	// Most resources need no index.
	found := sync.OnceValue(r.findingsByNode)
	for _, f := range r.attributes {
		if original := originals[f.node]; original != nil && found()[original] != nil {
			tieMirror(f, found()[original])
		}
	}
	tieCarriedOver(root, found)
	r.tieTwins()
}

func (r *resource) findingsByNode() map[*align.Node]*finding {
	found := make(map[*align.Node]*finding, len(r.attributes))
	for _, f := range r.attributes {
		found[f.node] = f
	}
	return found
}
