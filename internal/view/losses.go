package view

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// Loss is objects that an apply destroys or replaces for one reason.
type Loss struct {
	Sign   Sign
	Reason string
	// Count is the number of the objects. Subjects names them, or the first of them.
	Count    int
	Subjects []Subject
}

// Subject names one object, or counts several of one block: "aws_vpc.main", "3 × aws_subnet.private".
type Subject struct {
	Name  string
	Count int
}

// mostReasons is how many of the diffs that force one replacement are named.
const mostReasons = 3

// lossNumbers has a number for the reason and the block of each destroying diff, so that grouping them after a key press is quick.
type lossNumbers struct {
	reason, block []int32
	reasons       []string
}

func (x *Index) numberLosses() lossNumbers {
	n := lossNumbers{reason: make([]int32, len(x.Diffs)), block: make([]int32, len(x.Diffs))}
	reasons, blocks := map[string]int32{}, map[model.Block]int32{}
	for diff, traits := range x.Traits {
		if !traits.Has(Destroying) {
			continue
		}
		reason, block := x.reason(diff), x.Diffs[diff].Address.Block()
		if _, seen := reasons[reason]; !seen {
			reasons[reason], n.reasons = int32(len(reasons)), append(n.reasons, reason)
		}
		if _, seen := blocks[block]; !seen {
			blocks[block] = int32(len(blocks))
		}
		n.reason[diff], n.block[diff] = reasons[reason], blocks[block]
	}
	return n
}

// Losses groups destroying diffs by object, and the objects by reason. It returns the first limit reasons, each with about as many subjects.
func (x *Index) Losses(destroying []int, limit int) []Loss {
	type key struct {
		reasons [mostReasons]int32
		count   int
		sign    Sign
	}
	var losses []Loss
	var objects [][]int
	places := map[key]int{}
	// The diffs of one object stand together.
	for start, end := 0, 0; start < len(destroying); start = end {
		k := key{sign: SignOf(&x.Diffs[destroying[start]])}
		for ; end < len(destroying) && x.Objects[destroying[end]] == x.Objects[destroying[start]]; end++ {
			if k.count++; k.count <= mostReasons {
				k.reasons[k.count-1] = x.losses.reason[destroying[end]]
			}
		}
		place, seen := places[k]
		if !seen && len(losses) == limit {
			continue
		}
		if !seen {
			reason := phrase.List(mostReasons, destroying[start:end], func(diff int) string { return x.losses.reasons[x.losses.reason[diff]] })
			place, places[k] = len(losses), len(losses)
			losses, objects = append(losses, Loss{Sign: k.sign, Reason: reason}), append(objects, nil)
		}
		objects[place] = append(objects[place], destroying[start])
	}
	for i, diffs := range objects {
		losses[i].Count, losses[i].Subjects = len(diffs), x.subjects(diffs, limit)
	}
	return losses
}

func (x *Index) subjects(diffs []int, limit int) (subjects []Subject) {
	blocks := GroupBy(diffs, func(diff int) int32 { return x.losses.block[diff] })
	for _, same := range blocks[:min(len(blocks), limit)] {
		if len(same) >= minAlike {
			subjects = append(subjects, Subject{SameBlock.Subject(&x.Diffs[same[0]], len(same)), len(same)})
			continue
		}
		for _, diff := range same {
			subjects = append(subjects, Subject{ObjectName(&x.Diffs[diff]), 1})
		}
	}
	return subjects
}

// reason says why a diff destroys its object: `encoding "UTF8" → "utf8" (provider normalization)`.
func (x *Index) reason(diff int) string {
	const changeWidth = 56
	d := &x.Diffs[diff]
	if d.Event() {
		first, size := utf8.DecodeRuneInString(d.Evidence)
		return strings.TrimSuffix(string(unicode.ToLower(first))+d.Evidence[size:], ".") + x.lostWith(diff)
	}
	origin := strings.ToLower(OriginSection(d).Title())
	if !d.Certain {
		origin += "?"
	}
	if d.KnockOn() {
		if cause, found := x.Positions[d.CausedBy[0]]; found {
			origin = "follows " + origin + " in " + Name(&x.Diffs[cause])
		}
	}
	place, change := Brief(d, changeWidth)
	return strings.TrimSpace(place+" "+change) + " (" + origin + ")"
}

// lostWith names the outside changes that go with a destroyed object.
func (x *Index) lostWith(diff int) string {
	lost := slices.DeleteFunc(slices.Clone(x.diffsOf()[x.Objects[diff]]), func(diff int) bool { return !x.GoesWithObject(diff) })
	if len(lost) == 0 {
		return ""
	}
	return "; lost with it, from outside Terraform: " + phrase.List(mostReasons, lost, func(diff int) string { return x.Diffs[diff].Path.String() })
}
