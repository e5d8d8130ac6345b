package model

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file finds the secrets that the engine's layout cuts up: by wrapping a diagnostic, or by printing a document piece by piece.

const colourPattern = "\x1b\\[[0-9;]*m"

var colours = regexp.MustCompile(colourPattern)

// unwrapped is a text's words with one space between them. It lacks colours, a diagnostic's margin and a plan's signs.
type unwrapped struct {
	text string
	// offsets has the place of each byte in the original.
	offsets []int32
}

func unwrap(text string) unwrapped {
	flat, offsets, wordStart := make([]byte, 0, len(text)), make([]int32, 0, len(text)), 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '\x1b':
			if rest := strings.TrimLeft(text[i+1:], "[0123456789;"); strings.HasPrefix(rest, "m") {
				i = len(text) - len(rest)
			}
		case ' ', '\t', '\r', '\n':
			switch string(flat[wordStart:]) {
			case "", "│", "+", "-", "~":
				flat, offsets = flat[:wordStart], offsets[:wordStart]
			default:
				flat, offsets = append(flat, ' '), append(offsets, int32(i))
			}
			wordStart = len(flat)
		default:
			flat, offsets = append(flat, c), append(offsets, int32(i))
		}
	}
	return unwrapped{strings.TrimSuffix(string(flat), " "), offsets}
}

// within returns where a part of the unwrapped text stands in the original, with one span for each line.
func (u unwrapped) within(original string, at span) (spans []span) {
	for i := at.start; i < at.end; i++ {
		offset, last := int(u.offsets[i]), len(spans)-1
		switch {
		case u.text[i] == ' ':
		case last < 0, strings.Contains(original[spans[last].end:offset], "\n"):
			spans = append(spans, span{offset, offset + 1})
		default:
			spans[last].end = offset + 1
		}
	}
	return spans
}

// PartKind says how much a line or a field of a secret gives away, from least to most.
type PartKind uint8

// The kinds of part. All are hidden in a copy of the secret.
const (
	CommonPart     PartKind = iota + 1 // such as a port, which does not show that a document is a copy
	PlainPart                          // such as "Allow", which other documents have too
	TellingPart                        // it is hidden anywhere, unless it is published
	CredentialPart                     // it is hidden anywhere
)

// canonicalPart gives 1.50 and 1.5 one spelling, since the engine prints a number in its own way.
func canonicalPart(text string) string {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return strings.TrimSpace(text)
}

var (
	opensDocument = regexp.MustCompile(`(<<-?EOT_*|jsonencode\()( # .*)?$`)
	closesLines   = regexp.MustCompile(`^EOT_*(,| ->.*| #.*)?$`)
	signOfChange  = regexp.MustCompile(`^[-+~]( +|$)`)
	// fieldToken has in its first group a string or a number, and in its second the equals sign that makes that a key.
	fieldToken = regexp.MustCompile(colourPattern + `|#.*|[\pL_][\pL\w-]*|("(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*)( *=)?`)
)

// printedDocument is a string that the engine prints over several lines, as <<-EOT or as jsonencode(.
type printedDocument struct {
	isJSON bool
	start  int
	// parts are its lines or fields that some secret has too. kind is the most that one of them gives away.
	parts    []span
	kind     PartKind
	hasOther bool
}

// partsInCopies returns the parts of secrets in each printed document that is a copy: it has nothing else, or it has a secret that was found.
func (s *Secrets) partsInCopies(text string, found []span) (spans []span) {
	if len(s.parts) == 0 {
		return nil
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	open, end := []*printedDocument{}, 0
	for line := range strings.Lines(text) {
		start, plain := end, strings.TrimSpace(colours.ReplaceAllString(line, ""))
		end += len(line)
		if len(open) > 0 {
			switch d := open[len(open)-1]; {
			case d.isJSON && strings.HasPrefix(plain, ")"), !d.isJSON && closesLines.MatchString(plain):
				if open = open[:len(open)-1]; d.isCopy(found, end) {
					spans = append(spans, d.parts...)
				}
				if len(open) > 0 {
					open[len(open)-1].include(d)
				}
			case d.isJSON:
				d.takeFields(s.parts, line, start)
			default:
				d.takeLine(s.parts, line, plain, start)
				continue
			}
		}
		if opening := opensDocument.FindString(plain); opening != "" {
			open = append(open, &printedDocument{isJSON: opening[0] != '<', start: end})
		}
	}
	return spans
}

func (d *printedDocument) isCopy(found []span, end int) bool {
	next, _ := slices.BinarySearchFunc(found, d.start, func(at span, start int) int { return at.start - start })
	hasSecret := next < len(found) && found[next].start < end
	hasOnlyParts := !d.hasOther && d.kind > CommonPart
	return hasSecret || hasOnlyParts
}

func (d *printedDocument) include(inner *printedDocument) {
	d.parts, d.kind, d.hasOther = append(d.parts, inner.parts...), max(d.kind, inner.kind), d.hasOther || inner.hasOther
}

func (d *printedDocument) take(kind PartKind, at span) {
	if kind == 0 {
		d.hasOther = true
	} else {
		d.parts, d.kind = append(d.parts, at), max(d.kind, kind)
	}
}

func (d *printedDocument) takeLine(parts map[string]PartKind, line, plain string, start int) {
	if parts[canonicalPart(plain)] == 0 {
		plain = signOfChange.ReplaceAllString(plain, "")
	}
	if at := strings.LastIndex(line, plain); plain != "" && at >= 0 {
		d.take(parts[canonicalPart(plain)], span{start + at, start + at + len(plain)})
	}
}

func (d *printedDocument) takeFields(parts map[string]PartKind, line string, start int) {
	for _, groups := range fieldToken.FindAllStringSubmatchIndex(line, -1) {
		if isValue := groups[2] >= 0 && groups[4] < 0; !isValue {
			continue
		}
		value := line[groups[2]:groups[3]]
		if unquoted, err := strconv.Unquote(value); err == nil {
			value = unquoted
		}
		d.take(parts[canonicalPart(value)], span{start + groups[2], start + groups[3]})
	}
}
