package model

import (
	"encoding/binary"
	"slices"
	"strings"
)

// minSecretLen is the shortest secret that is found anywhere. A shorter one occurs by chance, so it counts only as a whole word.
const minSecretLen = 8

// IsShortSecret reports whether a secret would be found only as a whole word.
func IsShortSecret(text string) bool { return len(text) < minSecretLen }

// secret is what a form that is looked for stands for.
type secret struct {
	kind secretKind
	text string
	// isIncidental is set for what may be harmless and only stand beside a secret: a line or a field of one, or an ordinary word.
	isIncidental bool
}

// covers reports whether s hides all that other would.
func (s secret) covers(other secret) bool {
	outlasts := !s.isIncidental || other.isIncidental
	return s.kind >= other.kind && outlasts
}

// span is a range of bytes in a text.
type span struct{ start, end int }

// secretIndex finds any number of secrets in one pass over a text.
type secretIndex struct {
	known   map[string]secret
	lengths map[opening][]int
	filter  [1 << 14]uint64 // a bit for each opening's hash, to skip most lookups
	// shortLengths has a bit for the length of each short secret, under its first byte.
	shortLengths  [256]uint8
	hasIncidental bool
}

func (x *secretIndex) add(form string, s secret) {
	known, isKnown := x.known[form]
	if form == "" || known.covers(s) {
		return
	}
	if isKnown {
		s.kind, s.isIncidental = max(s.kind, known.kind), s.isIncidental && known.isIncidental
	}
	x.hasIncidental = x.hasIncidental || s.isIncidental
	if x.known == nil {
		x.known, x.lengths = map[string]secret{}, map[opening][]int{}
	}
	if x.known[form] = s; len(form) < minSecretLen {
		x.shortLengths[form[0]] |= 1 << len(form)
		return
	}
	prefix := openingOf(form)
	word, bit := prefix.hash()
	x.filter[word] |= bit
	if !slices.Contains(x.lengths[prefix], len(form)) {
		x.lengths[prefix] = append(x.lengths[prefix], len(form))
	}
}

// each visits every secret in text, also where two overlap.
func (x *secretIndex) each(text string, visit func(span, secret)) {
	try := func(at span) {
		if at.end <= len(text) {
			if s, found := x.known[text[at.start:at.end]]; found && standsAsSecret(text, at) {
				visit(at, s)
			}
		}
	}
	for i := 0; x.known != nil && i < len(text); i++ {
		for lengths, n := x.shortLengths[text[i]], 1; lengths>>n != 0; n++ {
			if lengths>>n&1 != 0 {
				try(span{i, i + n})
			}
		}
		if i+minSecretLen > len(text) {
			continue
		}
		prefix := openingOf(text[i:])
		if word, bit := prefix.hash(); x.filter[word]&bit != 0 {
			for _, n := range x.lengths[prefix] {
				try(span{i, i + n})
			}
		}
	}
}

// opening is the first minSecretLen bytes of a text.
type opening uint64

func openingOf(text string) opening {
	return opening(binary.LittleEndian.Uint64([]byte(text[:minSecretLen])))
}

func (o opening) hash() (word, bit uint64) {
	const goldenRatio = 0x9e3779b97f4a7c15
	mixed := uint64(o) * goldenRatio >> 44
	return mixed / 64, 1 << (mixed % 64)
}

// indexOfSecret returns where a secret next stands in text, from an offset on, or -1.
func indexOfSecret(text, secret string, from int) int {
	for ; from < len(text); from++ {
		next := strings.Index(text[from:], secret)
		if next < 0 {
			break
		}
		if from += next; standsAsSecret(text, span{from, from + len(secret)}) {
			return from
		}
	}
	return -1
}

// standsAsSecret reports whether a part of text is long, or else a whole word.
func standsAsSecret(text string, at span) bool {
	joins := func(i int) bool {
		return i > 0 && i < len(text) && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i])
	}
	startsWord := !joins(at.start) || endsInEscape(text[:at.start])
	isWholeWord := startsWord && !joins(at.end)
	return at.end-at.start >= minSecretLen || isWholeWord
}

// endsInEscape reports whether the last letter or digit of text is no part of a word, as in \n, \u003e, %20 or a colour's code.
func endsInEscape(text string) bool {
	has := func(back int, opening string) bool {
		return len(text) >= back && strings.HasPrefix(text[len(text)-back:], opening)
	}
	isColour := strings.HasSuffix(text, "m") && strings.HasSuffix(strings.TrimRight(text[:len(text)-1], "0123456789;"), "\x1b[")
	return has(2, `\`) || has(6, `\u`) || has(3, "%") || isColour
}

func isAlphanumeric(b byte) bool {
	isLetter, isDigit := 'a' <= b|0x20 && b|0x20 <= 'z', '0' <= b && b <= '9'
	return isLetter || isDigit
}
