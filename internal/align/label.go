package align

import (
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

const maxLabelLen = 160

// label returns a distinct step for each row: by what identifies it where something does, else by position.
func (l *list) label(rows []Row) []model.Step {
	steps := make([]model.Step, len(rows))
	taken := make(labels, len(rows))
	for i, r := range rows {
		values := l.values(r).sensitiveTogether(nil)
		text := l.identity(values)
		if text == "" {
			position := r[Live]
			if !r.Has(Live) {
				position = max(r[Desired], r[Previous])
			}
			if text = strconv.Itoa(position); taken[text] == 0 {
				steps[i], taken[text] = model.Step{Kind: model.IndexStep, Index: position}, 1
				continue
			}
		} else if item := lasting(values); taken[cut(text)] > 0 && l.name(item) == text {
			text = strings.TrimSuffix(text+": "+l.summary(item, text), ": ")
		}
		steps[i] = model.Step{Kind: model.ElementStep, Name: taken.distinct(text), Index: r[Live]}
	}
	return steps
}

// identity returns the text that a row goes by, or nothing if it goes by its position.
func (l *list) identity(values Triple) string {
	item := lasting(values)
	if element := l.Shape.Member(model.Step{}); item.Sensitive() || isBody(item) || element != nil && element.Sensitive {
		return ""
	}
	name := l.name(item)
	if item.Scalar() && name == "" {
		replaced := values.some(func(v model.Value) bool { return v.Scalar() && !v.Equal(item) })
		if replaced && l.positional() || item.HoldsCredential() {
			return ""
		}
		return item.Reveal()
	}
	renames := func(v model.Value) bool { return l.name(v) != "" && !strings.EqualFold(l.name(v), name) }
	switch {
	case name != "" && (l.plural || !values.some(renames)):
		return name
	case l.order == equiv.Unordered || l.plural && l.order != equiv.Ordered:
		return l.summary(item, name)
	}
	return ""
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
