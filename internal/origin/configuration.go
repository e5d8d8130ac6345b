package origin

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/internal/twin"
	"github.com/tfsift/tfsift/model"
)

// fromConfiguration adds what the configuration and the plan's action say about an attribute's diff.
func fromConfiguration(f *finding) model.Verdict {
	replaced := f.Action == model.Replace
	switch {
	case f.Origin == model.Normalization:
	case !f.Planned:
		return f.whyUnplanned()
	case f.Origin != model.Edit:
	case f.change.Importing:
		return certain(model.Edit, "The configuration differs from the resource that is being imported.")
	case f.Desired.Unknown():
	case replaced && f.ignored():
		f.Hint = "ignore_changes has been hiding this difference, and does not hold on a replacement."
	case replaced && f.Desired.Kind() == model.Null:
		f.Hint = "It may never have been written: a new resource is planned without the server's defaults."
		return uncertain(model.Edit, f.Evidence)
	case model.IsMirror(f.Path.Attribute()):
		return f.because("State differs from the provider block's defaults; the plan shows no outside change.")
	}
	return noOpinion
}

// whyUnplanned says why the plan does nothing about an outside change.
func (f *finding) whyUnplanned() model.Verdict {
	var reason string
	switch {
	case f.change.DriftOnly && f.writesThirdValue():
		return uncertain(model.Conflict, f.whatHappened()+", and the configuration asks for a third value; this plan applies neither.")
	case f.change.DriftOnly:
		reason = "this plan only records it"
	case f.Action == model.Delete:
		reason = "it goes with the resource, which the plan destroys"
	case !align.HasAttributeDiffs(f.change):
		reason = "the plan does not update the resource"
	case f.ignored():
		reason = "ignore_changes keeps it"
	case twin.Has(f.Address, f.Path.Attribute()) && f.change.Action == model.NoOp && !f.setting.Value.Equal(f.Live):
		reason = "this plan leaves it, but the next update of the resource would undo it"
	case twin.Is(f.Address, f.Path.Attribute()):
		reason = "the plan leaves it"
	case f.setting.Presence == model.NotWritten && f.Previous.Unset() && f.Live.Scalar() && len(f.Path.Steps()) == 1:
		return uncertain(model.Drift, newToState+"; the configuration does not set it, so the plan leaves it.")
	case f.setting.Presence == model.NotWritten && !f.Live.Unset():
		reason = "the configuration does not set it, so the plan leaves it"
	case f.setting.Presence == model.Written:
		reason = "the configuration already agrees"
	default:
		reason = "the plan leaves it"
	}
	return f.because(f.whatHappened() + "; " + reason + ".")
}

// writesThirdValue reports whether the configuration asks for neither the previous nor the live value.
func (f *finding) writesThirdValue() bool {
	written := f.setting.Value
	asksFor := func(stored model.Value) bool {
		equalAsText := stored.Scalar() && align.AsString(stored).Equal(align.AsString(written))
		return equalAsText || f.resource.Compare(f.change, f.node.Place, stored, written).Strength >= equiv.Hint
	}
	return written.Scalar() && !f.ignored() && !asksFor(f.Previous) && !asksFor(f.Live)
}

// ignored reports whether the block's ignore_changes covers f's place, or a part of it.
func (f *finding) ignored() bool {
	return f.resource.ignores(f.Path)
}

func (r *resource) ignores(path model.Path) bool {
	declaration := r.declaration(r.change.Address)
	return declaration.IgnoreAll ||
		slices.ContainsFunc(declaration.IgnoreChanges, func(entry model.Path) bool { return entry.Overlaps(path) })
}
