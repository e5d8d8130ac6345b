package baseline

import (
	"cmp"

	"github.com/tfsift/tfsift/model"
)

// renamedItems maps the places of list items whose name the apply changed to the places that they had in
// the review. An item is named by its live value, so rule["http"].port is rule["web"].port afterwards.
type renamedItems map[place]place

// findRenamed pairs each item that only the later plan has with the one that it was planned to come from.
func findRenamed(earlier, now []model.Leaf) renamedItems {
	type origin struct {
		list    place
		desired model.Digest
	}
	byValue, byList := map[origin]place{}, map[place][]model.Leaf{}
	for _, was := range itemsOnlyIn(earlier, now) {
		at := placeOf(was.Path)
		list, _ := at.cut()
		byValue[origin{list, was.Desired.Digest()}], byList[list] = at, append(byList[list], was)
	}
	renamed := renamedItems{}
	// A branch comes before what is in it, so an item's parent is paired before the item is.
	for _, item := range itemsOnlyIn(now, earlier) {
		at := placeOf(item.Path)
		list, _ := renamed.former(at).cut()
		if was, found := byValue[origin{list, item.Desired.Digest()}]; found {
			renamed[at] = was
		} else if gone := byList[list]; len(gone) == 1 && gone[0].Desired.HoldsUnknown() {
			renamed[at] = placeOf(gone[0].Path)
		}
	}
	return renamed
}

// itemsOnlyIn returns the items with fields that the configuration asks for, and that others lacks.
func itemsOnlyIn(leaves, others []model.Leaf) (items []model.Leaf) {
	known := make(map[string]bool, len(others))
	for _, leaf := range others {
		known[leaf.Path.String()] = true
	}
	for _, leaf := range leaves {
		steps := leaf.Path.Steps()
		kind := steps[len(steps)-1].Kind
		isItem := kind == model.ElementStep || kind == model.IndexStep
		if isItem && leaf.Branch && !leaf.Desired.Unset() && !known[leaf.Path.String()] {
			items = append(items, leaf)
		}
	}
	return items
}

// former returns the place that at had in the review.
func (r renamedItems) former(at place) place {
	for end := len(at); end > 0 && len(r) > 0; end -= stepLength {
		if was, found := r[at[:end]]; found {
			return was + at[end:]
		}
	}
	return at
}

// recordedPlace returns the place of the diff's leaf in a snapshot. While an edit of its name waits, an item goes by its
// position, so rule[0].port is looked up as rule["http"].port: in the item that is recorded with the value that state has.
func (q question) recordedPlace(s *snapshot) (at place) {
	stored, live := q.state, q.change.Live
	for i, step := range q.diff.Path.Steps() {
		parent, isItem := at, step.Kind == model.IndexStep || step.Kind == model.ElementStep
		at += q.at[i*stepLength:][:stepLength]
		if !isItem {
			stored, live = stored.Get(step.Name), live.Get(step.Name)
			continue
		}
		onlyItem := stored.Len() == 1 && live.Len() == 1
		stored, live = stored.Item(step.Index), live.Item(step.Index)
		if !onlyItem && !stored.Equal(live) {
			stored = model.Value{} // state may have the item at another position
		}
		if _, listed := s.leaves[at]; !listed && stored.Kind() == model.Map && len(at) < len(q.at) {
			at = cmp.Or(q.survey(s).branches[twinKey{beside: parent, stored: quickPrint(stored)}], at)
		}
	}
	return at
}
