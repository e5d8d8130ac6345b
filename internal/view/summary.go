package view

import (
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
)

// Totals counts objects as Terraform's last line does: a replacement is one to add and one to destroy.
type Totals struct{ Import, Add, Change, Destroy, Forget, Move, Outputs int }

// String returns "5 to add, 15 to change, 3 to destroy". Moves and outputs are named only where nothing else happens.
func (t Totals) String() string {
	var parts []string
	add := func(n int, what string, always bool) {
		if n > 0 || always {
			parts = append(parts, phrase.Number(n)+" "+what)
		}
	}
	add(t.Import, "to import", false)
	add(t.Add, "to add", true)
	add(t.Change, "to change", true)
	add(t.Destroy, "to destroy", true)
	add(t.Forget, "to forget", false)
	if t.Import+t.Add+t.Change+t.Destroy+t.Forget == 0 {
		add(t.Move, "to move", false)
		add(t.Outputs, phrase.ForCount(t.Outputs, "output to update", "outputs to update"), false)
	}
	return strings.Join(parts, ", ")
}

// Summary answers what an apply would destroy, what it would undo, and which changes are the operator's own.
type Summary struct {
	Totals Totals
	// Destroying has each diff that destroys its object. Totals.Destroy counts those objects.
	Destroying []int
	// A conflict is in both Undone and Own.
	Undone, Own []int
	Conflicts   int
	// Unconfirmed has the edits that nothing proves.
	Unconfirmed []int
	// Behind counts the undone changes that the base has and this branch lacks.
	Behind int
}

// Summarize sums up the diffs that are applied.
func (x *Index) Summarize(applied func(diff int) bool) (s Summary) {
	byObject := make([]Trait, x.objectCount)
	for diff, traits := range x.Traits {
		if !applied(diff) {
			continue
		}
		byObject[x.Objects[diff]] |= traits
		if traits.Has(Destroying) {
			s.Destroying = append(s.Destroying, diff)
		}
		if traits.Has(Undoing) {
			s.Undone = append(s.Undone, diff)
		}
		if traits.Has(Own) {
			s.Own = append(s.Own, diff)
		}
		if traits.Has(Undoing) && traits.Has(Own) {
			s.Conflicts++
		}
		if traits.Has(behind) {
			s.Behind++
		}
		if traits.Has(unconfirmed) {
			s.Unconfirmed = append(s.Unconfirmed, diff)
		}
	}
	for _, traits := range byObject {
		s.Totals.add(traits)
	}
	return s
}

// add counts an object by the traits of its applied diffs.
func (t *Totals) add(traits Trait) {
	if traits.Has(adding | Destroying) {
		traits &^= updating
	}
	count := func(total *int, trait Trait) {
		if traits.Has(trait) {
			*total++
		}
	}
	count(&t.Import, importing)
	count(&t.Add, adding)
	count(&t.Change, updating)
	count(&t.Destroy, Destroying)
	count(&t.Forget, forgetting)
	count(&t.Move, moving)
	count(&t.Outputs, outputting)
}
