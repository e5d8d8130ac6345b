package twin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// release is a helm_release's stored arguments, while they take on the values that the release really has.
type release struct {
	// documents has the items of values, parsed. A later one wins, and any set wins over them.
	documents []model.Value
	sets      []model.Value
	// setAt has the position in sets of each name, with its dots as they separate keys. It is -1 for a name whose value cannot be compared.
	setAt map[string]int
	// reuses is set where an upgrade keeps the values that the configuration does not write.
	reuses bool
	// unplaced is set where the release has changed at a place that no argument can show.
	unplaced bool
}

const keySeparator = "\x00"

// foldRelease compares the release's values with the arguments in state. An apply stores both, so where they
// differ someone has upgraded the release outside Terraform, even if state has been refreshed since.
func foldRelease(c *model.Change) {
	liveText := metadataOf(c.Live).Get("values")
	live, _, isLiveKnown := document.Parse(liveText.Reveal())
	previous, _, _ := document.Parse(metadataOf(c.Previous).Get("values").Reveal())
	r, isReadable := newRelease(c.Live)
	reportsValues := isLiveKnown && live.Len()+previous.Len() > 0
	if !reportsValues || !isReadable || c.Previous.Unset() {
		return
	}
	stored := slices.Clone(r.documents)
	r.take(nil, previous, live)
	values, sets := encodeDocuments(c.Live.Get("values"), stored, r.documents), r.setArgument(c.Live.Get("set"))
	isInStep := values.Equal(c.Live.Get("values")) && sets.Equal(c.Live.Get("set"))
	// If the arguments cannot show all of an upgrade, none of it is shown, because ignoring it would keep only a part.
	if r.unplaced || isInStep {
		return
	}
	if liveText.Sensitive() {
		values, sets = markChanged(values, c.Live.Get("values")), markChanged(sets, c.Live.Get("set"))
	}
	c.Live = c.Live.With("values", values).With("set", sets)
	if c.Action == model.NoOp {
		c.Desired = c.Desired.With("values", values).With("set", sets)
	}
	if c.Importing {
		c.Previous = c.Live
	}
}

// metadataOf allows for version 2 of the provider, which has a list of one.
func metadataOf(resource model.Value) model.Value {
	if metadata := resource.Get("metadata"); metadata.Kind() != model.List {
		return metadata
	}
	return resource.Get("metadata").Item(0)
}

func newRelease(resource model.Value) (r *release, readable bool) {
	r = &release{sets: slices.Clone(resource.Get("set").Items()), setAt: map[string]int{}, reuses: resource.Get("reuse_values").Reveal() == "true"}
	for _, text := range resource.Get("values").Items() {
		parsed, format, ok := document.ParseYAML(text.Reveal())
		isOneDocument := ok && format != document.YAMLStream
		if !isOneDocument && strings.TrimSpace(text.Reveal()) != "" {
			return nil, false
		}
		r.documents = append(r.documents, parsed)
	}
	for i, set := range r.sets {
		keys, isPlain := setKeys(set)
		if r.setAt[keys] = i; !isPlain || !isPlainSetValue(set.Get("value")) {
			r.setAt[keys] = -1
		}
	}
	for _, argument := range []string{"set_list", "set_sensitive", "set_string"} {
		for _, set := range resource.Get(argument).Items() {
			keys, _ := setKeys(set)
			r.setAt[keys] = -1
		}
	}
	return r, resource.Get("set_wo_revision").Unset() // state has no write-only value to compare
}

// setKeys reads a name such as a.b\.c. One with an index, such as a.b[0].c, is not plain, and stands for all of the list.
func setKeys(set model.Value) (keys string, isPlain bool) {
	name, _, hasIndex := strings.Cut(set.Get("name").Reveal(), "[")
	return strings.NewReplacer(`\.`, ".", ".", keySeparator).Replace(name), !hasIndex
}

// isPlainSetValue is false for text that Helm reads as a list, as several settings, or as null.
func isPlainSetValue(v model.Value) bool {
	return v.Scalar() && !strings.ContainsAny(v.Reveal(), `,{\`) && !strings.EqualFold(v.Reveal(), "null")
}

// take makes the arguments give the live value at some keys.
func (r *release) take(keys []string, previous, live model.Value) {
	if at, isSet := r.setAt[strings.Join(keys, keySeparator)]; isSet {
		r.takeSet(at, previous, live)
		return
	}
	written, below := r.written(keys)
	isBranch := func(v model.Value) bool { return v.Kind() == model.Map || v.Unset() }
	switch {
	case isBranch(written) && isBranch(live):
		for _, key := range keysOf(append(below, previous, live)...) {
			r.take(append(slices.Clip(keys), key), previous.Get(key), live.Get(key))
		}
	case written.Equal(live):
	case r.reuses && written.Unset():
		r.unplaced = r.unplaced || !previous.Equal(live)
	case previous.Equal(live) && mayBeReadOtherwise(written, live):
	default:
		r.write(keys, live)
	}
}

// mayBeReadOtherwise reports whether Helm may have read a written value as the live one, as it reads yes as true.
// Only two texts, two numbers or two truth values are sure to differ.
func mayBeReadOtherwise(written, live model.Value) bool {
	if written.Kind() == model.List && live.Kind() == model.List {
		return slices.EqualFunc(written.Items(), live.Items(), func(w, l model.Value) bool { return !differsForSure(w, l) })
	}
	if written.Kind() == model.Map && live.Kind() == model.Map {
		return !slices.ContainsFunc(keysOf(written, live), func(key string) bool { return differsForSure(written.Get(key), live.Get(key)) })
	}
	mayBeConverted := written.Kind() != live.Kind() || isAmbiguousNumber(written)
	return mayBeConverted && written.Unset() == live.Unset()
}

func differsForSure(written, live model.Value) bool {
	return !written.Equal(live) && !mayBeReadOtherwise(written, live)
}

// isAmbiguousNumber reports whether a number is too long for the floating point that Helm stores it in.
func isAmbiguousNumber(v model.Value) bool {
	const exactDigits = 15
	return v.Kind() == model.Number && len(v.Reveal()) > exactDigits
}

func (r *release) takeSet(at int, previous, live model.Value) {
	switch {
	case at >= 0 && live.Unset():
		r.sets[at] = model.Value{}
	case at < 0 || !isPlainSetValue(live):
		r.unplaced = r.unplaced || !previous.Equal(live)
	case live.Kind() == model.Bool && strings.EqualFold(r.sets[at].Get("value").Reveal(), live.Reveal()):
	default:
		r.sets[at] = r.sets[at].With("value", model.StringValue(live.Reveal()).MarkLike(r.sets[at].Get("value")))
	}
}

// written returns the value that wins at some keys, and those of all documents there.
func (r *release) written(keys []string) (winner model.Value, all []model.Value) {
	for _, v := range r.documents {
		if v = valueAt(v, keys); v.Kind() != model.Absent {
			if v.Kind() != model.Map {
				all = nil
			}
			winner, all = v, append(all, v)
		}
	}
	return winner, all
}

// write sets a value in the last document that has its keys, or else in the last of all. An absent value removes the keys from every document.
func (r *release) write(keys []string, v model.Value) {
	if len(r.documents) == 0 {
		r.documents = make([]model.Value, 1)
	}
	for i, doc := range slices.Backward(r.documents) {
		if valueAt(doc, keys).Kind() != model.Absent {
			if r.documents[i] = withValueAt(doc, keys, v); v.Kind() != model.Absent {
				return
			}
		}
	}
	if last := len(r.documents) - 1; v.Kind() != model.Absent {
		r.documents[last] = withValueAt(r.documents[last], keys, v)
	}
}

func valueAt(v model.Value, keys []string) model.Value {
	for _, key := range keys {
		v = v.Get(key)
	}
	return v
}

func withValueAt(v model.Value, keys []string, value model.Value) model.Value {
	if len(keys) == 0 {
		return value
	}
	if v.Kind() != model.Map {
		v = model.MapValue()
	}
	return v.With(keys[0], withValueAt(v.Get(keys[0]), keys[1:], value))
}

// encodeDocuments returns the values argument with the documents that have changed written anew.
func encodeDocuments(argument model.Value, before, after []model.Value) model.Value {
	if slices.EqualFunc(before, after, model.Value.Equal) {
		return argument
	}
	texts := make([]model.Value, len(after))
	for i, doc := range after {
		if texts[i] = argument.Item(i); i < len(before) && doc.Equal(before[i]) {
			continue
		}
		_, format, _ := document.ParseYAML(texts[i].Reveal())
		text, _ := document.Encode(doc, cmp.Or(format, document.YAML)) // it has nothing unknown
		texts[i] = model.StringValue(text).MarkLike(texts[i])
	}
	return model.ListValue(texts...).MarkLike(argument)
}

func (r *release) setArgument(argument model.Value) model.Value {
	if len(r.sets) == 0 {
		return argument
	}
	return model.ListValue(slices.DeleteFunc(r.sets, func(set model.Value) bool { return set.Kind() == model.Absent })...).MarkLike(argument)
}

func markChanged(v, before model.Value) model.Value {
	if v.Equal(before) {
		return v
	}
	return v.MarkSensitive()
}
