package planparse

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/tfsift/tfsift/model"
)

// objects keeps unchanged instances and data sources as JSON. That is a fraction
// of the size of their values, of which few are ever asked for.
type objects struct {
	wanted   func(model.Address) bool
	targeted bool
	// driftedNames has the ids and names of the objects in which a list or a document has drifted, which may be a copy of other resources.
	driftedNames map[string]bool
	// driftedIDs has, by type, the id of each object that has drifted, as JSON writes that attribute. Another resource may manage the same one.
	driftedIDs map[string][][]byte
	// nameLengths spares most strings the lookup there. Lengths wrap around.
	nameLengths [256]bool
	// driftMayFollow is set where the keys are not in the engines' order, which has drift before changes.
	driftMayFollow bool
	nearDrift      []model.Address

	texts   map[model.Address]objectText
	secrets *model.Secrets
	written map[model.Block]map[string]model.Expression

	mutex  sync.Mutex
	reader *valueReader
}

type objectText struct{ values, mask string }

func newObjects(wanted func(model.Address) bool) *objects {
	return &objects{wanted: wanted, driftedNames: map[string]bool{}, driftedIDs: map[string][][]byte{}, texts: map[model.Address]objectText{}, reader: newValueReader(new(stream))}
}

// noteDrift and add do nothing on nil.
func (o *objects) noteDrift(address model.Address, previous, live model.Value) {
	if o == nil {
		return
	}
	o.driftedIDs[address.Type()] = append(o.driftedIDs[address.Type()], []byte(`"id":`+live.Get("id").RevealJSON()))
	for _, attribute := range live.Entries() {
		was, is := previous.Get(attribute.Key), attribute.Value
		if hasParts := len(was.Items())+len(is.Items()) > 0 || strings.HasPrefix(is.Reveal(), "{"); !hasParts || was.Equal(is) {
			continue
		}
		for _, item := range is.Items() {
			o.noteName(item.Get("id").Reveal())
		}
		for _, name := range [...]string{"id", "name", "arn"} {
			o.noteName(live.Get(name).Reveal())
		}
	}
}

func (o *objects) noteName(name string) {
	if name != "" {
		o.driftedNames[name], o.nameLengths[byte(len(name))] = true, true
	}
}

// namesDrifted looks at each piece of JSON text between two quotes.
func (o *objects) namesDrifted(text []byte) bool {
	if len(o.driftedNames) > 0 {
		for piece := range bytes.SplitSeq(text, []byte(`"`)) {
			if o.nameLengths[byte(len(piece))] && o.driftedNames[string(piece)] {
				return true
			}
		}
	}
	return false
}

// hasDriftedID looks only where few objects of a type have drifted, since it compares each.
func (o *objects) hasDriftedID(address model.Address, text []byte) bool {
	const few = 16
	ids := o.driftedIDs[address.Type()]
	return len(ids) <= few && slices.ContainsFunc(ids, func(id []byte) bool { return bytes.Contains(text, id) })
}

func (o *objects) add(address model.Address, r *record) {
	if o == nil {
		return
	}
	if o.driftMayFollow || o.namesDrifted(r.before) || o.hasDriftedID(address, r.before) {
		o.nearDrift = append(o.nearDrift, address)
	} else if !o.wanted(address) {
		return
	}
	text := objectText{values: string(r.before)}
	if mayPick(r.beforeMask) {
		text.mask = string(r.beforeMask)
	}
	o.texts[address] = text
}

// addUntargeted adds a managed object of the prior state, unless the plan has had a change for it.
func (o *objects) addUntargeted(r *record) {
	if o == nil || !o.targeted {
		return
	}
	if address, err := model.ParseAddress(string(r.stateAddress)); err == nil && o.texts[address].values == "" {
		o.add(address, r)
	}
}

// Object implements [model.Objects].
func (o *objects) Object(address model.Address) model.Value {
	text, found := o.texts[address]
	if !found {
		return model.Value{}
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	v := o.reader.parse([]byte(text.values), model.Value{})
	markTogether(side{&v, o.reader.parseMask([]byte(text.mask)).coveringMirrors()})
	c := model.Change{Address: address, Previous: v, Live: v, Desired: v}
	markComputedCopies(&c, o.written[address.Block()])
	markCredentials(&c)
	markCopiesInChange(&c, o.secrets)
	return c.Live
}
