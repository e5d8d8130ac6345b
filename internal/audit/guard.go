package audit

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// guard is a resource in replace_triggered_by, with the attributes whose change replaces the guarded one.
type guard struct {
	address model.Address
	values  model.Value
	watched []string
}

// passGuarded marks as guarded what may be an edit, where a guard would let an edit through.
// A proven edit is left as it is, because a guard does not fire when it is created.
func passGuarded(r *rootmodule.Root, all []Masked) {
	changes := model.ByAddress(r.Plan.Changes)
	for i := range all {
		m := &all[i]
		if m.Masking != MaybeEdit {
			continue
		}
		if guard := guardOf(r, changes, &m.Diff, maskOf(r, &m.Diff).Path); !guard.IsZero() {
			m.Masking = Guarded
			m.Why = "An edit changes " + guard.String() + ", which replaces the resource. An edit from before that guard was created would not show."
		}
	}
}

// guardOf returns a resource that replaces the diff's own whenever the masked value is edited, or the zero address.
func guardOf(r *rootmodule.Root, changes map[model.Address]*model.Change, d *model.Diff, entry model.Path) model.Address {
	declaration, _ := r.Config.Declaration(d.Address.Block())
	for _, trigger := range declaration.ReplaceTriggeredBy {
		g, exists := findGuard(r, changes, d.Address, trigger)
		covers := func(path model.Path) bool { return g.covers(r.Config, r.Config.Locate(d.Address, path)) }
		if exists && !r.Sources.Ignoring(trigger.Block) && slices.ContainsFunc([]model.Path{d.Path, entry, model.AttributePath(d.Path.Attribute())}, covers) {
			return g.address
		}
	}
	return model.Address{}
}

// findGuard returns the instance that a trigger means. One that the plan creates does not count: a guard does not fire then.
func findGuard(r *rootmodule.Root, changes map[model.Address]*model.Change, guarded model.Address, trigger model.Reference) (guard, bool) {
	candidates := []model.Address{trigger.Instance}
	if trigger.Instance.IsZero() {
		candidates = beside(guarded, trigger.Block)
	}
	for _, address := range candidates {
		g := guard{address: address}
		if change := changes[address]; change != nil && change.Action == model.NoOp {
			g.values = change.Live
		} else if change == nil && r.Plan.Objects != nil {
			g.values = r.Plan.Objects.Object(address)
		}
		if g.watched = watchedBy(trigger, g.values); !g.values.Unset() {
			return g, true
		}
	}
	return guard{}, false
}

// beside returns a block's instance in the same module instance as an address: with the same key, and with none.
func beside(address model.Address, b model.Block) (instances []model.Address) {
	b.Module = model.ModulePath(address.ModuleInstance())
	for _, key := range []string{address.String()[len(address.WithoutKey().String()):], ""} {
		if instance, err := model.ParseAddress(b.String() + key); err == nil {
			instances = append(instances, instance)
		}
	}
	return instances
}

func watchedBy(trigger model.Reference, values model.Value) (attributes []string) {
	switch name := trigger.Path.Attribute(); {
	case len(trigger.Path.Steps()) > 1:
		return nil
	case name == "id":
		return []string{"id", "triggers", "triggers_replace", "keepers"} // these replace the guard, which gives it a new id
	case name == "output":
		return []string{"input", "output"}
	case name != "":
		return []string{name}
	}
	for _, entry := range values.Entries() {
		attributes = append(attributes, entry.Key)
	}
	return attributes
}

// covers reports whether the guard holds the configured value, or is computed from the reference that gives it.
func (g guard) covers(config *eval.Config, place eval.Place) bool {
	body, declared := config.Body(g.address)
	if !declared {
		return false
	}
	reference := ""
	if all := referencesIn(place.Near); len(all) == 1 && all[0] == place.Near.Attribute.TextOf(place.Near.Syntax) {
		reference = all[0]
	}
	// A number or a truth value may be the same by chance.
	isDistinctive := !place.Value.Empty() && slices.Contains([]model.Kind{model.String, model.List, model.Map}, place.Value.Kind())
	readsGuard := tfconfig.LiesIn(reference, g.address.Type()+"."+g.address.Block().Name)
	valueCounts := isDistinctive || readsGuard
	return slices.ContainsFunc(g.watched, func(attribute string) bool {
		sharesReference := slices.ContainsFunc(referencesIn(body.Argument(attribute)), func(read string) bool { return tfconfig.LiesIn(reference, read) })
		sharesValue := valueCounts && holds(g.values.Get(attribute), place.Value)
		return sharesReference || sharesValue
	})
}

// referencesIn returns the text of each whole reference in an expression, such as var.apps[each.key].image.
func referencesIn(e eval.Expr) (references []string) {
	if !e.InFile() {
		return nil
	}
	var last hcl.Range
	tfconfig.AnyNode(e.Syntax, func(node hclsyntax.Node) bool {
		switch node.(type) {
		case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr:
			if !last.Overlaps(node.Range()) {
				last = node.Range()
				references = append(references, string(last.SliceBytes(e.Attribute.Source)))
			}
		}
		return false
	})
	return references
}

func holds(v, part model.Value) bool {
	return v.Equal(part) || slices.ContainsFunc(v.Members(), func(member model.Value) bool { return holds(member, part) })
}
