package model

import "strings"

// glob is a pattern cut at its wildcards. Only * is wild, and \* is a star.
type glob []string

func newGlob(pattern string) glob {
	var parts glob
	var part strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch rest := pattern[i:]; {
		case strings.HasPrefix(rest, `\*`):
			part.WriteByte('*')
			i++
		case strings.HasPrefix(rest, `\\`):
			// A printed key doubles its backslashes, so this pair escapes nothing.
			part.WriteString(`\\`)
			i++
		case rest[0] == '*':
			parts = append(parts, part.String())
			part.Reset()
		default:
			part.WriteByte(rest[0])
		}
	}
	return append(parts, part.String())
}

// literalGlob returns the pattern that matches only the given printed address or path.
func literalGlob(text string) string { return strings.ReplaceAll(text, "*", `\*`) }

// matches reports whether g matches all of text.
func (g glob) matches(text string) bool { return g.covers(text, "") }

// covers reports whether g matches text up to its end, or up to one of the boundary bytes.
func (g glob) covers(text, boundaries string) bool {
	endsHere := func(rest string) bool { return rest == "" || strings.IndexByte(boundaries, rest[0]) >= 0 }
	rest, found := strings.CutPrefix(text, g[0])
	if !found || len(g) == 1 {
		return found && endsHere(rest)
	}
	for _, part := range g[1 : len(g)-1] {
		if _, rest, found = strings.Cut(rest, part); !found {
			return false
		}
	}
	last := g[len(g)-1]
	for !strings.HasSuffix(rest, last) {
		at := strings.Index(rest, last)
		if at < 0 {
			return false
		}
		if endsHere(rest[at+len(last):]) {
			break
		}
		rest = rest[at+1:]
	}
	return true
}
