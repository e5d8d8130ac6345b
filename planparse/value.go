package planparse

import (
	"bytes"
	"hash/maphash"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// valueReader reads values from a stream, sharing what repeats.
type valueReader struct {
	*stream
	seed   maphash.Seed
	recent [2048]string // by hash: keys and short values, which repeat throughout a plan
	// The members of the lists and maps that are still open.
	openItems   []model.Value
	openEntries []model.Entry
	unquoted    []byte
}

const maxInterned = 64

func newValueReader(s *stream) *valueReader { return &valueReader{stream: s, seed: maphash.MakeSeed()} }

func (r *valueReader) intern(text []byte) string {
	if len(text) > maxInterned {
		return string(text)
	}
	slot := &r.recent[maphash.Bytes(r.seed, text)%uint64(len(r.recent))]
	if *slot != string(text) {
		*slot = string(text)
	}
	return *slot
}

// word reads a string that is likely to repeat.
func (r *valueReader) word() string {
	if r.peek() != '"' {
		return r.text()
	}
	return r.intern(r.stringBytes())
}

func (r *valueReader) stringBytes() []byte {
	quoted := r.raw()
	if len(quoted) >= len(`""`) && bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	r.unquoted = appendUnquoted(r.unquoted[:0], quoted)
	return r.unquoted
}

func (r *valueReader) value() model.Value {
	v, _ := r.valueLike(model.Value{})
	return v
}

// parse reads a value from text, with valueLike's sharing. Empty text is absent.
func (r *valueReader) parse(text []byte, like model.Value) model.Value {
	if len(text) == 0 {
		return model.Value{}
	}
	r.reset(text)
	v, _ := r.valueLike(like)
	return v
}

// valueLike reads a value that shares its unchanged parts with like, which has
// no marks. That saves memory, and makes comparing the two quick.
func (r *valueReader) valueLike(like model.Value) (v model.Value, same bool) {
	switch r.peek() {
	case '{':
		return r.mapLike(like)
	case '[':
		return r.listLike(like)
	case '"':
		return r.scalarLike(like, model.String, r.stringBytes(), model.StringValue)
	case 't', 'f':
		v = model.BoolValue(r.truth())
	case 'n':
		r.raw()
		v = model.NullValue()
	default:
		return r.scalarLike(like, model.Number, r.raw(), model.NumberValue)
	}
	return v, v == like
}

func (r *valueReader) scalarLike(like model.Value, kind model.Kind, text []byte, build func(string) model.Value) (model.Value, bool) {
	if like.Kind() == kind && like.Reveal() == string(text) {
		return like, true
	}
	return build(r.intern(text)), false
}

func (r *valueReader) listLike(like model.Value) (model.Value, bool) {
	start, same := len(r.openItems), like.Kind() == model.List
	for i := range r.items() {
		item, sameItem := r.valueLike(like.Item(i))
		r.openItems, same = append(r.openItems, item), same && sameItem
	}
	items := r.openItems[start:]
	r.openItems = r.openItems[:start]
	if same && len(items) == like.Len() {
		return like, true
	}
	return model.ListValue(slices.Clone(items)...), false
}

func (r *valueReader) mapLike(like model.Value) (model.Value, bool) {
	start, same := len(r.openEntries), like.Kind() == model.Map
	expected := like.Entries()
	for key := range r.members() {
		var entry model.Entry
		if len(expected) > 0 && expected[0].Key == string(key) {
			entry, expected = expected[0], expected[1:]
		} else {
			entry.Key, same = r.intern(key), false
			entry.Value = like.Get(entry.Key)
		}
		value, sameValue := r.valueLike(entry.Value)
		r.openEntries, same = append(r.openEntries, model.Entry{Key: entry.Key, Value: value}), same && sameValue
	}
	entries := r.openEntries[start:]
	r.openEntries = r.openEntries[:start]
	if same && len(expected) == 0 {
		return like, true
	}
	return model.MapValue(slices.Clone(entries)...), false
}
