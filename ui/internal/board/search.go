package board

import (
	"path/filepath"
	"strings"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// searchTexts has, in lower case, all that the screen can show of each diff. Values are printed as everywhere, so no secret is in it.
type searchTexts struct {
	// own has a diff's names and values.
	own []string
	// shared has the texts that many diffs have, such as a sentence of evidence or a document. sharedBy says which a diff has.
	shared   []string
	sharedBy [][2]int32
}

// newSearchTexts may run beside the screen: it reads only what never changes.
func newSearchTexts(x *view.Index) *searchTexts {
	t := &searchTexts{own: make([]string, len(x.Diffs)), sharedBy: make([][2]int32, len(x.Diffs))}
	numbers := map[string]int32{}
	share := func(text string) int32 {
		if _, seen := numbers[text]; !seen {
			numbers[text], t.shared = int32(len(t.shared)), append(t.shared, strings.ToLower(text))
		}
		return numbers[text]
	}
	for _, change := range x.Changes(x.All()) {
		var around strings.Builder
		if change.Kind == view.Hunks {
			for _, l := range x.Document(change.Diffs[0]) {
				if !l.Changed() {
					around.WriteString(l.Body() + "\n")
				}
			}
		}
		document := share(around.String())
		for _, diff := range change.Diffs {
			t.own[diff], t.sharedBy[diff] = strings.ToLower(ownText(x, diff)), [2]int32{share(sentences(&x.Diffs[diff])), document}
		}
	}
	return t
}

func ownText(x *view.Index, diff int) string {
	d := &x.Diffs[diff]
	texts := []string{view.Name(d)}
	for _, l := range view.DiffLines(d, diff) {
		texts = append(texts, l.Body())
	}
	if _, unchanged := x.Element(diff); unchanged != "" {
		texts = append(texts, unchanged)
	}
	if view.HasThirdValue(d) {
		texts = append(texts, d.Previous.String())
	}
	return strings.Join(texts, "\n")
}

func sentences(d *model.Diff) string {
	words, _ := d.EffectParts(model.Accept)
	texts := []string{view.OriginSection(d).Title(), words, d.Evidence, d.Hint, d.Fix, d.Ruling.Why, filepath.Base(d.Source.File)}
	if d.Destroys() {
		texts = append(texts, "destroy", view.Fate(d))
	}
	if !d.Certain {
		texts = append(texts, view.GuessNote)
	}
	if d.Input != nil {
		texts = append(texts, d.Input.Source)
	}
	if rule := d.Ruling.Rule; rule != nil {
		texts = append(texts, rule.Name, rule.Reason)
	}
	if d.Cause != nil {
		texts = append(texts, d.Cause.Name, d.Cause.Where(), d.Cause.Title(), d.Cause.Author, d.Cause.Subject)
	}
	return strings.Join(texts, "\n")
}

// finder returns what tells whether any text of a diff has a word.
func (t *searchTexts) finder(word model.Word) func(diff int) bool {
	inShared := make([]bool, len(t.shared))
	for i, text := range t.shared {
		inShared[i] = word.In(text)
	}
	return func(diff int) bool {
		return inShared[t.sharedBy[diff][0]] || inShared[t.sharedBy[diff][1]] || word.In(t.own[diff])
	}
}
