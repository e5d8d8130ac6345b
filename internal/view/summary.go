package view

import (
	"cmp"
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

// Summary counts what an apply would destroy, and what it would undo.
type Summary struct {
	Totals Totals
	// Behind counts the undone changes that were applied from a commit which this checkout lacks.
	Behind int
	// Outside counts the other undone changes, and Guessed those of them whose origin is not proven.
	Outside, Guessed int
	// Replaced counts the destroyed resources that are created again.
	Replaced int
	// HasUnconfirmed is set where nothing proves that an edit is one.
	HasUnconfirmed bool
}

// Verdict says what is dangerous about an apply: "Destroys 1 · undoes 12 outside changes, and by best guess 6 more".
func (s Summary) Verdict() string {
	var parts []string
	if s.Behind > 0 {
		parts = append(parts, "undoes "+phrase.Count(s.Behind, "newer change"))
	}
	switch destroyed := s.Totals.Destroy; {
	case destroyed > s.Replaced:
		parts = append(parts, "destroys "+phrase.Number(destroyed))
	case destroyed > 0:
		parts = append(parts, "replaces "+phrase.Number(destroyed))
	}
	switch proven := s.Outside - s.Guessed; {
	case proven > 0 && s.Guessed > 0:
		parts = append(parts, "undoes "+phrase.Count(proven, "outside change")+", and by best guess "+phrase.Number(s.Guessed)+" more")
	case proven > 0:
		parts = append(parts, "undoes "+phrase.Count(proven, "outside change"))
	case s.Guessed > 0:
		parts = append(parts, "undoes "+phrase.Count(s.Guessed, "outside change")+", by best guess")
	}
	// An unconfirmed edit may be an outside change that an earlier apply saved.
	if len(parts) == 0 && s.HasUnconfirmed {
		return "Nothing destroyed, and nothing known to be undone"
	}
	verdict := cmp.Or(strings.Join(parts, " · "), "nothing destroyed or undone")
	return strings.ToUpper(verdict[:1]) + verdict[1:]
}

// ShortVerdict is [Summary.Verdict] for where a line has little room: "Destroys 1 · undoes 12 outside changes + 6 guessed".
func (s Summary) ShortVerdict() string {
	return strings.Replace(s.Verdict(), ", and by best guess "+phrase.Number(s.Guessed)+" more", " + "+phrase.Number(s.Guessed)+" guessed", 1)
}

// Short returns "+5 ~15 -3", for where a line has no room for the words.
func (t Totals) Short() string {
	return "+" + phrase.Number(t.Add) + " ~" + phrase.Number(t.Change) + " -" + phrase.Number(t.Destroy)
}

// Summarize sums up the diffs that are applied.
func (x *Index) Summarize(applied func(diff int) bool) (s Summary) {
	byObject := make([]Trait, x.objectCount)
	for diff, traits := range x.Traits {
		if !applied(diff) {
			continue
		}
		byObject[x.Objects[diff]] |= traits
		s.HasUnconfirmed = s.HasUnconfirmed || traits.Has(unconfirmed)
		switch {
		case traits.Has(behind):
			s.Behind++
		case traits.Has(undoing) && traits.Has(guessed):
			s.Outside, s.Guessed = s.Outside+1, s.Guessed+1
		case traits.Has(undoing):
			s.Outside++
		}
	}
	for _, traits := range byObject {
		s.Totals.add(traits)
		if traits.Has(Destroying) && traits.Has(adding) {
			s.Replaced++
		}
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
