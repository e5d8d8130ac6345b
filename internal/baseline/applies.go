package baseline

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// applyKey names an apply in the records. It is a hash, so that the files of two branches can be merged.
type applyKey string

// rememberDestroys is how long the baseline keeps who destroyed an object.
const rememberDestroys = 90 * 24 * time.Hour

// LastApply returns the last apply that tfsift recorded, or nil. The baseline may be nil.
func (b *Baseline) LastApply() *model.Apply {
	if b == nil {
		return nil
	}
	return b.apply(b.Last)
}

// LastWholeApply returns the last one of the whole configuration, if a later one had targets or only refreshed. The baseline may be nil.
func (b *Baseline) LastWholeApply() *model.Apply {
	if b == nil {
		return nil
	}
	return b.apply(b.LastWhole)
}

// AppliedBy returns the applies whose work the object has, newest first.
func (o *Object) AppliedBy() (applies []*model.Apply) {
	for _, key := range slices.Backward(o.by()) {
		if found := o.baseline.apply(key); found != nil {
			applies = append(applies, found)
		}
	}
	return applies
}

// by prefers the result of a plan, unless state shows that it never came about.
func (o *Object) by() (keys []applyKey) {
	if o.baseline != nil && o.change.Address.Mode() == model.Output {
		for _, s := range o.baseline.snapshots(o.change.Address.String()) {
			keys = s.by
		}
	}
	for i, s := range o.snapshots {
		if i == 0 || o.cameTrue(s) {
			keys = s.by
		}
	}
	return keys
}

// cameTrue reports whether state has each edit that a snapshot has yet to see verified.
func (o *Object) cameTrue(s *snapshot) bool {
	for _, attribute := range o.change.Previous.Entries() {
		e := s.leaves[attributePlace(attribute.Key)]
		if first := o.snapshots[0].leaves[attributePlace(attribute.Key)]; e.stored != unsettled && first.fits(attribute.Value) && !e.fits(attribute.Value) {
			return false
		}
	}
	return true
}

func (b *Baseline) apply(key applyKey) *model.Apply {
	if found, exists := b.Applies[key]; exists {
		return &found
	}
	return nil
}

func (c *contents) addApply(apply model.Apply) applyKey {
	text, _ := json.Marshal(apply) // strings and times always marshal
	key := applyKey(textPrint(string(text)))
	if c.Applies == nil {
		c.Applies = map[applyKey]model.Apply{}
	}
	c.Applies[key] = apply
	return key
}

// noteLatestApply finds the apply of a saved plan that the file expected, and that state has turned out to have.
func (b *Baseline) noteLatestApply(expected map[applyKey]bool) {
	b.dropUnusedApplies()
	for key, apply := range b.Applies {
		if expected[key] && apply.Time.After(b.Applies[b.Last].Time) {
			b.Last = key
		}
	}
}

// dropUnusedApplies keeps the last apply, and those that a record names.
func (c *contents) dropUnusedApplies() {
	used := map[applyKey]bool{c.Last: true, c.LastWhole: true}
	for _, text := range c.Objects {
		for _, s := range text.heads() {
			for _, key := range s.by {
				used[key] = true
			}
		}
	}
	maps.DeleteFunc(c.Applies, func(key applyKey, _ model.Apply) bool { return !used[key] })
}

// ChangedVariables returns the names of the given variables that the last apply is not known to have had too.
func (b *Baseline) ChangedVariables(given map[string]model.Value) (names []string) {
	for name, value := range given {
		if !b.Variables[attributePlace(name)].is(value) {
			names = append(names, name)
		}
	}
	return names
}

func (b *Baseline) variablePrints(given map[string]model.Value) map[place]fingerprint {
	prints := map[place]fingerprint{}
	for name, value := range given {
		prints[attributePlace(name)] = b.printOf(credential.Mark(name, value), credential.Named(name))
	}
	return prints
}
