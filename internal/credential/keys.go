package credential

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

var instanceKey = regexp.MustCompile(`\["(?:[^"\\]|\\.)*"\]`)

// HideKeys returns a review that is only for printing, with a numbered placeholder for each instance key that has a secret.
// The plans are given by the names of their roots. A key stays where the filter names it, or its change would drop out.
func HideKeys(review *model.Review, plans map[string]*model.Plan, filter model.Selector) *model.Review {
	keys, shown := hiddenKeys{printed: map[string]string{}}, *review
	for i := range review.Diffs {
		d := &review.Diffs[i]
		for _, text := range [...]string{d.Address.String(), d.Evidence, d.Hint} {
			keys.learn(text, plans[d.Root])
		}
	}
	if keys.count == 0 {
		return review
	}
	shown.Diffs = slices.Clone(review.Diffs)
	for i := range shown.Diffs {
		d := &shown.Diffs[i]
		if keys.hideInDiff(d); filter.Matches(&review.Diffs[i]) != filter.Matches(d) {
			d.Address = review.Diffs[i].Address
		}
	}
	return &shown
}

// HideKeysIn is [HideKeys] for a text about one plan.
func HideKeysIn(text string, plan *model.Plan) string {
	keys := hiddenKeys{printed: map[string]string{}}
	keys.learn(text, plan)
	return keys.hide(text)
}

type hiddenKeys struct {
	// printed has what to print for each key that was seen, in its brackets.
	printed map[string]string
	count   int
}

func (h *hiddenKeys) learn(text string, plan *model.Plan) {
	if !strings.Contains(text, `["`) {
		return
	}
	for _, key := range instanceKey.FindAllString(text, -1) {
		if h.printed[key] != "" {
			continue
		}
		if h.printed[key] = key; isSecretKey(key[len(`["`):len(key)-len(`"]`)], plan) {
			h.count++
			h.printed[key] = fmt.Sprintf(`["(sensitive %d)"]`, h.count)
		}
	}
}

// isSecretKey passes over a plain name that is marked only as a member of some sensitive object, since a reviewer needs that name.
func isSecretKey(key string, plan *model.Plan) bool {
	isVariable := func(v model.Value) bool { return v.Sensitive() && v.Reveal() == key }
	if hasShape := len(inShapes(key)) > 0; hasShape || !plan.Secrets.In(key) {
		return hasShape
	}
	return isTelling(key) || slices.ContainsFunc(slices.Collect(maps.Values(plan.Variables)), isVariable)
}

func (h *hiddenKeys) hide(text string) string {
	return instanceKey.ReplaceAllStringFunc(text, func(key string) string { return cmp.Or(h.printed[key], key) })
}

func (h *hiddenKeys) hideInAddress(a model.Address) model.Address {
	hidden, _ := model.ParseAddress(h.hide(a.String())) // it is as valid as before
	return hidden
}

func (h *hiddenKeys) hideInDiff(d *model.Diff) {
	d.ID, d.Address, d.CausedBy = model.DiffID(h.hide(string(d.ID))), h.hideInAddress(d.Address), slices.Clone(d.CausedBy)
	for i, cause := range d.CausedBy {
		d.CausedBy[i] = model.DiffID(h.hide(string(cause)))
	}
	d.Evidence, d.Hint, d.Fix, d.Ruling.Why = h.hide(d.Evidence), h.hide(d.Hint), h.hide(d.Fix), h.hide(d.Ruling.Why)
	if d.Rename != nil {
		d.Rename = &model.Rename{From: h.hideInAddress(d.Rename.From), To: h.hideInAddress(d.Rename.To), Edited: d.Rename.Edited}
	}
	if d.Input != nil {
		input := *d.Input
		input.Source, d.Input = h.hide(input.Source), &input
	}
}
