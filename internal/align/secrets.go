package align

import (
	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

func (t Triple) markSensitive() Triple {
	return Triple{t[Previous].MarkSensitive(), t[Live].MarkSensitive(), t[Desired].MarkSensitive()}
}

// Redacted returns the values as they may be shown: a part that the schema or any one side
// calls sensitive, or that looks like a credential, is sensitive on all three.
func (t Triple) Redacted(shape *model.Shape) Triple {
	return Triple{t[Previous].RedactCredentials(), t[Live].RedactCredentials(), t[Desired].RedactCredentials()}.sensitiveTogether(shape)
}

// AsPlanPrints returns the values with their credentials revealed, if terraform's own plan prints them.
// It prints both sides of what it changes, but not the value before an outside change, nor the
// unchanged parts of a collection or a document.
func (t Triple) AsPlanPrints() Triple {
	from, to := t[Live], t[Desired]
	switch {
	case !t.some(model.Value.HoldsCredential), from.Equal(to), !t[Previous].Equal(from) && !t[Previous].Equal(to):
		return t
	case hasParts(from) && hasParts(to):
		return t
	}
	return Triple{t[Previous].RevealCredentials(), from.RevealCredentials(), to.RevealCredentials()}
}

func hasParts(v model.Value) bool {
	_, _, isDocument := document.Parse(v.Reveal())
	return v.Len() > 0 || isText(v) || isDocument
}

func (t Triple) sensitiveTogether(shape *model.Shape) Triple {
	if shape == nil && !t.some(model.Value.HoldsSecret) {
		return t
	}
	masked := t
	for _, s := range sides {
		masked[s] = markByShape(t[s], shape)
		for _, other := range sides {
			if other != s {
				masked[s] = masked[s].MarkLike(t[other])
			}
		}
	}
	if masked.some(model.Value.Sensitive) {
		return masked.markSensitive()
	}
	return masked
}

func markByShape(v model.Value, shape *model.Shape) model.Value {
	switch {
	case shape == nil || v.Sensitive():
		return v
	case shape.Sensitive:
		return v.MarkSensitive()
	case v.Len() == 0:
		return v
	}
	return mapMembers(v, func(step model.Step, member model.Value) model.Value {
		return markByShape(member, shape.Member(step))
	})
}
