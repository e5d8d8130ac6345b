package credential

import (
	"regexp"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

var (
	// besideSecrets matches the keys that a sensitive map or document has only to say where its secret is used.
	besideSecrets = regexp.MustCompile(`(?i)(^|[_.-])(user(name)?|host|port|db|(db)?name|database|engine|region|env(ironment)?|namespace|type|version|protocol|scheme)$`)
	// identifies matches the keys of values that look random and stand openly elsewhere.
	identifies = regexp.MustCompile(`(^|[_.-])(?i:ids?|arn|ami|image)$|[a-z]I[dD]s?$`)
)

// RememberShortMembers adds the sensitive members of v that [model.Secrets.Add] passes over for being short, unless they are commonplace.
func RememberShortMembers(secrets *model.Secrets, v model.Value) {
	if !v.HoldsSecret() {
		return
	}
	if v.Scalar() {
		secrets.Add(v)
	}
	for _, item := range v.Items() {
		RememberShortMembers(secrets, item)
	}
	for _, entry := range v.Entries() {
		if !v.Sensitive() || !besideSecrets.MatchString(entry.Key) {
			RememberShortMembers(secrets, entry.Value)
		}
	}
}

func (guesser) Parts(secret string, visit func(string, model.PartKind)) {
	visitParts("", model.StringValue(secret), visit)
	for _, found := range inString(ordinary, secret) {
		visit(found, model.TellingPart)
	}
}

// visitParts visits a field with that key, and the lines and fields in it.
func visitParts(key string, v model.Value, visit func(string, model.PartKind)) {
	for _, item := range v.Items() {
		visitParts(key, item, visit)
	}
	for _, entry := range v.Entries() {
		visitParts(entry.Key, entry.Value, visit)
	}
	if !v.Scalar() {
		return
	}
	text := v.Reveal()
	visit(text, kindOfPart(key, text))
	if strings.Contains(text, "\n") {
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			visit(line, kindOfPart(key, line))
		}
	}
	if parsed, _, isDocument := document.Parse(text); isDocument {
		visitParts(key, parsed, visit)
	}
}

func kindOfPart(key, text string) model.PartKind {
	switch {
	case besideSecrets.MatchString(key):
		return model.CommonPart
	case !identifies.MatchString(key) && isTelling(text):
		return model.TellingPart
	}
	return model.PlainPart
}

// isTelling tells Zq7x4 and a passphrase from t3.micro and an ARN.
func isTelling(text string) bool {
	const shortest = 4
	isUnusual := isPhrase(text) || hasRandomPart(text, "")
	return len(text) >= shortest && isUnusual && !setting.MatchString(text)
}
