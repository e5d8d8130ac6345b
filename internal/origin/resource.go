package origin

import (
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// resource gathers the findings of one change.
type resource struct {
	*Classifier
	change *model.Change
	// events are the findings about the whole object, and attributes the rest, in the order of their names.
	events, attributes []*finding
	// findings is both, once the change is classified.
	findings []*finding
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
	r.findings = slices.Concat(r.events, r.attributes)
}

func (r *resource) newFinding(path model.Path, values align.Triple, shape *model.Shape) *finding {
	values = values.Redacted(shape)
	return &finding{change: r.change, Diff: model.Diff{
		ID: r.ID(r.change, path), Root: r.in.Root, Address: r.change.Address, Deposed: r.change.Deposed,
		Path: path, Action: r.change.Action, Planned: true,
		Previous: values[align.Previous], Live: values[align.Live], Desired: values[align.Desired],
	}}
}

func (r *resource) addAttributes(values align.Triple) {
	if values[align.Previous].Unset() {
		values[align.Previous] = values[align.Live]
	}
	root := r.Tree(r.change, values)
	originals := align.MirrorsIn(root)
	echoes := echoes{resource: r}
	root.Walk(func(n *align.Node) {
		if original := originals[n]; !n.IsDiff() || len(n.Steps) == 0 || original != nil && align.Repeats(n, original) {
			return
		}
		f := r.newFinding(n.Path(), n.Values, n.Shape)
		f.node, f.Planned = n, !n.Likeness.Identical(align.Planned)
		f.weigh()
		r.consultConfig(f)
		echoes.reconsider(f)
		r.recall(f)
		f.suggestFix()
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
}

func (r *resource) findingsByNode() map[*align.Node]*finding {
	found := make(map[*align.Node]*finding, len(r.attributes))
	for _, f := range r.attributes {
		found[f.node] = f
	}
	return found
}

// consultConfig adds what the configuration knows about an attribute's diff.
func (r *resource) consultConfig(f *finding) {
	setting := r.setting(f.Address, f.Path)
	f.Source, f.presence, f.reads = setting.Source, setting.Presence, setting.Reads
	f.readsMore = setting.Partial
	switch {
	case f.Origin == model.Normalization:
	case !f.Planned:
		r.explainUnplanned(f, setting.Value)
	case f.Origin == model.Edit && r.change.Importing:
		f.Evidence = "The configuration differs from the object that is being imported."
	case f.Origin == model.Edit && r.change.Action == model.Replace && !f.Desired.Unknown() && r.ignored(f.Path):
		f.Hint = "ignore_changes has been hiding this difference, and does not hold on a replacement."
	case f.Origin == model.Edit && r.change.Action == model.Replace && f.Desired.Kind() == model.Null:
		f.Certain, f.Hint = false, "It may never have been written: a new object is planned without the server's defaults."
	case f.Origin == model.Edit && align.IsMirror(f.Path.Attribute()) && !f.Desired.Unknown():
		f.Evidence = f.verb(align.Live, align.Desired) + " in the provider block's defaults; the plan shows no outside change."
	}
}

// explainUnplanned says why the plan does nothing about an outside change.
func (r *resource) explainUnplanned(f *finding, written model.Value) {
	var reason string
	switch {
	case r.change.DriftOnly && r.writesThirdValue(f, written):
		f.judge(model.Conflict, true, f.whatHappened()+", and the configuration asks for a third value; this plan applies neither.")
		return
	case r.change.DriftOnly:
		reason = "this plan only records it"
	case !align.HasAttributeDiffs(r.change):
		reason = "the plan does not keep the object as it is anyway"
	case r.ignored(f.Path):
		reason = "ignore_changes keeps it"
	case f.presence == model.NotWritten && !f.Live.Unset():
		reason = "the configuration does not set it, so the plan leaves it"
	case f.presence == model.Written:
		reason = "the configuration already agrees"
	default:
		reason = "the plan leaves it"
	}
	f.Evidence = f.whatHappened() + "; " + reason + "."
}

// writesThirdValue reports whether the configuration asks for neither the previous nor the live value.
func (r *resource) writesThirdValue(f *finding, written model.Value) bool {
	if !written.Scalar() || r.ignored(f.Path) {
		return false
	}
	return !slices.ContainsFunc([]model.Value{f.Previous, f.Live}, func(stored model.Value) bool {
		return stored.Scalar() && align.AsString(stored).Equal(align.AsString(written)) ||
			r.Compare(r.change, f.node.Place, stored, written).Strength >= equiv.Hint
	})
}

// ignored reports whether the block's ignore_changes covers a path.
func (r *resource) ignored(path model.Path) bool {
	declaration := r.declaration(r.change.Address)
	return declaration.IgnoreAll ||
		slices.ContainsFunc(declaration.IgnoreChanges, func(entry model.Path) bool { return overlaps(entry, path) })
}
