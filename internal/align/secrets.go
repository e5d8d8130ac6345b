package align

import "github.com/tfsift/tfsift/model"

func (t Triple) markSensitive() Triple {
	return Triple{t[Previous].MarkSensitive(), t[Live].MarkSensitive(), t[Desired].MarkSensitive()}
}

// Redacted returns the values as they may be shown: a part that the schema or any one side
// calls sensitive, or that looks like a credential, is sensitive on all three.
func (t Triple) Redacted(shape *model.Shape) Triple {
	// The marks come first, so that nothing which is marked passes for a guess.
	if t = t.sensitiveTogether(shape); !t.some(model.Value.HoldsCredential) {
		return t
	}
	return Triple{t[Previous].RedactCredentials(), t[Live].RedactCredentials(), t[Desired].RedactCredentials()}.sensitiveTogether(nil)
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
	for _, whole := range masked {
		if whole.Sensitive() {
			masked = Triple{masked[Previous].MarkLike(whole), masked[Live].MarkLike(whole), masked[Desired].MarkLike(whole)}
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
	case v.Len() == 0:
		return v
	}
	return mapMembers(v, func(step model.Step, member model.Value) model.Value {
		return markByShape(member, shape.Member(step))
	})
}
