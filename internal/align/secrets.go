package align

import "github.com/tfsift/tfsift/model"

// Redacted returns the values as they may be shown: a part that the schema or any one side
// calls sensitive, or that looks like a credential, is sensitive on all three.
func (t Triple) Redacted(shape *model.Shape) Triple {
	// Marked secrets are shared out first. Otherwise one might get only the weaker mark of a credential.
	if t = t.sensitiveTogether(shape); !t.some(model.Value.HoldsCredential) {
		return t
	}
	return t.each(model.Value.RedactCredentials).sensitiveTogether(nil)
}

// sensitiveTogether marks on all three sides what the schema or any one side marks.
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
	for _, whole := range masked {
		if whole.Sensitive() {
			masked = masked.each(func(v model.Value) model.Value { return v.MarkLike(whole) })
		}
	}
	return masked
}

func markByShape(v model.Value, shape *model.Shape) model.Value {
	switch {
	case shape == nil || v.Sensitive():
		return v
	case shape.Sensitive:
		return v.MarkSensitive()
	}
	return v.MapMembers(func(step model.Step, member model.Value) model.Value {
		return markByShape(member, shape.Member(step))
	})
}
