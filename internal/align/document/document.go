// Package document reads and writes the JSON and YAML that providers keep in strings.
//
// Two texts give equal values only if their readers see the same data. Text
// for which that cannot be promised is not a document.
package document

import (
	"errors"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Format is the syntax of a document.
type Format uint8

// The formats. The zero Format is plain text.
const (
	JSON       Format = iota + 1
	YAML              // one document
	YAMLStream        // several documents, read as a list of them
)

// Past these limits a string is plain text.
const (
	MaxSize  = 32 << 20 // bytes
	MaxDepth = 100      // levels of nesting
	// MaxExpansion is how many times its own size a YAML text may grow through aliases.
	MaxExpansion = 50
)

// Parse reads text that is plainly a JSON or YAML mapping or sequence. Scripts
// and prose are not, even where a YAML parser would accept them.
func Parse(text string) (model.Value, Format, bool) {
	if opensLikeJSON(text) {
		return parseJSON(text)
	}
	if !opensLikeYAML(text) {
		return model.Value{}, 0, false
	}
	v, format, ok := parseYAML(text, yamlReader{wary: true})
	if !ok || isProse(v) {
		return model.Value{}, 0, false
	}
	return v, format, true
}

// ParseYAML reads text that is known to be meant as YAML, of which JSON is a part.
func ParseYAML(text string) (model.Value, Format, bool) {
	if v, format, ok := parseJSON(text); ok {
		return v, format, true
	}
	return parseYAML(text, yamlReader{})
}

// Encode writes a value that [Parse] gave, or one made from parts of such
// values. Every scalar keeps its meaning; comments and the order of keys are
// lost. The text holds v's secrets.
func Encode(v model.Value, f Format) (string, error) {
	switch {
	case v.HoldsUnknown():
		return "", errors.New("part of the document is known only after apply")
	case f == JSON:
		return v.RevealJSON(), nil
	case f == YAML:
		return encodeYAML(v)
	case f == YAMLStream && v.Kind() == model.List:
		return encodeYAML(v.Items()...)
	}
	return "", errors.New("the value is not a document")
}

func opensLikeJSON(text string) bool {
	text = strings.TrimLeft(text, jsonSpace)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}
