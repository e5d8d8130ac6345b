package document

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfsift/tfsift/model"
)

const jsonSpace = " \t\r\n"

// parseJSON refuses duplicate keys and broken Unicode, because readers disagree on what those mean.
func parseJSON(text string) (model.Value, Format, bool) {
	if len(text) > MaxSize || !opensLikeJSON(text) {
		return model.Value{}, 0, false
	}
	decoder := jsontext.NewDecoder(bytes.NewBufferString(text))
	v, ok := readJSON(decoder)
	if _, err := decoder.ReadToken(); !ok || !errors.Is(err, io.EOF) {
		return model.Value{}, 0, false
	}
	return v, JSON, true
}

func readJSON(decoder *jsontext.Decoder) (v model.Value, ok bool) {
	token, err := decoder.ReadToken()
	if err != nil || decoder.StackDepth() > MaxDepth {
		return v, false
	}
	switch token.Kind() {
	case 'n':
		return model.NullValue(), true
	case 't', 'f':
		return model.BoolValue(token.Bool()), true
	case '0':
		return model.NumberValue(token.String()), true
	case '"':
		return model.StringValue(token.String()), true
	case '[':
		var items []model.Value
		for decoder.PeekKind() != ']' {
			if v, ok = readJSON(decoder); !ok {
				return v, false
			}
			items = append(items, v)
		}
		v = model.ListValue(items...)
	default:
		var entries []model.Entry
		for decoder.PeekKind() != '}' {
			key, hasKey := readJSON(decoder)
			if v, ok = readJSON(decoder); !hasKey || !ok {
				return v, false
			}
			entries = append(entries, model.Entry{Key: key.Reveal(), Value: v})
		}
		v = model.MapValue(entries...)
	}
	_, err = decoder.ReadToken() // the closing bracket
	return v, err == nil
}
