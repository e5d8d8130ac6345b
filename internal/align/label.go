package align

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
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
		names[i] = l.keyName(items[i])
		steps[i] = l.step(r, names[i], namingValue(items[i]), taken)
	}
	for i, r := range rows {
		if names[i].summary || names[i].text == "" {
			steps[i] = l.relabel(steps[i], names[i].fields, r, items[i], taken)
		}
	}
	uses := map[string]int{}
	for _, n := range names {
		uses[n.text]++
	}
	for i, step := range steps {
		// Of several objects with one name, the first goes by that alone, so it too goes by its position.
		if own := names[i]; uses[own.text] > 1 && step.Name == own.text && len(own.fields) > 0 && !own.summary {
			step.Label.Numbered = true
			if more := l.summary(namingValue(items[i]), own.text).text; more != "" && taken[cut(own.text+": "+more)] == 0 {
				step.Label.Aliases = []model.Step{{Kind: model.ElementStep, Name: cut(own.text + ": " + more), Index: step.Index}}
			}
		}
		if step.Kind == model.IndexStep && step.Label == nil && l.plural {
			steps[i].Label = &model.Label{Key: step, Aliases: l.aliasesOf(rows[i], items[i], taken), Numbered: true, OwnPlaces: l.hasOwnPlaces(rows[i], items[i])}
		}
	}
	return steps
}

// aliasesOf returns the names under which a rule can follow an item that goes by its position, the steadiest first.
func (l *list) aliasesOf(r Row, values Triple, taken labels) (aliases []model.Step) {
	item := namingValue(values)
	if l.isSecret(item) {
		return nil
	}
	summary := l.summary(item, "")
	steady, others := l.stableName(values, summary.fields)
	if item.Scalar() && !isTextOrDocument(item) && !values.some(model.Value.HoldsCredential) && l.isAskedForOnce(item) {
		steady.text = item.Reveal()
	}
	for _, text := range slices.Concat([]string{steady.text, summary.text}, others) {
		if text = cut(text); text != "" && taken[text] == 0 {
			aliases, taken[text] = append(aliases, model.Step{Kind: model.ElementStep, Name: text, Index: r[Live]}), 1
		}
	}
	return aliases
}

// hasOwnPlaces reports whether an item is a document that differs, and only at places which no other document of the list has.
func (l *list) hasOwnPlaces(r Row, values Triple) bool {
	if !r.Has(Live) || isUnchanged(values) || !isTextOrDocument(values[Live]) {
		return false
	}
	parse := func(v model.Value) model.Value {
		parsed, _, _ := document.Parse(v.Reveal())
		return parsed
	}
	versions := values.each(parse)
	for i, sibling := range l.items[Live] {
		if i != r[Live] && sharesChangedPlace(versions, parse(sibling)) {
			return false
		}
	}
	return versions[Live].Kind() == model.Map
}

// sharesChangedPlace reports whether another value has something at a place where the versions of a map differ.
func sharesChangedPlace(versions Triple, other model.Value) bool {
	switch {
	case other.Unset(), versions[Live].Equal(versions[Previous]) && versions[Live].Equal(versions[Desired]):
		return false
	case other.Kind() != model.Map || !versions.allOrUnset(model.Map):
		return true
	}
	return slices.ContainsFunc(other.Entries(), func(e model.Entry) bool {
		return sharesChangedPlace(versions.each(func(v model.Value) model.Value { return v.Get(e.Key) }), e.Value)
	})
}

func (l *list) isSecret(item model.Value) bool {
	return item.Sensitive() || l.Shape.Member(model.Step{}).IsSensitive()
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
	numbered := step.Name != cut(n.text)
	switch {
	case len(n.fields) > 0:
		step.Label = &model.Label{Identity: n.identity(), Key: step, Numbered: numbered}
	case item.Scalar() && !item.Sensitive() && !item.HoldsCredential() && item.Reveal() != step.Name:
		step.Label = &model.Label{Identity: item, Key: step, Numbered: numbered}
	case numbered:
		step.Label = &model.Label{Identity: model.StringValue(step.Name), Key: step, Numbered: true}
	}
	return step
}

// keyName returns the name under which the baseline files a row, or nothing if that is its position.
// Stored rules and baselines depend on it, so what it returns must never change.
func (l *list) keyName(values Triple) name {
	item := namingValue(values)
	if l.isSecret(item) || isTextOrDocument(item) {
		return name{}
	}
	own := l.name(item)
	if item.Scalar() && own.text == "" {
		replaced := values.some(func(v model.Value) bool { return v.Scalar() && !v.Equal(item) })
		isEditedInPlace := replaced && l.positional()
		if isEditedInPlace || item.HoldsCredential() {
			return name{}
		}
		return name{text: item.Reveal()}
	}
	renames := func(v model.Value) bool { return l.name(v).text != "" && !strings.EqualFold(l.name(v).text, own.text) }
	switch {
	case own.text != "" && l.plural, own.text != "" && !values.some(renames):
		return own
	case l.order == equiv.Unordered, l.plural && l.order == equiv.OrderUnknown:
		return l.summary(item, own.text)
	}
	return name{}
}

// isTextOrDocument reports whether a string is a document or a text, which is edited in place and is too long to go by.
func isTextOrDocument(v model.Value) bool {
	isJSON := strings.HasPrefix(v.Reveal(), `{"`)
	isOneLineOfYAML := strings.HasSuffix(v.Reveal(), "\n") && strings.Contains(v.Reveal(), ": ")
	return isText(v) || isJSON || isOneLineOfYAML
}

// Fields returns the map that a document of JSON or YAML spells, and any other value as it is.
func Fields(v model.Value) model.Value {
	if isTextOrDocument(v) && !v.Sensitive() {
		if parsed, _, _ := document.Parse(v.Reveal()); parsed.Kind() == model.Map {
			return parsed
		}
	}
	return v
}

// namingValue returns the value that a row's name is taken from. The desired one comes first, because drift does not change it.
func namingValue(values Triple) model.Value {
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
