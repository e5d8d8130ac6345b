package baseline

import (
	"regexp"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// secretTexts has an instance's sensitive strings. A plan's reader marks the copies of long ones only.
type secretTexts map[string]bool

func secretsOf(c *model.Change) secretTexts {
	secrets := secretTexts{}
	for _, v := range [...]model.Value{c.Previous, c.Live, c.Desired} {
		secrets.add(v)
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

// digestText is MD5, SHA-1 or SHA-2 in hexadecimal or base64. The id of a local_sensitive_file is one of its content.
var digestText = regexp.MustCompile(`^(\w+:)?([[:xdigit:]]{32,128}|[[:alnum:]+/]{22,86}={1,2})$`)

// in reports whether v holds a secret, a copy of one, or what may be a hash of one.
func (s secretTexts) in(v model.Value) bool {
	if marked := v.HoldsSecret() || v.HoldsCredential(); marked || len(s) == 0 {
		return marked
	}
	return s[v.Reveal()] || digestText.MatchString(v.Reveal()) || slices.ContainsFunc(v.Items(), s.in) ||
		slices.ContainsFunc(v.Entries(), func(e model.Entry) bool { return s.in(e.Value) })
}

// concealed returns the entry of some values as it may be stored. Once a place is secret, so is all that it held before.
func (r *recorder) concealed(e entry, values ...model.Value) entry {
	if r.secrets == nil {
		r.secrets = secretsOf(r.change)
	}
	if e.asked.slow() || e.rewritten.slow() || e.prior.slow() || slices.ContainsFunc(values, r.secrets.in) {
		for _, f := range []*fingerprint{&e.asked, &e.stored, &e.rewritten, &e.prior, &e.was, &e.vouched, &e.followed} {
			*f = f.concealed(r.salt)
		}
	}
	return e
}

// idOf returns the fingerprint of an object's id as it may be stored.
func (r *recorder) idOf(object model.Value) fingerprint {
	id := object.Get("id")
	return r.concealed(entry{stored: quickPrint(id)}, id).stored
}

// printOf returns the fingerprint of a value outside any object, as it may be stored.
func (b *Baseline) printOf(v model.Value, isSecret bool) fingerprint {
	if isSecret || v.HoldsSecret() || v.HoldsCredential() {
		return quickPrint(v).concealed(b.salt)
	}
	return quickPrint(v)
}
