package rules

import (
	"regexp"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// FindPlace returns the address and attribute of something in the plan in which the
// selector could match a diff some day. It is empty if there is no such thing.
func FindPlace(selector model.Selector, plan *model.Plan) string {
	words, events := selector.Only(model.WordFacet), selector.Only(model.PathFacet).Matches(&model.Diff{})
	for i := range plan.Changes {
		c := &plan.Changes[i]
		if !selector.Reaches(c.Address, "") {
			continue
		}
		for _, attribute := range slices.Concat([]model.Entry{{}}, c.Live.Entries(), c.Desired.Entries()) {
			id := c.Address.String() + ":" + attribute.Key
			reached := events // the entry with no key stands for the whole resource
			if attribute.Key != "" {
				reached = selector.Reaches(c.Address, attribute.Key)
			}
			if reached && words.Matches(&model.Diff{ID: model.DiffID(id)}) {
				return id
			}
		}
	}
	if at := slices.IndexFunc(plan.Unchanged, func(a model.Address) bool { return selector.Reaches(a, "") }); at >= 0 {
		return plan.Unchanged[at].String()
	}
	return ""
}

// Inventory is all that a root module is known to have. It tells a rule whose resource is gone from one that only has no diff today.
type Inventory struct {
	plan *model.Plan
	// dormant has the declared blocks with no instance in the plan, which may be targeted or for another workspace.
	dormant map[model.Block]bool
	// elsewhere has the instances that are recorded for other workspaces.
	elsewhere []model.Address
}

// NewInventory takes stock of a plan, and of the instances that the root module has in other states.
func NewInventory(plan *model.Plan, elsewhere []model.Address) Inventory {
	v := Inventory{plan: plan, dormant: map[model.Block]bool{}, elsewhere: elsewhere}
	v.declare("", plan.Outline)
	for i := range plan.Changes {
		delete(v.dormant, plan.Changes[i].Address.Block())
	}
	for _, address := range plan.Unchanged {
		delete(v.dormant, address.Block())
	}
	return v
}

func (v Inventory) declare(module model.ModulePath, outline *model.Outline) {
	if outline == nil {
		return
	}
	for _, resource := range outline.Resources {
		if block := resource.Block; block.Mode == model.Managed {
			block.Module = module
			v.dormant[block] = true
		}
	}
	for name, call := range outline.Calls {
		v.declare(module.Child(name), call.Module)
	}
}

var instanceKeys = regexp.MustCompile(`\[("(\\.|[^"\\])*"|[^\]]*)\]`)

// IsObsolete reports whether the rule can match nothing any more.
func (v Inventory) IsObsolete(rule *model.Rule) bool {
	// A bare word may be about a key that is not there today.
	selector := rule.Selector.Only(model.AddressFacet, model.TypeFacet, model.PathFacet)
	if FindPlace(selector, v.plan) != "" || slices.ContainsFunc(v.elsewhere, func(a model.Address) bool { return selector.Reaches(a, "") }) {
		return false
	}
	keyless, err := model.ParseSelector(instanceKeys.ReplaceAllString(selector.Only(model.AddressFacet, model.TypeFacet).String(), ""))
	for block := range v.dormant {
		if address, _ := model.ParseAddress(block.String()); err != nil || keyless.Reaches(address, "") {
			return false
		}
	}
	return true
}

// Dormant reports whether the block is declared, and has no instance in the plan.
func (v Inventory) Dormant(block model.Block) bool { return v.dormant[block] }
