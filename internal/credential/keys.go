package credential

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfsift/tfsift/model"
)

var instanceKey = regexp.MustCompile(`\["(?:[^"\\]|\\.)*"\]`)

// HideKeys returns a text about a plan with a placeholder for each instance key that has a secret.
func HideKeys(text string, plan *model.Plan) string {
	if !strings.Contains(text, `["`) {
		return text
	}
	return instanceKey.ReplaceAllStringFunc(text, func(key string) string {
		if isSecretKey(key[len(`["`):len(key)-len(`"]`)], plan) {
			return placeholderFor(key)
		}
		return key
	})
}

// ShownAddress is [HideKeys] for an address.
func ShownAddress(address model.Address, plan *model.Plan) model.Address {
	if hidden := HideKeys(address.String(), plan); hidden != address.String() {
		address, _ = model.ParseAddress(hidden) // it is as valid as before
	}
	return address
}

// HideKeysOf is [HideKeys] for all that is printed of a diff.
func HideKeysOf(d *model.Diff, plan *model.Plan) {
	if shown := ShownAddress(d.Address, plan); shown != d.Address {
		d.ID, d.Placeholder = model.DiffID(HideKeys(string(d.ID), plan)), &shown
	}
	d.Evidence, d.Hint, d.Fix = HideKeys(d.Evidence, plan), HideKeys(d.Hint, plan), HideKeys(d.Fix, plan)
	if d.Rename != nil {
		d.Rename = &model.Rename{From: ShownAddress(d.Rename.From, plan), To: ShownAddress(d.Rename.To, plan), Edited: d.Rename.Edited}
	}
	if d.Input != nil && HideKeys(d.Input.Source, plan) != d.Input.Source {
		input := *d.Input
		input.Source, d.Input = HideKeys(input.Source, plan), &input
	}
}

// isSecretKey passes over a plain name that is marked only as a member of some sensitive object, since a reviewer needs that name.
func isSecretKey(key string, plan *model.Plan) bool {
	if strings.HasPrefix(key, "(sensitive ") {
		return false
	}
	isVariable := func(v model.Value) bool { return v.Sensitive() && v.Reveal() == key }
	if hasShape := len(inShapes(key)) > 0; hasShape || !plan.Secrets.In(key) {
		return hasShape
	}
	return isTelling(key) || slices.ContainsFunc(slices.Collect(maps.Values(plan.Variables)), isVariable)
}

// placeholders has a function for each key, so that the process pays once for its hash.
var placeholders sync.Map

// placeholderFor is the same in every run, so that an answer or a rule can name it. Its hash is too slow to guess the key from.
func placeholderFor(key string) string {
	const rounds, bytes = 200_000, 4
	placeholder, _ := placeholders.LoadOrStore(key, sync.OnceValue(func() string {
		hash, _ := pbkdf2.Key(sha256.New, key, []byte("tfsift instance key"), rounds, bytes) // it fails only in FIPS mode, and then all keys read alike
		return fmt.Sprintf(`["(sensitive %x)"]`, hash)
	}))
	return placeholder.(func() string)()
}
