package twin

import (
	"cmp"
	"slices"

	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
)

// The attributes of a kubernetes_manifest.
const (
	manifest = "manifest"
	object   = "object"
)

// foldManifest makes the manifest differ between the three sides just where the object does.
func foldManifest(c *model.Change) {
	written, planned := c.Desired.Get(manifest), c.Desired.Get(object)
	if written.Kind() != model.Map || planned.Kind() != model.Map || c.Live.Get(object).Kind() != model.Map {
		return
	}
	top, applied := manifestAt{written, planned, c.Live.Get(object)}, c.Live.Get(manifest)
	if previous := c.Previous.Get(object); previous.Kind() == model.Map {
		c.Previous = c.Previous.With(manifest, asApplied(top.on(previous), applied, written).MarkLike(written).MarkLike(applied))
	}
	c.Live = c.Live.With(manifest, top.on(top.live).MarkLike(written).MarkLike(applied))
	// The provider does not mark in the object what is marked in the manifest.
	for _, side := range []*model.Value{&c.Previous, &c.Live, &c.Desired} {
		if side.Kind() == model.Map {
			*side = side.With(object, side.Get(object).MarkLike(written).MarkLike(applied))
		}
	}
}

// asApplied takes out of the previous value the drift that a refresh has saved into the object.
// State still has the manifest that was last applied, so a place that is written the same today has not been edited.
func asApplied(previous, applied, written model.Value) model.Value {
	switch {
	case applied.Equal(written):
		return written
	case previous.Kind() == model.Map && applied.Kind() == model.Map && written.Kind() == model.Map:
		for _, key := range keysOf(previous, written) {
			previous = previous.With(key, asApplied(previous.Get(key), applied.Get(key), written.Get(key)))
		}
	case previous.Kind() == model.List && applied.Kind() == model.List && written.Kind() == model.List:
		inPrevious, inWritten := sameItems(previous, applied), sameItems(written, applied)
		items := slices.Clone(applied.Items())
		for i := range items {
			if inPrevious[i] >= 0 && inWritten[i] >= 0 {
				items[i] = asApplied(previous.Item(inPrevious[i]), items[i], written.Item(inWritten[i]))
			}
		}
		return model.ListValue(items...)
	}
	return previous
}

// manifestAt is one place in a manifest: what is written there, and the object's planned and live values.
type manifestAt struct{ written, planned, live model.Value }

// on returns what a manifest would say here to give a stored object. It differs from what is written only where the plan changes the object.
func (m manifestAt) on(stored model.Value) model.Value {
	isMap := m.planned.Kind() == model.Map || m.written.Kind() == model.Map
	switch {
	case m.live.Equal(m.planned), stored.Equal(m.planned):
		return m.written
	case m.planned.Unknown() && m.written.Unset():
		return m.written // the server fills this field in
	case stored.Kind() == model.Map && isMap:
		return m.onMap(stored)
	case stored.Kind() == model.List && m.planned.Kind() == model.List && m.planned.Len() == m.written.Len():
		return m.onList(stored)
	case stored.Scalar() && m.written.Scalar() && stored.Reveal() == m.written.Reveal():
		return m.written
	}
	return withoutNulls(stored)
}

func (m manifestAt) onMap(stored model.Value) model.Value {
	var entries []model.Entry
	for _, key := range keysOf(m.written, stored) {
		below := manifestAt{m.written.Get(key), m.planned.Get(key), m.live.Get(key)}
		entries = append(entries, model.Entry{Key: key, Value: below.on(stored.Get(key))})
	}
	if v := model.MapValue(entries...); v.Len() > 0 || !m.written.Unset() {
		return v
	}
	return m.written
}

func (m manifestAt) onList(stored model.Value) model.Value {
	items := make([]model.Value, stored.Len())
	liveAt := make([]model.Value, m.planned.Len())
	for i, planned := range sameItems(m.planned, m.live) {
		if planned >= 0 {
			liveAt[planned] = m.live.Item(i)
		}
	}
	for i, planned := range sameItems(m.planned, stored) {
		if planned >= 0 {
			items[i] = manifestAt{m.written.Item(planned), m.planned.Item(planned), liveAt[planned]}.on(stored.Item(i))
		} else {
			items[i] = withoutNulls(stored.Item(i))
		}
		if items[i].Kind() == model.Absent {
			items[i] = model.MapValue()
		}
	}
	return model.ListValue(items...)
}

// sameItems returns the position in planned of each item of stored, or -1. Kubernetes tells items by their name, where they have one.
func sameItems(planned, stored model.Value) []int {
	byName := map[string]int{}
	for i, item := range planned.Items() {
		byName[item.Get("name").Reveal()] = i
	}
	if _, someUnnamed := byName[""]; someUnnamed || len(byName) < planned.Len() {
		return match.Items(planned.Items(), stored.Items())
	}
	positions := make([]int, stored.Len())
	for i, item := range stored.Items() {
		var named bool
		if positions[i], named = byName[item.Get("name").Reveal()]; !named {
			positions[i] = -1
		}
	}
	return positions
}

// withoutNulls drops the fields that the provider adds to an object for all that the API could hold.
// An object that has nothing else is absent.
func withoutNulls(v model.Value) model.Value {
	switch {
	case v.Unset():
		return model.Value{}
	case v.Len() == 0:
		return v
	case v.Kind() == model.List:
		return v.MapMembers(func(_ model.Step, item model.Value) model.Value { return cmp.Or(withoutNulls(item), item) }).MarkLike(v)
	}
	kept := v.MapMembers(func(_ model.Step, member model.Value) model.Value { return withoutNulls(member) })
	if kept.Len() == 0 {
		return model.Value{}
	}
	return kept.MarkLike(v)
}
