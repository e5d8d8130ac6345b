// Package baseline remembers what the configuration asked for and what state stored. That tells an
// edit from an outside change after an apply has saved the change into state.
//
// A [Store] loads a [Baseline] from state and from the file. [Baseline.Recall] answers for one diff, and a
// [Recording] brings it up to date. docs/baseline.md describes the stored formats.
package baseline

import (
	"crypto/rand"
	"sync"

	"github.com/tfsift/tfsift/model"
)

// Baseline has the records of one state.
type Baseline struct {
	// Warnings are sentences on records that exist and do not count, or that the plan would lose.
	Warnings []string

	records records
	// salt goes into the fingerprints of secrets that are made from now on.
	salt string
	// took identifies the latest records from the file that have gone into state.
	took fingerprint

	decoded sync.Map // from a record to its snapshots
	surveys sync.Map // from a surveyKey to the function that gives its survey
}

// records has one record for each instance, by its address in state.
type records map[string]record

// snapshot describes one remote object at one moment. An object has several where it is open which
// one came true, as before and after an apply that may fail. The values in state then decide.
type snapshot struct {
	id fingerprint
	// leaves has the entries by place. An attribute is recorded with all that is in it.
	leaves map[place]entry
	// complete is set where every attribute is recorded. One without an entry was blank and in sync.
	complete bool
	// expected is set for the result that a plan promised and that nobody has read back.
	expected bool
	// fallback is set for a snapshot that counts only where the others have no record.
	fallback bool
}

// entry is the record of one leaf or branch.
type entry struct {
	asked, stored fingerprint
	// rewritten is what the provider made of the asked value when it was applied.
	rewritten fingerprint
	// branch is set where the places below have entries too, so that one without an entry was absent.
	branch bool
}

// Len returns the number of instances that have a record.
func (b *Baseline) Len() int { return len(b.records) }

func newSalt() string {
	const length = 16 // 80 bits
	return rand.Text()[:length]
}

// snapshots returns all that is recorded at an address. The caller must not change them.
func (b *Baseline) snapshots(address string) []*snapshot {
	text, found := b.records[address]
	if !found {
		return nil
	}
	decoded, done := b.decoded.Load(text)
	if !done {
		decoded, _ = b.decoded.LoadOrStore(text, text.decode())
	}
	return decoded.([]*snapshot)
}

// find returns the snapshots of the change's remote object.
func (b *Baseline) find(change *model.Change) (found []*snapshot) {
	if change.Deposed != "" {
		return nil
	}
	for _, s := range b.snapshots(addressInState(change)) {
		if s.describes(change) {
			found = append(found, s)
		}
	}
	return found
}

// describes reports whether the snapshot is of the object that state has. A plan does not know the id of one that it creates.
func (s *snapshot) describes(change *model.Change) bool {
	if s.id == unsettled {
		return s.expected && !change.Previous.Unset()
	}
	return s.id.is(change.Previous.Get("id"))
}
