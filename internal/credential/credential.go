// Package credential recognises passwords, tokens and keys that no plan marks as sensitive.
//
// It goes by the name that a string stands under, and by the string's shape. Both are guesses.
package credential

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// Mark returns v with a mark on each string that is a credential or has one in it. A map with one in a key is sensitive as a whole.
// The name is that of the attribute or output that holds v, if any.
func Mark(name string, v model.Value) model.Value {
	return eachString(nameOf(name), v, func(n nameKind, text model.Value) model.Value {
		switch {
		case text.Sensitive():
			return text
		case n.fits(text.Reveal()):
			return text.MarkCredential()
		}
		return text.MarkCredentials(inString(ordinary, text.Reveal())...)
	})
}

// Redact returns v with all its credentials marked sensitive, for a caller that must not write one anywhere.
func Redact(v model.Value) model.Value { return Mark("", v).RedactCredentials() }

// Find returns the credentials in v. Of a script or a document it returns only the parts that are one.
func Find(v model.Value) (found []string) {
	eachString(ordinary, v, func(n nameKind, text model.Value) model.Value {
		found = append(found, inString(n, text.Reveal())...)
		return text
	})
	return found
}

func inString(n nameKind, text string) []string {
	found, hasCredentialName := assignedIn(text)
	found = slices.Concat(found, inShapes(text), inBase64(text))
	if n.fits(text) {
		return append(found, text)
	}
	// Only the parsed document shows a credential in a list, beside its name, or in a YAML block below it.
	if hasCredentialName {
		if parsed, _, ok := document.Parse(text); ok {
			found = append(found, Find(parsed)...)
		}
	}
	return found
}

// eachString replaces each string in v, and shares the parts that stay the same.
// It tells replace what the name that the string stands under says.
func eachString(n nameKind, v model.Value, replace func(nameKind, model.Value) model.Value) model.Value {
	switch v.Kind() {
	case model.String:
		return replace(n, v)
	case model.Number:
		if n >= secretOrName { // YAML reads password: 123456 as a number
			return replace(n, v)
		}
	case model.List:
		return v.MapMembers(func(step model.Step, item model.Value) model.Value {
			return eachString(max(n, nameOfFlag(v.Item(step.Index-1))), item, replace)
		})
	case model.Map:
		marked := v.MapMembers(func(step model.Step, member model.Value) model.Value {
			if member.Empty() || member.Kind() == model.Bool {
				return member
			}
			return eachString(nameOfEntry(n, v, step.Name), member, replace)
		})
		if slices.ContainsFunc(v.Entries(), func(e model.Entry) bool { return len(inShapes(e.Key)) > 0 }) {
			return v.MarkSensitive()
		}
		return marked
	}
	return v
}

// nameOfFlag says what a list's item says about the next one, as in ["--password", "x"].
func nameOfFlag(item model.Value) nameKind {
	if text := item.Reveal(); strings.HasPrefix(text, "--") && !strings.ContainsAny(text, "= ") {
		return nameOf(text)
	}
	return ordinary
}

var (
	valueFields  = []string{"value", "Value", "insecure_value", "ParameterValue", "text", "content", "data"}
	namingFields = []string{"name", "Name", "key", "Key", "path", "variable_name", "ParameterKey", "filename", "file"}
	secretData   = []string{"data", "stringData", "binaryData"}
)

// nameOfEntry says what an entry stands under: its key, or the name beside it, as in {name = "DB_PASSWORD", value = "x"}.
func nameOfEntry(ofObject nameKind, object model.Value, key string) nameKind {
	switch {
	case slices.Contains(secretData, key) && object.Get("kind").Reveal() == "Secret":
		return secretStore
	case slices.Contains(valueFields, key):
		n := ofObject // password = {value = "x"}
		for _, field := range namingFields {
			n = max(n, nameOf(object.Get(field).Reveal()))
		}
		return n
	case ofObject == secretStore && !describes(key):
		return secretStore
	}
	return nameOf(key)
}
