package align

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// relabel gives an item that has no name a better label than its summary, whose values may be the very ones
// that change. The summary stays its key in the baseline, and an alias for the rules that were written with it.
func (l *list) relabel(first model.Step, summary []model.Entry, r Row, values Triple, taken labels) model.Step {
	n, aliases := l.stableName(values, summary)
	step, text, position := first, cut(n.text), strconv.Itoa(r[Live])
	allFieldsDiffer := text == "" && len(aliases) > 0
	keepsItsPlace := l.positional() && r.Has(Live) && r[Live] == r[Desired]
	switch {
	case text != "" && taken[text] == 0:
		step, taken[text] = model.Step{Kind: model.ElementStep, Name: text, Index: r[Live]}, 1
		step.Label = &model.Label{Identity: n.identity(), Key: first.Key(), Aliases: []model.Step{first.Key()}}
	case allFieldsDiffer && keepsItsPlace && taken[position] == 0:
		step, taken[position] = model.Step{Kind: model.IndexStep, Index: r[Live]}, 1
		step.Label = &model.Label{Key: first.Key(), Aliases: []model.Step{first.Key()}, Numbered: true}
	case l.changesAny(summary, values):
		if text == "" {
			versions := slices.DeleteFunc(slices.Clone(values[:]), func(v model.Value) bool { return v.Kind() != model.Map })
			text = cut(strings.Join(appendShared(nil, l.Shape.Member(model.Step{}), versions), " "))
		}
		// The number is written as #2, because [1] would look like an index that the configuration can use, and a set has none.
		numbered := text == "" || taken[text] > 0
		if numbered {
			text = strings.TrimSpace(text + " #" + strconv.Itoa(cmp.Or(r[Desired]+1, r[Live]+1, r[Previous]+1)))
		}
		step.Name = taken.distinct(text)
		step.Label = &model.Label{Identity: first.Label.Identity, Key: first.Key(), Aliases: []model.Step{first.Key()}, Numbered: numbered}
	}
	for _, alias := range aliases {
		isKnown := func(known model.Step) bool { return known.Name == cut(alias) }
		if alias != "" && step.Label != nil && !isKnown(step) && !slices.ContainsFunc(step.Label.Aliases, isKnown) {
			step.Label.Aliases = append(step.Label.Aliases, model.Step{Kind: model.ElementStep, Name: cut(alias), Index: r[Live]})
		}
	}
	return step
}

// stableName names an item by what is the same in all its versions. The aliases are
// the labels that it had, or would have had, while fewer of its fields differed.
func (l *list) stableName(values Triple, summary []model.Entry) (n name, aliases []string) {
	item := namingValue(values)
	if item.Kind() == model.List && l.plural && !l.positional() && isUnchanged(values) {
		return l.firstItems(item), nil
	}
	if len(summary) == 0 {
		return name{}, nil
	}
	fieldDiffers := func(field model.Entry) bool {
		return values.some(func(v model.Value) bool { return !v.Unset() && !v.Get(field.Key).Equal(item.Get(field.Key)) })
	}
	if identity := l.identity(item); identity.text != "" && !fieldDiffers(identity.fields[0]) {
		for _, v := range values {
			aliases = append(aliases, l.summary(v, "").text)
		}
		return identity, aliases
	}
	if isUnchanged(values) {
		return name{}, nil
	}
	// There is a version with and one without each field that differs. The last version has none of them.
	versions := [][]model.Entry{nil}
	for _, field := range summary {
		var next [][]model.Entry
		for _, fields := range versions {
			if next = append(next, append(slices.Clip(fields), field)); fieldDiffers(field) {
				next = append(next, fields)
			}
		}
		versions = next
	}
	for _, fields := range versions[1:] {
		n = nameOf(fields...)
		aliases = append(aliases, n.text)
	}
	return n, aliases
}

// isUnchanged reports whether all versions of an item are equal.
func isUnchanged(values Triple) bool {
	item := namingValue(values)
	return !values.some(func(v model.Value) bool { return !v.Unset() && !v.Equal(item) })
}

// changesAny reports whether some version of an item has another value than its summary shows.
func (l *list) changesAny(summary []model.Entry, values Triple) bool {
	return values.some(func(v model.Value) bool {
		return v.Kind() == model.Map && slices.ContainsFunc(summary, func(field model.Entry) bool {
			other, _ := l.shown(model.Entry{Key: field.Key, Value: v.Get(field.Key)})
			return !strings.EqualFold(other.Value.Reveal(), field.Value.Reveal())
		})
	})
}

// appendShared appends the first few values, at any depth, in which all versions of an item agree.
func appendShared(words []string, shape *model.Shape, versions []model.Value) []string {
	if len(words) == maxSummaryFields || slices.ContainsFunc(versions, model.Value.Sensitive) || shape.IsSensitive() {
		return words
	}
	descend := func(step model.Step, member func(model.Value) model.Value) {
		members := make([]model.Value, len(versions))
		for i, v := range versions {
			members[i] = member(v)
		}
		words = appendShared(words, shape.Member(step), members)
	}
	first := versions[0]
	for _, entry := range first.Entries() {
		descend(model.Step{Name: entry.Key}, func(v model.Value) model.Value { return v.Get(entry.Key) })
	}
	for i := range first.Items() {
		descend(model.Step{}, func(v model.Value) model.Value { return v.Item(i) })
	}
	telling := first.Scalar() && first.Kind() != model.Bool && !first.Zero() && !first.HoldsCredential() && !isTextOrDocument(first)
	if telling && !slices.ContainsFunc(versions, func(v model.Value) bool { return !v.Equal(first) }) {
		return append(words, first.Reveal())
	}
	return words
}
