package planparse

import (
	"sync"

	"github.com/tfsift/tfsift/model"
)

// objects keeps unchanged instances and data sources as JSON. That is a fraction
// of the size of their values, of which few are ever asked for.
type objects struct {
	texts   map[model.Address]objectText
	secrets *model.Secrets
	written map[model.Block]map[string]model.Expression

	mutex  sync.Mutex
	reader *valueReader
}

type objectText struct{ values, mask string }

// add does nothing on nil.
func (o *objects) add(address model.Address, r *record) {
	if o == nil {
		return
	}
	text := objectText{values: string(r.before)}
	if mayPick(r.beforeMask) {
		text.mask = string(r.beforeMask)
	}
	o.texts[address] = text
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
	markAllSecrets(&c, o.written[address.Block()], o.secrets)
	return c.Live
}
