package match

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tfsift/tfsift/model"
)

// Identities finds the elements of a set or list by the names that paths give them.
type Identities struct {
	// whole has the scalar elements. For the others, names has what they call
	// themselves, texts each scalar in them, and words the words of those.
	whole               map[string]int
	names, texts, words map[string][]int
	// closed is set where every element is a known scalar, so that a name that is not found is not there.
	closed bool
}

// Identify indexes the elements of a set or list.
func Identify(elements []model.Value) *Identities {
	ids := &Identities{whole: map[string]int{}, names: map[string][]int{}, texts: map[string][]int{}, words: map[string][]int{}, closed: true}
	for i, v := range elements {
		switch v.Kind() {
		case model.String, model.Number, model.Bool:
			ids.whole[v.Reveal()], ids.closed = i, ids.closed && !v.Sensitive()
		default:
			ids.closed = false
			ids.add(i, v)
			if name := cmp.Or(v.Get("name").Reveal(), v.Get("Name").Reveal(), v.Get("Sid").Reveal(), v.Get("key").Reveal()); name != "" {
				ids.names[name] = append(ids.names[name], i)
			}
		}
	}
	return ids
}

func (ids *Identities) add(position int, v model.Value) {
	note := func(index map[string][]int, key string) {
		if positions := index[key]; len(positions) == 0 || positions[len(positions)-1] != position {
			index[key] = append(positions, position)
		}
	}
	note(ids.texts, v.Reveal())
	for _, word := range WordsOf(v.Reveal()) {
		note(ids.words, word)
	}
	for _, item := range v.Items() {
		ids.add(position, item)
	}
	for _, entry := range v.Entries() {
		ids.add(position, entry.Value)
	}
}

// WordsOf returns the runs of letters and digits in a text.
func WordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Find returns the position of the only element that the name can mean, or -1.
// A name that is made of several fields means the element that has all its words.
func (ids *Identities) Find(name string) (position int, missing bool) {
	if i, found := ids.whole[name]; found {
		return i, false
	}
	candidates := ids.names[name]
	if len(candidates) == 0 {
		candidates = ids.texts[name]
	}
	if words := WordsOf(name); len(candidates) == 0 && len(words) > 1 {
		rarest := slices.MinFunc(words, func(a, b string) int { return len(ids.words[a]) - len(ids.words[b]) })
		candidates = slices.DeleteFunc(slices.Clone(ids.words[rarest]), func(i int) bool {
			return slices.ContainsFunc(words, func(word string) bool {
				_, has := slices.BinarySearch(ids.words[word], i)
				return !has
			})
		})
	}
	if len(candidates) == 1 {
		return candidates[0], false
	}
	return -1, ids.closed
}
