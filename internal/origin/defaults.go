package origin

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// fromDefaults finds a value that stands for "not set", such as false, NONE or a disabled block, against none.
// That is never certain, because deleting `enabled = false` from the configuration gives the same plan.
func fromDefaults(f *finding) model.Verdict {
	n := f.node
	// A false that appeared outside may be a hotfix that switches something off.
	if !f.Planned || f.Origin == model.Normalization || f.changedOutside() || n.Reordered {
		return noOpinion
	}
	saysNothing := func(s align.Side) bool { return n.Values[s].Empty() }
	blankness := func(s align.Side) equiv.Blankness { return f.resource.Blankness(f.change, n, s) }
	writesEmpty := f.setting.Presence == model.Written && n.Values[align.Desired].Kind() == model.String
	switch {
	case n.Values[align.Live].Sensitive() && n.Values[align.Live].Collection():
		if f.differsOnlyInUnset(f.Path, n.Values[align.Live], n.Values[align.Desired]) {
			return uncertain(model.Normalization, "No value in it changes: only fields that the configuration does not set turn null or unknown.")
		}
	case n.Values[align.Live].Sensitive():
	case saysNothing(align.Desired) && !writesEmpty && blankness(align.Live) != equiv.NotBlank:
		return uncertain(model.Normalization, "The configuration does not set it, and the stored value seems to mean the same as none.")
	case saysNothing(align.Live) && f.unwritten() && blankness(align.Desired) == equiv.Blank:
		return uncertain(model.Normalization, "State has no value, and the provider seems to plan its own default, which means the same as none.")
	case n.Values[align.Live].Zero() && !n.Values[align.Desired].HoldsUnknown() && n.InDisabledBlock():
		return uncertain(model.Normalization, "The block is switched off, and the server seems to keep no settings for it.")
	}
	return noOpinion
}

// unwritten reports whether the provider, and not the configuration, is the source of f's desired value.
// With no configuration at hand, a blank value is taken for the provider's, unless it is in a document.
func (f *finding) unwritten() bool {
	noConfiguration := f.setting.Presence == model.MayBeWritten && !f.resource.isDeclared(f.Address)
	seemsUnset := f.setting.Presence == model.NotWritten || noConfiguration
	return seemsUnset && !f.node.InDocument()
}

// differsOnlyInUnset looks into a block that is sensitive as a whole, and so is one diff.
func (f *finding) differsOnlyInUnset(at model.Path, live, desired model.Value) bool {
	differs := func(step model.Step, live, desired model.Value) bool {
		return !f.differsOnlyInUnset(model.NewPath(append(slices.Clip(at.Steps()), step)...), live, desired)
	}
	isField := len(at.Steps()) > len(f.Path.Steps())
	switch {
	case !desired.HoldsUnknown() && live.Equal(desired):
		return true
	case desired.Unknown(), live.Kind() == model.Null && desired.Zero():
		return isField && f.resource.setting(f.Address, at).Presence == model.NotWritten
	case desired.Kind() == model.Null:
		return isField && live.Zero()
	case !live.Collection() || live.Kind() != desired.Kind() || live.Len() != desired.Len():
		return false
	}
	for i, item := range desired.Items() {
		if differs(model.Step{Kind: model.IndexStep, Index: i}, live.Item(i), item) {
			return false
		}
	}
	return !slices.ContainsFunc(desired.Entries(), func(field model.Entry) bool {
		return differs(model.Step{Kind: model.FieldStep, Name: field.Key}, live.Get(field.Key), field.Value)
	})
}

// onlyFillsInAttributes reports whether an update computes attributes that state has no value for,
// and changes nothing else. A new version of a provider does that for the attributes that it adds.
func (r *resource) onlyFillsInAttributes() bool {
	planned := filter(r.attributes, func(f *finding) bool { return f.Planned })
	isNew := func(f *finding) bool { return f.Live.Unset() }
	mayBeEdit := func(f *finding) bool { return !f.Desired.Unknown() || !f.computed() || f.mayBeArgument() }
	return slices.ContainsFunc(planned, isNew) && !slices.ContainsFunc(planned, mayBeEdit)
}
