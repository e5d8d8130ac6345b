package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
)

// Equal reports whether two values have the same content. Sensitivity does not
// count, 1.0 equals 1, and unknown equals unknown.
func (v Value) Equal(other Value) bool {
	switch {
	case v.kind != other.kind:
		return false
	case v.kind == Number && v.text != other.text:
		return canonicalNumber(v.text) == canonicalNumber(other.text)
	case v.members == other.members || !v.Collection():
		return v.text == other.text
	case v.members == nil || other.members == nil:
		return false
	}
	return slices.EqualFunc(v.members.items, other.members.items, Value.Equal) &&
		slices.EqualFunc(v.members.entries, other.members.entries, func(a, b Entry) bool {
			return a.Key == b.Key && a.Value.Equal(b.Value)
		})
}

// Digest is a fast hash that is the same for values that are [Value.Equal].
// The digest of a secret can be guessed at, so it is never stored as it is.
type Digest [sha256.Size]byte

// Digest returns v's hash, which is stable across releases.
func (v Value) Digest() Digest {
	var scratch [256]byte
	return sha256.Sum256(v.appendCanonical(scratch[:0]))
}

func (v Value) appendCanonical(out []byte) []byte {
	text := v.text
	if v.kind == Number {
		text = canonicalNumber(text)
	}
	out = appendSized(append(out, byte(v.kind)), text)
	out = binary.AppendUvarint(out, uint64(v.Len()))
	if v.members == nil {
		return out
	}
	for _, item := range v.members.items {
		out = item.appendCanonical(out)
	}
	for _, entry := range v.members.entries {
		out = entry.Value.appendCanonical(appendSized(out, entry.Key))
	}
	return out
}

func appendSized(out []byte, text string) []byte {
	return append(binary.AppendUvarint(out, uint64(len(text))), text...)
}

// canonicalNumber rewrites a JSON number as significant digits and an exponent.
// It works on the text, so no size or precision is lost.
func canonicalNumber(literal string) string {
	mantissa, power, _ := strings.Cut(strings.ToLower(literal), "e")
	exponent, err := strconv.ParseInt(cmp.Or(power, "0"), 10, 32)
	if err != nil {
		return literal
	}
	sign := ""
	if unsigned, negative := strings.CutPrefix(mantissa, "-"); negative {
		sign, mantissa = "-", unsigned
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0"
	}
	exponent += int64(len(digits) - len(significant) - len(fraction))
	return sign + significant + "e" + strconv.FormatInt(exponent, 10)
}

// EqualOrBothEmpty is [Value.Equal] where null, absent and empty count as one.
func (v Value) EqualOrBothEmpty(other Value) bool {
	bothEmpty := v.Empty() && other.Empty()
	return bothEmpty || v.Equal(other)
}
