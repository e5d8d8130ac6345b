package baseline

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// stateIndex has the managed objects that a plan found, by their address in state.
type stateIndex struct {
	plan      *model.Plan
	changes   map[string]*model.Change
	addresses []model.Address
}

func indexState(plan *model.Plan) stateIndex {
	x := stateIndex{plan: plan, changes: map[string]*model.Change{}}
	for i := range plan.Changes {
		if c := &plan.Changes[i]; c.Address.Mode() == model.Managed && c.Deposed == "" && !c.Previous.Unset() && !c.Importing {
			x.changes[addressInState(c)] = c
			if c.MovedFrom.IsZero() {
				x.addresses = append(x.addresses, c.Address)
			} else {
				x.addresses = append(x.addresses, c.MovedFrom)
			}
		}
	}
	for _, address := range plan.Unchanged {
		if address.Mode() == model.Managed {
			x.addresses = append(x.addresses, address)
		}
	}
	return x
}

// change has no values where the plan lacks them.
func (x stateIndex) change(address string) model.Change {
	if c := x.changes[address]; c != nil {
		return *c
	}
	parsed, _ := model.ParseAddress(address) // the zero address has no object
	change, _ := x.plan.UnchangedObject(parsed)
	return change
}

// membersOf returns the ways to find the objects of a large block. If state lacks some, as many of that type with no record may stand in,
// as after `state mv`: all that have none, or those of one block. The column of their ids then shows whether they are the same objects.
func (x stateIndex) membersOf(block model.Block, members []string, all records) (ways []func(address string) model.Change) {
	gone := slices.DeleteFunc(slices.Clone(members), func(address string) bool { return !x.change(address).Previous.Unset() })
	if len(gone) == 0 {
		return append(ways, x.change)
	}
	unrecorded := map[model.Block][]string{}
	for _, address := range x.addresses {
		if address.Type() == block.Type && all[address.String()] == "" {
			unrecorded[address.Block()] = append(unrecorded[address.Block()], address.String())
		}
	}
	groups := slices.Collect(maps.Values(unrecorded))
	for _, found := range append(groups, slices.Concat(groups...)) {
		if slices.Sort(found); len(found) == len(gone) {
			ways = append(ways, func(address string) model.Change {
				if i, isGone := slices.BinarySearch(gone, address); isGone {
					return x.change(found[i])
				}
				return x.change(address)
			})
		}
	}
	return append(ways, x.change)
}

// followObjects moves each record to the address at which state now has an object of its type and id, as after `state mv`.
// It notes whether every object then has a record.
func (b *Baseline) followObjects(plan *model.Plan) {
	if len(b.Objects) == 0 {
		b.upToDate = b.Whole && len(indexState(plan).addresses) == 0
		return
	}
	state := indexState(plan)
	inUse := map[string]bool{}
	for _, address := range state.addresses {
		inUse[address.String()] = slices.ContainsFunc(b.Objects[address.String()].heads(), func(s *snapshot) bool {
			if s.id == packed {
				return true
			}
			object := state.change(address.String()).Previous
			return object.Unset() || s.describes(object) // plan JSON may lack the values of an unchanged one
		})
	}
	moved, spare := records{}, b.spareRecords(inUse)
	b.upToDate, b.followedFrom = b.Whole, map[model.Address]model.Address{}
	for _, address := range state.addresses {
		at := address.String()
		// Once the instances of a large block have shifted, the column of their ids fits no more.
		mayHaveLostID := len(spare[address.Type()]) > 0 && strings.HasPrefix(string(b.Objects[at]), string(packed))
		if hasLostID := mayHaveLostID && b.snapshots(at)[0].id == unsettled; hasLostID || !inUse[at] {
			if from, found := onlyRecordOf(spare[address.Type()], state.change(at).Previous); found {
				moved[at] = encode(b.snapshots(from)...)
				b.followedFrom[address], _ = model.ParseAddress(from) // a spare record's address is valid
			}
		}
		isRecorded := inUse[at] || moved[at] != ""
		b.upToDate = b.upToDate && isRecorded
	}
	for address, text := range moved {
		b.Objects[address] = text
	}
	b.followImports(plan)
}

// followImports gives an imported object the record of one that the same plan forgets, which is a rename by other means.
func (b *Baseline) followImports(plan *model.Plan) {
	forgotten := map[string][]spareRecord{}
	for i := range plan.Changes {
		if c := &plan.Changes[i]; c.Action == model.Forget && b.Objects[addressInState(c)] != "" {
			from := addressInState(c)
			forgotten[c.Address.Type()] = append(forgotten[c.Address.Type()], spareRecord{from, b.snapshots(from)[0].id})
		}
	}
	for i := range plan.Changes {
		if c := &plan.Changes[i]; c.Importing {
			if from, found := onlyRecordOf(forgotten[c.Address.Type()], c.Live); found {
				b.Objects[c.Address.String()] = encode(b.snapshots(from)...)
				b.followedFrom[c.Address], _ = model.ParseAddress(from) // it is the plan's own
			}
		}
	}
}

// spareRecord is one that describes no object at its own address.
type spareRecord struct {
	address string
	id      fingerprint
}

func (b *Baseline) spareRecords(inUse map[string]bool) map[string][]spareRecord {
	byType := map[string][]spareRecord{}
	for text, record := range b.Objects {
		if inUse[text] {
			continue
		}
		if address, err := model.ParseAddress(text); err == nil && record != "" {
			byType[address.Type()] = append(byType[address.Type()], spareRecord{text, b.snapshots(text)[0].id})
		}
	}
	return byType
}

func onlyRecordOf(spare []spareRecord, object model.Value) (address string, found bool) {
	id := object.Get("id")
	if id.Empty() {
		return "", false
	}
	quick := quickPrint(id)
	fitting := slices.DeleteFunc(slices.Clone(spare), func(s spareRecord) bool {
		isSameSecret := s.id.slow() && s.id.is(id)
		return s.id != quick && !isSameSecret
	})
	if len(fitting) != 1 {
		return "", false
	}
	return fitting[0].address, true
}
