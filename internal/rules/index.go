package rules

import (
	"iter"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// gram is a short run of a text's bytes.
type gram [gramSize]byte

const gramSize = 4

func grams(text string) iter.Seq[gram] {
	return func(yield func(gram) bool) {
		for end := gramSize; end <= len(text); end++ {
			if !yield(gram([]byte(text[end-gramSize : end]))) {
				return
			}
		}
	}
}

// index finds the few selectors that may match a text. Each is filed under the
// rarest gram that a match must contain, which works wherever its wildcards are.
type index struct {
	filed   map[gram][]int
	unfiled []int
}

func newIndex(selectors []model.Selector) index {
	required := make([][]gram, len(selectors))
	uses := map[gram]int{}
	for i, selector := range selectors {
		for _, literal := range selector.Literals() {
			required[i] = slices.AppendSeq(required[i], grams(literal))
		}
		for _, g := range required[i] {
			uses[g]++
		}
	}
	x := index{filed: map[gram][]int{}}
	for i := range selectors {
		if len(required[i]) == 0 {
			x.unfiled = append(x.unfiled, i)
			continue
		}
		rarest := slices.MinFunc(required[i], func(a, b gram) int { return uses[a] - uses[b] })
		x.filed[rarest] = append(x.filed[rarest], i)
	}
	return x
}

// candidates returns the positions of the selectors that may match, in order. It reuses found.
func (x index) candidates(text string, found []int) []int {
	found = append(found[:0], x.unfiled...)
	if len(x.filed) == 0 {
		return found
	}
	for g := range grams(strings.ToLower(text)) {
		found = append(found, x.filed[g]...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// idText returns all the text that a selector's literals may be found in.
func idText(d *model.Diff) string {
	text := string(d.ID)
	for _, alias := range d.Path.Aliases() {
		text += " " + alias.String()
	}
	return text
}
