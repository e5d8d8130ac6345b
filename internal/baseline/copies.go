package baseline

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// A security group reads back its rules, also those that are resources of their own. Once an apply has destroyed such a rule, the
// next refresh finds its copy gone, and state no longer has the rule to account for that. So the group's record notes the copy.

// Copy is an item of a parent's attribute, or all of it, that another resource manages.
type Copy struct {
	Attribute string
	Value     model.Value
}

func (c Copy) place() place {
	return attributePlace(c.Attribute) + attributePlace(string(quickPrint(c.Value)))
}

// HasLostCopies reports whether [Object.LosesCopy] holds for any.
func (o *Object) HasLostCopies() bool {
	return slices.ContainsFunc(o.snapshots, func(s *snapshot) bool { return len(s.lostCopies) > 0 })
}

// LosesCopy reports whether a recorded apply has destroyed or changed what manages a copy.
func (o *Object) LosesCopy(c Copy) bool {
	return slices.ContainsFunc(o.snapshots, func(s *snapshot) bool { return s.lostCopies[c.place()] == absent })
}

// lostCopies returns the copies of the objects that are about to be destroyed or updated, by the address of each parent.
func (r Recording) lostCopies(all []*model.Change, decided map[model.Address][]Decided) map[model.Address][]Copy {
	changed := slices.DeleteFunc(slices.Clone(all), func(c *model.Change) bool {
		return !slices.ContainsFunc(decided[c.Address], func(d Decided) bool { return d.Applied && (d.Destroys() || d.Planned && d.Action == model.Update) })
	})
	if len(changed) == 0 || r.CopiesOf == nil {
		return nil
	}
	return r.CopiesOf(changed, all)
}

// addLostCopies notes those of this apply, and the earlier ones that state still has.
func (r *recorder) addLostCopies(s *snapshot, stored model.Value) {
	s.lostCopies = map[place]fingerprint{}
	for _, c := range r.lostCopies {
		if !c.Value.HoldsSecret() && !c.Value.HoldsCredential() {
			s.lostCopies[c.place()] = absent
		}
	}
	if !r.HasLostCopies() {
		return
	}
	for _, c := range CopiesIn(stored) {
		if r.LosesCopy(c) {
			s.lostCopies[c.place()] = absent
		}
	}
}

// CopiesIn returns what may be a copy in an object: each item of a list, and each JSON document.
func CopiesIn(object model.Value) (copies []Copy) {
	for _, attribute := range object.Entries() {
		for _, item := range attribute.Value.Items() {
			copies = append(copies, Copy{attribute.Key, item})
		}
		if strings.HasPrefix(attribute.Value.Reveal(), "{") {
			copies = append(copies, Copy{attribute.Key, attribute.Value})
		}
	}
	return copies
}
