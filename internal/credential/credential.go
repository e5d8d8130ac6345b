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
		if n >= secretName { // YAML reads password: 123456 as a number
			return replace(n, v)
		}
	case model.List:
		return eachItem(n, v, replace)
	case model.Map:
		return eachEntry(n, v, replace)
	}
	return v
}

func eachItem(n nameKind, list model.Value, replace func(nameKind, model.Value) model.Value) model.Value {
	var changed []model.Value
	items := list.Items()
	for i, item := range items {
		own := n
		if i > 0 && strings.HasPrefix(items[i-1].Reveal(), "--") && !strings.ContainsAny(items[i-1].Reveal(), "= ") {
			own = max(n, nameOf(items[i-1].Reveal())) // ["--password", "x"]
		}
		if replaced := eachString(own, item, replace); replaced != item {
			if changed == nil {
				changed = slices.Clone(items)
			}
			changed[i] = replaced
		}
	}
	if changed == nil {
		return list
	}
	return model.ListValue(changed...)
}

func eachEntry(n nameKind, object model.Value, replace func(nameKind, model.Value) model.Value) model.Value {
	var changed []model.Entry
	hasSecretKey := false
	for i, entry := range object.Entries() {
		hasSecretKey = hasSecretKey || len(inShapes(entry.Key)) > 0
		if entry.Value.Empty() || entry.Value.Kind() == model.Bool {
			continue
		}
		if replaced := eachString(nameOfEntry(n, object, entry), entry.Value, replace); replaced != entry.Value {
			if changed == nil {
				changed = slices.Clone(object.Entries())
			}
			changed[i].Value = replaced
		}
	}
	switch {
	case hasSecretKey:
		return object.MarkSensitive()
	case changed == nil:
		return object
	}
	return model.MapValue(changed...)
}

var (
	valueFields  = []string{"value", "Value", "insecure_value", "ParameterValue", "text", "content", "data"}
	namingFields = []string{"name", "Name", "key", "Key", "path", "variable_name", "ParameterKey", "filename", "file"}
	secretData   = []string{"data", "stringData", "binaryData"}
)

// nameOfEntry says what an entry stands under: its key, or the name beside it, as in {name = "DB_PASSWORD", value = "x"}.
func nameOfEntry(ofObject nameKind, object model.Value, entry model.Entry) nameKind {
	switch {
	case slices.Contains(secretData, entry.Key) && object.Get("kind").Reveal() == "Secret":
		return secretStore
	case slices.Contains(valueFields, entry.Key):
		n := ofObject // password = {value = "x"}
		for _, field := range namingFields {
			n = max(n, nameOf(object.Get(field).Reveal()))
		}
		return n
	case ofObject == secretStore && !describes(entry.Key):
		return secretStore
	}
	return nameOf(entry.Key)
}
