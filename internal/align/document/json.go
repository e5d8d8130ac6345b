package document

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/tfsift/tfsift/model"
)

const jsonSpace = " \t\r\n"

func parseJSON(text string) (model.Value, Format, bool) {
	if len(text) > MaxSize || !opensLikeJSON(text) || !utf8.ValidString(text) || !json.Valid([]byte(text)) {
		return model.Value{}, 0, false
	}
	reader := jsonReader{rest: text}
	v := reader.value(1)
	if reader.refused {
		return model.Value{}, 0, false
	}
	return v, JSON, true
}

// jsonReader builds a value from valid JSON. The standard decoder would accept
// duplicate keys, and its token stream is many times slower.
type jsonReader struct {
	rest    string
	refused bool
}

// next skips to the next token that is not a separator, and returns its first byte.
func (r *jsonReader) next() byte {
	for {
		switch r.rest[0] {
		case ' ', '\t', '\r', '\n', ',', ':':
			r.rest = r.rest[1:]
		default:
			return r.rest[0]
		}
	}
}

func (r *jsonReader) take(n int) (token string) {
	token, r.rest = r.rest[:n], r.rest[n:]
	return token
}

// more reports whether the open array or object has another member, and closes it if not.
func (r *jsonReader) more(depth int) bool {
	if r.refused = r.refused || depth > MaxDepth; r.refused {
		return false
	}
	if first := r.next(); first != ']' && first != '}' {
		return true
	}
	r.take(1)
	return false
}

func (r *jsonReader) value(depth int) model.Value {
	switch r.next() {
	case '{':
		return r.object(depth)
	case '[':
		var items []model.Value
		for r.take(1); r.more(depth); {
			items = append(items, r.value(depth+1))
		}
		return model.ListValue(items...)
	case '"':
		return model.StringValue(r.text())
	}
	switch literal := r.take(strings.IndexAny(r.rest, ",]}"+jsonSpace)); literal {
	case "null":
		return model.NullValue()
	case "true", "false":
		return model.BoolValue(literal == "true")
	default:
		return model.NumberValue(literal)
	}
}

func (r *jsonReader) object(depth int) model.Value {
	var entries []model.Entry
	for r.take(1); r.more(depth); {
		entries = append(entries, model.Entry{Key: r.text(), Value: r.value(depth + 1)})
	}
	object := model.MapValue(entries...)
	r.refused = r.refused || object.Len() != len(entries) // readers disagree on which duplicate wins
	return object
}

func (r *jsonReader) text() string {
	end, escaped := 1, false
	for ; r.rest[end] != '"'; end++ {
		if r.rest[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	quoted := r.take(end + 1)
	if !escaped {
		return quoted[1:end]
	}
	var text string
	err := json.Unmarshal([]byte(quoted), &text)
	// Every lone surrogate decodes to the replacement character, which would make different strings equal.
	const replacement = string(utf8.RuneError)
	r.refused = r.refused || err != nil || strings.Count(text, replacement) != strings.Count(quoted, replacement)
	return text
}
