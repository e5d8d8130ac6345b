package model

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"
)

// A credential's mark only stops a string or a number from being printed. Unlike a sensitive value, it is still compared part by
// part, and goes back to terraform without a mark. That suits a guess, and also the copy of a short secret, which may be chance.

// MarkCredential returns the string or number v, noted as a credential from end to end.
func (v Value) MarkCredential() Value {
	if v.takesCredentialMark() {
		v.holdsCredential, v.members = true, nil
	}
	return v
}

// MarkCredentials returns the string or number v, noted as one that has the given credentials in it.
func (v Value) MarkCredentials(found ...string) Value {
	if len(found) == 0 || !v.takesCredentialMark() || v.isWhollyCredential() {
		return v
	}
	parts := slices.Concat(v.Credentials(), linesOf(found...))
	slices.Sort(parts)
	v.holdsCredential, v.members = true, &members{credentials: slices.Compact(parts)}
	return v
}

func (v Value) takesCredentialMark() bool {
	isText := v.kind == String || v.kind == Number
	return isText && !v.sensitive
}

func (v Value) isWhollyCredential() bool { return v.holdsCredential && v.Scalar() && v.members == nil }

// Credentials returns what the marks on a string or number hide, line by line. It is never for printing.
func (v Value) Credentials() []string {
	switch {
	case !v.holdsCredential || !v.Scalar():
		return nil
	case v.isWhollyCredential():
		return linesOf(v.text)
	}
	return v.members.credentials
}

// linesOf returns the lines of texts that are not blank, without the spaces around them.
func linesOf(texts ...string) (lines []string) {
	for _, text := range texts {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// MarkPart passes the marks of the string v on to a line or a field of it.
func (v Value) MarkPart(part Value) Value {
	var marked Value
	if v.isWhollyCredential() && strings.TrimSpace(part.text) != "" {
		marked = part.MarkCredential()
	} else {
		lacks := func(credential string) bool { return indexOfSecret(part.text, credential, 0) < 0 }
		marked = part.MarkCredentials(slices.DeleteFunc(slices.Clone(v.Credentials()), lacks)...)
	}
	if marked.holdsCredential && v.holdsShortSecret {
		marked.holdsShortSecret = true
	}
	return marked
}

// HoldsCredential reports whether v or any part of it has the mark of a credential.
func (v Value) HoldsCredential() bool { return v.holdsCredential }

// Hidden reports whether v is sensitive as a whole, or is a string or number with the mark of a credential.
func (v Value) Hidden() bool {
	isCredential := v.holdsCredential && v.Scalar()
	return v.sensitive || isCredential
}

// RedactCredentials returns v with its credentials marked sensitive. Unlike [Value.MarkSensitive], that can be undone.
func (v Value) RedactCredentials() Value {
	return v.replaceCredentials(func(text Value) Value {
		text.sensitive, text.holdsSecret = true, true
		return text
	})
}

// RevealCredentials returns v with what only looks like a credential fit to print. What is marked, and its copies, stay hidden.
func (v Value) RevealCredentials() Value {
	return v.replaceCredentials(func(text Value) Value {
		if !text.holdsShortSecret {
			text.sensitive, text.holdsSecret, text.holdsCredential, text.members = false, false, false, nil
		}
		return text
	})
}

func (v Value) replaceCredentials(replace func(Value) Value) Value {
	if !v.holdsCredential {
		return v
	}
	if !v.Collection() {
		return replace(v)
	}
	items, entries := slices.Clone(v.Items()), slices.Clone(v.Entries())
	for i := range items {
		items[i] = items[i].replaceCredentials(replace)
	}
	for i := range entries {
		entries[i].Value = entries[i].Value.replaceCredentials(replace)
	}
	if v.kind == List {
		return ListValue(items...)
	}
	return MapValue(entries...)
}

// WithoutCredentials returns a script or a JSON document that has credentials in it, as it may be printed, and a digest of what that
// leaves out. A guess may catch only the start of a credential, so the rest of its line or JSON string goes too.
// The result is not ok for any other value, nor where a credential is encoded and so cannot be placed.
func (v Value) WithoutCredentials() (text string, left Digest, ok bool) {
	if !v.holdsCredential || v.kind != String || v.isWhollyCredential() {
		return "", left, false
	}
	isJSON := strings.IndexAny(strings.TrimSpace(v.text), "{[") == 0 && json.Valid([]byte(v.text))
	if !isJSON && !strings.Contains(strings.TrimSpace(v.text), "\n") {
		return "", left, false
	}
	var spans []span
	for _, credential := range v.Credentials() {
		at := indexOfSecret(v.text, credential, 0)
		if at < 0 {
			return "", left, false
		}
		for at >= 0 {
			end := endOfField(v.text, at+len(credential), isJSON)
			spans = append(spans, span{at, end})
			at = indexOfSecret(v.text, credential, end)
		}
	}
	hash := sha256.New()
	for _, s := range spans {
		hash.Write([]byte(v.text[s.start:s.end] + "\n"))
	}
	return hideSpans(v.text, spans), Digest(hash.Sum(nil)), true
}

// endOfField returns where the line or the JSON string ends that has the offset at.
func endOfField(text string, at int, isJSON bool) int {
	for ; at < len(text) && text[at] != '\n'; at++ {
		if isJSON && text[at] == '"' {
			break
		}
		if isJSON && text[at] == '\\' {
			at++
		}
	}
	return min(at, len(text))
}
