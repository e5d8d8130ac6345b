package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// deletedObject returns the record of an object that was deleted outside, and that state still has.
func (t *transition) deletedObject() []*snapshot {
	e, found := t.uneditedCreate()
	if !found {
		return t.old
	}
	others := slices.DeleteFunc(slices.Clone(t.old), func(s *snapshot) bool {
		_, isWhole := s.leaves[wholeObject]
		return isWhole
	})
	id := t.baseline.printOf(t.is.Previous.Get("id"), secretsOf(t.was))
	return append(others, &snapshot{id: id, leaves: map[place]entry{wholeObject: e}})
}

// missingObject is the record of such an object once state has forgotten it, when its create would look like a new resource.
func (t *transition) missingObject() *snapshot {
	e, found := t.uneditedCreate()
	if !found {
		return nil
	}
	return &snapshot{id: absent, leaves: map[place]entry{wholeObject: e}}
}

// uneditedCreate returns the entry for the whole of an object that was deleted outside and is left so.
func (t *transition) uneditedCreate() (e entry, found bool) {
	create, found := t.planned[wholeObject]
	wasApplied := create.Applied && t.reached >= applied
	if !found || create.Action != model.Create || wasApplied || create.MayBeEdit() {
		return entry{}, false
	}
	whole := model.Leaf{Previous: t.is.Previous, Desired: create.Desired}
	e = entry{asked: askedPrint(create.Live, create.Desired), stored: quickPrint(whole.Previous)}
	return t.baseline.concealed(leafEntry{entry: e, leaf: whole}, secretsOf(t.was)), true
}
