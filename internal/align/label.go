package align

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

const maxLabelLen = 160

// label returns a distinct step for each row: by what identifies it where something does, else by position.
func (l *list) label(rows []Row) []model.Step {
	steps, items := make([]model.Step, len(rows)), make([]Triple, len(rows))
	taken := make(labels, len(rows))
	names := make([]name, len(rows))
	for i, r := range rows {
		items[i] = l.values(r).sensitiveTogether(nil)
		names[i] = l.firstName(items[i])
		steps[i] = l.step(r, names[i], lasting(items[i]), taken)
	}
	for i, r := range rows {
		if names[i].summary || names[i].text == "" {
			steps[i] = l.rename(steps[i], r, items[i], taken)
		}
	}
	return steps
}

func (l *list) step(r Row, n name, item model.Value, taken labels) model.Step {
	switch {
	case n.text == "":
		position := r[Live]
		if !r.Has(Live) {
			position = max(r[Desired], r[Previous])
		}
		if n.text = strconv.Itoa(position); taken[n.text] == 0 {
			taken[n.text] = 1
			return model.Step{Kind: model.IndexStep, Index: position}
		}
	case taken[cut(n.text)] > 0 && l.name(item).text == n.text:
		more := l.summary(item, n.text)
		n.text, n.fields = strings.TrimSuffix(n.text+": "+more.text, ": "), slices.Concat(n.fields, more.fields)
	}
	step := model.Step{Kind: model.ElementStep, Name: taken.distinct(n.text), Index: r[Live]}
	switch {
	case len(n.fields) > 0:
		step.Label = &model.Label{Identity: n.identity(), Key: step}
	case item.Scalar() && !item.Sensitive() && !item.HoldsCredential() && item.Reveal() != step.Name:
		step.Label = &model.Label{Identity: item, Key: step}
	}
	return step
}

// rename gives an item that has no name a better label than its first values, which
// may be the very ones that change. The first label stays its key, and one of its aliases.
func (l *list) rename(first model.Step, r Row, values Triple, taken labels) model.Step {
	n, aliases := l.steadyName(values, first.Kind == model.ElementStep && first.Label != nil)
	step, text, position := first, cut(n.text), strconv.Itoa(r[Live])
	allFieldsDiffer := text == "" && len(aliases) > 0
	keepsItsPlace := l.positional() && r.Has(Live) && r[Live] == r[Desired]
	switch {
	case text != "" && taken[text] == 0:
		step, taken[text] = model.Step{Kind: model.ElementStep, Name: text, Index: r[Live]}, 1
		step.Label = &model.Label{Identity: n.identity(), Key: first.Key(), Aliases: []model.Step{first.Key()}}
	case allFieldsDiffer && keepsItsPlace && taken[position] == 0:
		step, taken[position] = model.Step{Kind: model.IndexStep, Index: r[Live]}, 1
		step.Label = &model.Label{Key: first.Key(), Aliases: []model.Step{first.Key()}}
	}
	for _, alias := range aliases {
		isKnown := func(known model.Step) bool { return known.Name == cut(alias) }
		if alias != "" && step.Label != nil && !isKnown(step) && !slices.ContainsFunc(step.Label.Aliases, isKnown) {
			step.Label.Aliases = append(step.Label.Aliases, model.Step{Kind: model.ElementStep, Name: cut(alias), Index: r[Live]})
		}
	}
	return step
}

// steadyName names an item by what is the same in all its versions. The aliases are
// the labels that it had, or would have had, while fewer of its fields differed.
func (l *list) steadyName(values Triple, summarized bool) (n name, aliases []string) {
	item := lasting(values)
	differs := func(of func(model.Value) model.Value) bool {
		return values.some(func(v model.Value) bool { return !v.Unset() && !of(v).Equal(of(item)) })
	}
	isSteady := !differs(func(v model.Value) model.Value { return v })
	if item.Kind() == model.List && l.plural && !l.positional() && isSteady {
		return l.firstItems(item), nil
	}
	if !summarized {
		return name{}, nil
	}
	fieldDiffers := func(field model.Entry) bool {
		return differs(func(v model.Value) model.Value { return v.Get(field.Key) })
	}
	if identity := l.identity(item); identity.text != "" && !fieldDiffers(identity.fields[0]) {
		for _, v := range values {
			aliases = append(aliases, l.summary(v, "").text)
		}
		return identity, aliases
	}
	if isSteady {
		return name{}, nil
	}
	// Each field that differs is left out or not, so the last version has none of them.
	versions := [][]model.Entry{nil}
	for _, field := range l.summary(item, l.name(item).text).fields {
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

// firstName returns what a row goes by, or nothing if it goes by its position.
// Stored rules and baselines depend on it, so what it returns must never change.
func (l *list) firstName(values Triple) name {
	item := lasting(values)
	if element := l.Shape.Member(model.Step{}); item.Sensitive() || isBody(item) || element != nil && element.Sensitive {
		return name{}
	}
	own := l.name(item)
	if item.Scalar() && own.text == "" {
		replaced := values.some(func(v model.Value) bool { return v.Scalar() && !v.Equal(item) })
		if replaced && l.positional() || item.HoldsCredential() {
			return name{}
		}
		return name{text: item.Reveal()}
	}
	renames := func(v model.Value) bool { return l.name(v).text != "" && !strings.EqualFold(l.name(v).text, own.text) }
	switch {
	case own.text != "" && (l.plural || !values.some(renames)):
		return own
	case l.order == equiv.Unordered || l.plural && l.order != equiv.Ordered:
		return l.summary(item, own.text)
	}
	return name{}
}

// isBody reports whether a string is a document or a text, which is edited in place and is too long to go by.
func isBody(v model.Value) bool {
	return isText(v) || strings.HasPrefix(v.Reveal(), `{"`) || strings.HasSuffix(v.Reveal(), "\n") && strings.Contains(v.Reveal(), ": ")
}

// lasting returns the value that labels a row. The desired one stays put while the object drifts.
func lasting(values Triple) model.Value {
	if v := values[Desired]; !v.Unset() && !v.HoldsUnknown() {
		return v
	}
	for _, v := range values {
		if !v.Unset() {
			return v
		}
	}
	return values[Live]
}

// labels counts the uses of each label among siblings.
type labels map[string]int

// distinct returns text, shortened, and numbered if a sibling has it already.
func (l labels) distinct(text string) string {
	text = cut(text)
	label := text
	for l[label] > 0 {
		l[text]++
		label = text + " #" + strconv.Itoa(l[text])
	}
	l[label] = 1
	return label
}

func cut(text string) string {
	if len(text) > maxLabelLen {
		text = text[:maxLabelLen] + "…"
	}
	return strings.ToValidUTF8(text, "")
}
