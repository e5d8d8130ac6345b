package ui

import (
	"runtime"
	"slices"
	"sync"

	"github.com/tfsift/tfsift/model"
)

// sieve is a term of a filter, and the diffs that it or an earlier term leaves out.
type sieve struct {
	term   string
	hidden []bool
}

// hiddenBy marks the diffs that a filter leaves out, in a slice that must not be changed.
// A keystroke changes one term, so the work for those before it is kept.
func (x *index) hiddenBy(filter model.Selector) []bool {
	hidden := make([]bool, len(x.Diffs))
	for i, term := range filter.Terms() {
		if i == len(x.sieves) || x.sieves[i].term != term.String() {
			x.sieves = append(x.sieves[:i], sieve{term.String(), x.sift(term, hidden)})
		}
		hidden = x.sieves[i].hidden
	}
	return hidden
}

// sift marks, beside those that are hidden already, the diffs for which a term does not hold.
func (x *index) sift(term model.Selector, already []bool) []bool {
	holds, hidden := x.tester(term), slices.Clone(already)
	var parts sync.WaitGroup
	size := len(hidden)/runtime.GOMAXPROCS(0) + 1
	for start := 0; start < len(hidden); start += size {
		parts.Go(func() {
			for diff := start; diff < min(start+size, len(hidden)); diff++ {
				hidden[diff] = hidden[diff] || !holds(diff)
			}
		})
	}
	parts.Wait()
	return hidden
}

// tester returns what tells whether a term holds. On the screen a bare word is looked for in all of a diff's text.
func (x *index) tester(term model.Selector) func(diff int) bool {
	words := term.Words()
	if len(words) == 0 {
		return func(diff int) bool { return term.Matches(&x.Diffs[diff]) }
	}
	if x.texts == nil {
		x.texts = newSearchTexts(x.Index)
	}
	has := x.texts.finder(words[0])
	return func(diff int) bool { return has(diff) != words[0].Negated }
}

// finds reports whether a filter leaves any diff.
func (x *index) finds(filter model.Selector) bool { return slices.Contains(x.hiddenBy(filter), false) }
