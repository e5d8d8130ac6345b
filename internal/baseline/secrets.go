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
	if !v.HoldsSecret() && !v.HoldsCredential() {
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
	if marked := v.HoldsSecret() || v.HoldsCredential(); marked || len(s) == 0 {
		return marked
	}
	return s[v.Reveal()] || slices.ContainsFunc(v.Items(), s.in) ||
		slices.ContainsFunc(v.Entries(), func(e model.Entry) bool { return s.in(e.Value) })
}

// concealed returns the entry as it may be stored. Once a leaf is secret, so is all that it held before.
func (b *Baseline) concealed(e leafEntry, secrets secretTexts) entry {
	wasSecret := e.asked.slow() || e.rewritten.slow()
	if wasSecret || slices.ContainsFunc([]model.Value{e.leaf.Previous, e.leaf.Live, e.leaf.Desired}, secrets.in) {
		e.asked, e.stored, e.rewritten = e.asked.concealed(b.salt), e.stored.concealed(b.salt), e.rewritten.concealed(b.salt)
	}
	return e.entry
}

// printOf returns a value's fingerprint as it may be stored.
func (b *Baseline) printOf(v model.Value, secrets secretTexts) fingerprint {
	if secrets.in(v) {
		return quickPrint(v).concealed(b.salt)
	}
	return quickPrint(v)
}
