package credential

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

var (
	// longWord ends at a quote or a backslash, so that JSON stays valid without it.
	longWord   = regexp.MustCompile(`\\.|[^\s"\\]{8,}`)
	partOfWord = regexp.MustCompile(`[A-Za-z0-9]+`)
	// readable matches a word, also in camel case or capitals, a name such as ec2 or 1a, a small number, and the parts of a timestamp.
	readable = regexp.MustCompile(`^([A-Z]?[a-z]{1,15}|([a-z]{2,15})?([A-Z]{1,4}[a-z]{2,15}|I[dns]|To|Of)+(ID)?|[A-Z]{1,12}|[A-Za-z]{1,4}\d{1,3}|\d[a-z]|\d{1,7}|\d\dT\d\d|\d+Z)$`)
)

// HideRandomWords is for a text that may have a generated secret in it, with no name or shape to give it away.
// It hides each long word of which a part is neither readable nor found in the harmless text.
func HideRandomWords(text, harmless string) string {
	return longWord.ReplaceAllStringFunc(text, func(word string) string {
		if hasRandomPart(word, harmless) {
			return placeholder
		}
		return word
	})
}

// AlsoRandomWords returns a guesser that goes on to [HideRandomWords].
func AlsoRandomWords(harmless string) model.Guesser { return waryGuesser{harmless: harmless} }

type waryGuesser struct {
	guesser
	harmless string
}

func (g waryGuesser) Hide(text string) string {
	text = g.guesser.Hide(text)
	plain := colours.ReplaceAllString(text, "")
	if hidden := HideRandomWords(plain, g.harmless); hidden != plain {
		return hidden
	}
	return text
}

// TellingLength is the length from which a generated password cannot pass for a word.
const TellingLength = 16

// MayHaveGenerated reports whether a text may have a generated password of at least [TellingLength].
func MayHaveGenerated(text string) bool {
	// Symbols cut a password into parts so short that each may be readable.
	hasSymbols := func(word string) bool {
		return len(word) >= TellingLength && strings.ContainsAny(word, "!@#$%&*+=?<>(){}[]")
	}
	return hasRandomPart(text, "") || slices.ContainsFunc(longWord.FindAllString(text, -1), hasSymbols)
}

func hasRandomPart(text, harmless string) bool {
	isRandom := func(part string) bool { return !readable.MatchString(part) && !strings.Contains(harmless, part) }
	return slices.ContainsFunc(partOfWord.FindAllString(text, -1), isRandom)
}
