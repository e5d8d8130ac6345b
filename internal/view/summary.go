package view

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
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
	// Behind counts the undone changes that the base has and this branch lacks, and Unconfirmed the edits that nothing proves.
	Behind, Unconfirmed int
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
			s.Unconfirmed++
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

// Loss is objects that an apply destroys or replaces for one reason.
type Loss struct {
	// Diffs has one diff of each object.
	Diffs    []int
	Subjects []Subject
	Reason   string
}

// Losses groups destroying diffs by object, and the objects by reason. Values in a reason are cut to width.
func (x *Index) Losses(destroying []int, width int) (losses []Loss) {
	const mostReasons = 3
	var each []Loss
	for _, diffs := range GroupBy(destroying, x.ObjectOf) {
		reason := phrase.List(mostReasons, diffs, func(diff int) string { return x.reason(diff, width) })
		if lost := slices.DeleteFunc(slices.Clone(x.diffsOf()[x.Objects[diffs[0]]]), func(diff int) bool { return !x.GoesWithObject(diff) }); len(lost) > 0 {
			reason += "; lost with it, from outside Terraform: " + phrase.List(mostReasons, lost, func(diff int) string { return x.Diffs[diff].Path.String() })
		}
		each = append(each, Loss{Diffs: diffs[:1], Reason: reason})
	}
	for _, same := range GroupBy(each, func(l Loss) string { return string(SignOf(&x.Diffs[l.Diffs[0]])) + l.Reason }) {
		loss := Loss{Reason: same[0].Reason}
		for _, one := range same {
			loss.Diffs = append(loss.Diffs, one.Diffs...)
		}
		loss.Subjects = x.subjects(loss.Diffs)
		losses = append(losses, loss)
	}
	return losses
}

// Subject names one object, or counts several of one block: "aws_vpc.main", "3 × aws_subnet.private".
type Subject struct {
	Name  string
	Count int
}

func (x *Index) subjects(diffs []int) (subjects []Subject) {
	for _, same := range GroupBy(diffs, func(diff int) model.Block { return x.Diffs[diff].Address.Block() }) {
		if len(same) >= minAlike {
			subjects = append(subjects, Subject{x.Subject(same), len(same)})
			continue
		}
		for _, diff := range same {
			subjects = append(subjects, Subject{ObjectName(&x.Diffs[diff]), 1})
		}
	}
	return subjects
}

// reason says why a diff destroys its object: `encoding "UTF8" → "utf8" (provider normalization)`.
func (x *Index) reason(diff, width int) string {
	d := &x.Diffs[diff]
	if d.Event() {
		first, size := utf8.DecodeRuneInString(d.Evidence)
		return strings.TrimSuffix(string(unicode.ToLower(first))+d.Evidence[size:], ".")
	}
	origin := strings.ToLower(d.Origin.Heading())
	if Guessed(d) {
		origin += "?"
	}
	if d.KnockOn() {
		if cause, found := x.Positions[d.CausedBy[0]]; found {
			origin = "follows " + origin + " in " + Name(&x.Diffs[cause])
		}
	}
	place, change := Brief(d, width)
	return strings.TrimSpace(place+" "+change) + " (" + origin + ")"
}
