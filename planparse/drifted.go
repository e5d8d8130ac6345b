package planparse

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// driftedObjects recognises, without decoding them, the objects that may explain another's drift.
type driftedObjects struct {
	// names has the ids and names of the objects in which a list or a document has drifted. That may be a copy of other resources.
	names map[string]bool
	// nameLengths spares most strings the lookup in names. Lengths wrap around.
	nameLengths [256]bool
	// ids has, by type, the id of each object that has drifted, as JSON writes that attribute. Another resource may manage the same object.
	ids map[string][][]byte
}

func (d *driftedObjects) add(resourceType string, previous, live model.Value) {
	d.ids[resourceType] = append(d.ids[resourceType], []byte(`"id":`+live.Get("id").RevealJSON()))
	for _, attribute := range live.Entries() {
		was, is := previous.Get(attribute.Key), attribute.Value
		if hasParts := len(was.Items())+len(is.Items()) > 0 || strings.HasPrefix(is.Reveal(), "{"); !hasParts || was.Equal(is) {
			continue
		}
		for _, item := range is.Items() {
			d.addName(item.Get("id").Reveal())
		}
		for _, name := range [...]string{"id", "name", "arn"} {
			d.addName(live.Get(name).Reveal())
		}
	}
}

func (d *driftedObjects) addName(name string) {
	if name != "" {
		d.names[name], d.nameLengths[byte(len(name))] = true, true
	}
}

// areMentionedIn reports whether an object's JSON has one of the names, or the id of a drifted object of its own type.
func (d *driftedObjects) areMentionedIn(resourceType string, text []byte) bool {
	for i := 0; i < len(text) && len(d.names) > 0; i++ {
		if text[i] != '"' {
			continue
		}
		end := stringEnd(text, i) - 1 // a record's text is valid JSON
		if name := text[i+1 : end]; d.nameLengths[byte(len(name))] && d.names[string(name)] {
			return true
		}
		i = end
	}
	// Each id takes a search of its own, so this is done only where few objects of a type have drifted.
	const few = 16
	ids := d.ids[resourceType]
	return len(ids) <= few && slices.ContainsFunc(ids, func(id []byte) bool { return bytes.Contains(text, id) })
}
