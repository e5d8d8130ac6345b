package match

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tfsift/tfsift/model"
)

// Identities finds the elements of a set or list by the steps that paths have for them.
type Identities struct {
	// scalars has the position of each scalar element, and byLeaf those of the others, by each scalar in them.
	scalars map[string]int
	byLeaf  map[leaf][]int
	// closed is set where every element is a known scalar, so that one that is not found is not there.
	closed bool
}

// leaf is a scalar with the keys that lead to it, or with anyKey.
type leaf struct{ key, text string }

const anyKey = "*"

// Identify indexes the elements of a set or list.
func Identify(elements []model.Value) *Identities {
	ids := &Identities{scalars: map[string]int{}, byLeaf: map[leaf][]int{}, closed: true}
	for i, v := range elements {
		if ids.closed = ids.closed && v.Scalar() && !v.Sensitive(); v.Scalar() {
			ids.scalars[v.Reveal()] = i
			continue
		}
		for _, l := range appendLeaves(nil, "", v) {
			ids.add(l, i)
			ids.add(leaf{anyKey, l.text}, i)
		}
	}
	return ids
}

func (ids *Identities) add(l leaf, position int) {
	if positions := ids.byLeaf[l]; len(positions) == 0 || positions[len(positions)-1] != position {
		ids.byLeaf[l] = append(positions, position)
	}
}

func appendLeaves(leaves []leaf, key string, v model.Value) []leaf {
	if v.Scalar() {
		return append(leaves, leaf{key, v.Reveal()})
	}
	for _, item := range v.Items() {
		leaves = appendLeaves(leaves, key, item)
	}
	for _, entry := range v.Entries() {
		leaves = appendLeaves(leaves, key+"."+entry.Key, entry.Value)
	}
	return leaves
}

// Find returns the position of the only element that a step can mean, or -1. A step
// that someone typed has no label, and means the element that has its name as a value.
func (ids *Identities) Find(step model.Step) (position int, missing bool) {
	text, wanted := step.Name, []leaf{{anyKey, step.Name}}
	switch label := step.Label; {
	case label == nil:
	case label.Identity.Scalar():
		text = label.Identity.Reveal()
	default:
		wanted = appendLeaves(nil, "", label.Identity)
	}
	if i, found := ids.scalars[text]; found {
		return i, false
	}
	rarest := slices.MinFunc(wanted, func(a, b leaf) int { return len(ids.byLeaf[a]) - len(ids.byLeaf[b]) })
	candidates := slices.DeleteFunc(slices.Clone(ids.byLeaf[rarest]), func(i int) bool {
		return slices.ContainsFunc(wanted, func(l leaf) bool {
			_, has := slices.BinarySearch(ids.byLeaf[l], i)
			return !has
		})
	})
	if len(candidates) == 1 {
		return candidates[0], false
	}
	return -1, ids.closed
}

// WordsOf returns the runs of letters and digits in a text.
func WordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
