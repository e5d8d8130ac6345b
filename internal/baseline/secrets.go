package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// secretTexts has an instance's sensitive strings. A plan's reader marks the copies of long ones only.
type secretTexts map[string]bool

func secretsOf(changes ...*model.Change) secretTexts {
	secrets := secretTexts{}
	for _, c := range changes {
		for _, v := range [...]model.Value{c.Previous, c.Live, c.Desired} {
			secrets.add(v)
		}
	}
	return secrets
}

func (s secretTexts) add(v model.Value) {
	if !v.HoldsSecret() {
		return
	}
	if v.Kind() == model.String && !v.Empty() {
		s[v.Reveal()] = true
	}
	for _, item := range v.Items() {
		s.add(item)
	}
	for _, e := range v.Entries() {
		s.add(e.Value)
	}
}

// in reports whether v holds a secret, or a copy of one.
func (s secretTexts) in(v model.Value) bool {
	if v.HoldsSecret() || len(s) == 0 {
		return v.HoldsSecret()
	}
	return s[v.Reveal()] || slices.ContainsFunc(v.Items(), s.in) ||
		slices.ContainsFunc(v.Entries(), func(e model.Entry) bool { return s.in(e.Value) })
}

// concealed returns the entry as it may be stored. Once a leaf is secret, so is all that it held before.
func (b *Baseline) concealed(e leafEntry, secrets secretTexts) entry {
	if !e.Asked.slow() && !e.Rewritten.slow() && !secrets.in(e.leaf.Previous) && !secrets.in(e.leaf.Live) && !secrets.in(e.leaf.Desired) {
		return e.entry
	}
	for part := &e.entry; part != nil; part = part.Next {
		part.Asked, part.Stored, part.Rewritten = b.hasher.conceal(part.Asked), b.hasher.conceal(part.Stored), b.hasher.conceal(part.Rewritten)
	}
	return e.entry
}
