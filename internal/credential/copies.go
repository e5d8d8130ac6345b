package credential

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// NewSecrets returns secrets that, with none added, already hide what looks like a credential in free text.
func NewSecrets() *model.Secrets { return &model.Secrets{Guesser: guesser{}} }

// guesser implements [model.Guesser].
type guesser struct{}

func (guesser) Find(document string) []string { return inString(ordinary, document) }

// Remember adds the credentials that [Mark] found in v to secrets, so that they are hidden under other names and in the engine's output.
func Remember(secrets *model.Secrets, v model.Value) {
	if !v.HoldsCredential() {
		return
	}
	for _, member := range v.Members() {
		Remember(secrets, member)
	}
	if !v.Scalar() {
		return
	}
	// A whole document under a credential's name has hosts and regions too, which stand openly elsewhere.
	found := Find(model.StringValue(v.Reveal()))
	_, _, isDocument := document.Parse(v.Reveal())
	if isWhole := slices.Equal(v.Credentials(), v.MarkCredential().Credentials()); isWhole && !isDocument && len(found) == 0 {
		found = []string{strings.TrimSpace(v.Reveal())}
	}
	for _, text := range found {
		if isDistinctive(text) {
			secrets.AddCredential(text)
		} else if isNumber(text) || isPhrase(text) || mayBeRandomLetters(text) {
			secrets.AddQuotation(text)
		}
	}
	rememberQuotations(secrets, v)
}

// rememberQuotations adds the credentials in a string as a plan prints them: JSON field by field, a text line by line, and all else in quotes.
func rememberQuotations(secrets *model.Secrets, v model.Value) {
	text := v.Reveal()
	if parsed, format, ok := document.Parse(text); ok && format == document.JSON && parsed.Len() > 0 {
		eachString(ordinary, MarkInDocument(v, parsed), func(_ nameKind, field model.Value) model.Value {
			if field.HoldsCredential() {
				rememberQuotations(secrets, field)
			}
			return field
		})
	}
	// A credential in base64 is known, and yet does not stand in the text.
	isMissed := func(part string) bool { return !secrets.In(part) || !strings.Contains(text, part) }
	if !slices.ContainsFunc(v.Credentials(), isMissed) {
		return
	}
	secrets.AddQuotation(model.StringValue(text).String())
	const shortestLine = 8
	lines := LinesOf(v)
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); line != text && len(trimmed) >= shortestLine && lines.Redact(trimmed) != trimmed {
			secrets.AddQuotation(trimmed)
		}
	}
}

// isDistinctive reports whether a text can only recur as a copy. Sup3r-secret is distinctive, and postgres and my-app-secret are not.
func isDistinctive(text string) bool {
	const shortest = 6
	isSymbol := func(r rune) bool { return strings.ContainsRune("!#%&*+?@^~", r) }
	hasLetter := strings.ContainsFunc(text, unicode.IsLetter)
	isMixed := strings.ContainsFunc(text, unicode.IsDigit) || strings.ContainsFunc(text, isSymbol) || looksRandom(text)
	return len(text) >= shortest && hasLetter && isMixed
}

// mayBeRandomLetters reports whether a text may be a generated string that happens to have no digit.
func mayBeRandomLetters(text string) bool {
	const longWord = 12
	isUnusual := len(text) >= longWord || hasRandomPart(text, "")
	return isUnusual && !model.IsShortSecret(text) && strings.TrimFunc(text, unicode.IsLetter) == ""
}

// isNumber reports whether a text is a number too long to be a mere count.
func isNumber(text string) bool { return len(text) > 3 && strings.Trim(text, "0123456789") == "" }

// isPhrase reports whether a text has enough words not to recur by chance, as a passphrase has.
func isPhrase(text string) bool {
	const shortest = 12
	return len(text) >= shortest && len(strings.Fields(text)) > 1
}
