package align

import (
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// Blankness says whether the value on one side of n may mean the same as not setting it.
func (a *Aligner) Blankness(change *model.Change, n *Node, s Side) equiv.Blankness {
	isAbsent := func(v model.Value) bool { return v.Kind() == model.Absent }
	// The user wrote a map key that comes or goes, since an object's attribute would only turn null. The user wrote YAML too.
	isUsersKey := n.Last().Kind == model.KeyStep && n.Values.some(isAbsent)
	if isUsersKey || n.inYAML {
		return equiv.NotBlank
	}
	b := a.builder(change)
	return b.catalogue.Blankness(b.site(n.Place), n.Values[s])
}

// InDisabledBlock reports whether n is a field of a nested block that is switched off, and stays so.
func (n *Node) InDisabledBlock() bool {
	isField := len(n.Steps) > 1 && n.Last().Kind == model.FieldStep && !n.InDocument() && n.parent != nil
	return isField && equiv.IsSwitchedOff(n.parent.Values[Live]) && equiv.IsSwitchedOff(n.parent.Values[Desired])
}
