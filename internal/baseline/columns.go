package baseline

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tfsift/tfsift/model"
)

// The instances of one block differ in little, so state compresses to some twenty bytes for each, and a fingerprint
// does not compress at all. State therefore has one fingerprint for all that is in step in an attribute of a large block.

// largeBlock is the number of instances from which a block is packed.
const largeBlock = 16

// columns has the joint fingerprint of each attribute of a block, over the instances that have it as [packed].
// That of their ids is filed under the whole object.
type columns map[place]fingerprint

// byBlock returns the addresses of the records, sorted, for each block.
func (r records) byBlock(keep func(record) bool) map[model.Block][]string {
	blocks := map[model.Block][]string{}
	for text, record := range r {
		if !keep(record) {
			continue
		}
		if address, err := model.ParseAddress(text); err == nil {
			blocks[address.Block()] = append(blocks[address.Block()], text)
		}
	}
	for _, addresses := range blocks {
		slices.Sort(addresses)
	}
	return blocks
}

// pack returns the records as state keeps them, and the columns by the name of their block.
func (b *Baseline) pack() (records, map[string]columns) {
	stored, all, decoded := records{}, map[string]columns{}, map[string][]*snapshot{}
	for address := range b.Objects {
		decoded[address] = b.snapshots(address)
	}
	fitEdits(decoded)
	for block, addresses := range b.Objects.byBlock(func(record) bool { return true }) {
		members := map[place][]fingerprint{}
		for _, address := range addresses {
			snapshots := decoded[address]
			if len(addresses) >= largeBlock {
				packInto(members, snapshots, b.isNamedByKey(address))
			}
			stored[address] = encode(snapshots...)
		}
		for at, prints := range members {
			if all[block.String()] == nil {
				all[block.String()] = columns{}
			}
			all[block.String()][at] = jointPrint(prints)
		}
	}
	return stored, all
}

// packInto moves the fingerprints that hold whatever becomes of a plan from an instance's snapshots to their columns.
func packInto(members map[place][]fingerprint, snapshots []*snapshot, hasOwnRule bool) {
	// A replacement may leave no object for a while, and all of the column would be lost with that one member.
	mayNotExist := func(s *snapshot) bool {
		awaitsReplacement := s.renewed && len(snapshots) > 1
		return s.missing || awaitsReplacement || !s.complete
	}
	if len(snapshots) == 0 || slices.ContainsFunc(snapshots, mayNotExist) {
		return
	}
	first, hasException := snapshots[0], hasOwnRule
	for at, e := range first.leaves {
		hasException = hasException || !e.inStep() || e.since != 0
		differs := func(s *snapshot) bool { return s.leaves[at] != e }
		if at != at.attribute() || e != inStepWith(e.stored) || len(e.stored) != hashLength || slices.ContainsFunc(snapshots, differs) {
			continue
		}
		members[at] = append(members[at], e.stored)
		for _, s := range snapshots {
			s.leaves[at] = inStepWith(packed)
		}
	}
	// An object with a kept change or a rule of its own keeps its own id, by which it is followed to another address.
	id := first.id
	if !hasException && len(id) == hashLength && !slices.ContainsFunc(snapshots, func(s *snapshot) bool { return s.id != id }) {
		members[wholeObject] = append(members[wholeObject], id)
		for _, s := range snapshots {
			s.id = packed
		}
	}
}

func jointPrint(prints []fingerprint) fingerprint {
	var text strings.Builder
	for _, member := range prints {
		text.WriteString(string(member) + " ")
	}
	return textPrint(text.String())
}

// unpackWith prepares to give each packed fingerprint the value that the plan found in state, if the column shows that to be right.
func (b *Baseline) unpackWith(all map[string]columns, inState func() stateIndex) {
	stored := maps.Clone(b.Objects)
	b.unpacked = map[model.Block]func() records{}
	for block, addresses := range stored.byBlock(record.isPacked) {
		b.unpacked[block] = sync.OnceValue(func() records {
			var unpacked records
			for _, changeOf := range inState().membersOf(block, addresses, stored) {
				var hasSameIDs bool
				if unpacked, hasSameIDs = unpack(stored, addresses, all[block.String()], changeOf); hasSameIDs {
					break
				}
			}
			return unpacked
		})
	}
}

// member is a packed fingerprint, with what the plan has in its place.
type member struct {
	snapshots         []*snapshot
	previous, desired fingerprint
}

func unpack(stored records, addresses []string, block columns, changeOf func(address string) model.Change) (_ records, hasSameIDs bool) {
	decoded, members := map[string][]*snapshot{}, map[place][]member{}
	places := map[string]place{}
	for _, address := range addresses {
		snapshots, change := stored[address].decode(), changeOf(address)
		decoded[address] = snapshots
		names := map[place]string{wholeObject: "id"}
		for _, attribute := range change.Previous.Entries() {
			if places[attribute.Key] == "" {
				places[attribute.Key] = attributePlace(attribute.Key)
			}
			names[places[attribute.Key]] = attribute.Key
		}
		for at := range block {
			if isPackedID := at == wholeObject && snapshots[0].id == packed; isPackedID || snapshots[0].leaves[at].stored == packed {
				previous, desired := change.Previous.Get(names[at]), change.Desired.Get(names[at])
				members[at] = append(members[at], member{snapshots, quickPrint(previous), quickPrint(desired)})
			}
		}
	}
	for at, column := range members {
		for i, recorded := range recordedPrints(column, block[at]) {
			column[i].fillIn(at, recorded)
		}
	}
	unpacked := records{}
	for address, snapshots := range decoded {
		unpacked[address] = encode(snapshots...)
	}
	ids := members[wholeObject]
	return unpacked, len(ids) == 0 || ids[0].snapshots[0].id != unsettled
}

// recordedPrints returns what a column was made from: the values in state or, where a refresh has saved
// outside changes, the desired ones or the one that most still have. If it was none of these, nothing is known of any member.
func recordedPrints(column []member, joint fingerprint) []fingerprint {
	previous, desired := make([]fingerprint, len(column)), make([]fingerprint, len(column))
	for i, m := range column {
		previous[i], desired[i] = m.previous, m.desired
	}
	usual := slices.Sorted(slices.Values(previous))[len(column)/2]
	for _, prints := range [][]fingerprint{previous, desired, slices.Repeat([]fingerprint{usual}, len(column))} {
		if jointPrint(prints) == joint {
			return prints
		}
	}
	return make([]fingerprint, len(column))
}

func (m member) fillIn(at place, recorded fingerprint) {
	for _, s := range m.snapshots {
		if at == wholeObject {
			s.id = recorded
		} else {
			s.leaves[at] = inStepWith(recorded)
		}
	}
}

// toggleColumns removes the packed entries of a block's instances, and adds one for each column that an instance
// has no entry for. Nearly all are in every column, so this shortens the records, and doing it again restores them.
func (r records) toggleColumns(all map[string]columns) {
	if len(all) == 0 {
		return
	}
	for block, addresses := range r.byBlock(func(record) bool { return true }) {
		own := all[block.String()]
		if own == nil {
			continue
		}
		toggled := map[record]record{}
		for _, address := range addresses {
			text := r[address]
			if toggled[text] == "" {
				toggled[text] = own.toggle(text)
			}
			r[address] = toggled[text]
		}
	}
}

func (c columns) toggle(text record) record {
	snapshots := text.decode()
	for _, s := range snapshots {
		for at := range c {
			switch e, listed := s.leaves[at]; {
			case at == wholeObject || s.missing:
			case !listed:
				s.leaves[at] = inStepWith(packed)
			case e.stored == packed:
				delete(s.leaves, at)
			}
		}
	}
	return encode(snapshots...)
}
