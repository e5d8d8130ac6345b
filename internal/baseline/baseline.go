// Package baseline is tfsift's record of each apply: what the configuration asked for, what state stored,
// from which commit, and how it ended. That tells an edit from an outside change that an apply has saved into state.
//
// Where all is in step, state has the asked values already, and one fingerprint of each attribute shows that
// state is as it was. Only the leaves where the two differ have entries of their own.
//
// A [Store] loads a [Baseline]. [Baseline.Of] answers for one object, and a [Recording] brings the baseline
// up to date.
//
// The stored format is version 3. file.go has the file's layout, state_text.go that of the text in state, and columns.go,
// forms.go and edits.go how it is kept small. Both stores hold the same records (encoding.go), whose parts are described at
// [snapshot], [entry], [place] and [fingerprint]. format1.go and format2.go convert older baselines as they are read.
// The digests of formulas are part of the format too, because another digest would read as an edit.
package baseline

import (
	"crypto/rand"
	"sync"

	"github.com/tfsift/tfsift/model"
)

// Baseline has the records of one state.
type Baseline struct {
	contents
	// Warnings are sentences on records that the plan would lose.
	Warnings []string

	// salt goes into the fingerprints of secrets that are made from now on.
	salt string
	// unpacked gives the records of each block that state has in columns.
	unpacked map[model.Block]func() records
	// asStored has the records as they were read, before any followed its object to another address.
	asStored records
	// followedFrom has the address that each such record had.
	followedFrom map[model.Address]model.Address
	// upToDate is set where every object in state has a record, so that one with none was never created.
	upToDate  bool
	isInState bool
	// lockedProviders stands for the providers' versions in this checkout.
	lockedProviders fingerprint
	// rules are those of the last recording.
	rules []model.Rule
	// changedValues remembers what [Baseline.changedIn] has found.
	changedValues sync.Map
}

// contents is what both stores keep of one state.
type contents struct {
	// Whole is set once a plan of the whole root module has been recorded.
	Whole bool     `json:"whole,omitempty"`
	Last  applyKey `json:"last_apply,omitempty"`
	// LastWhole is set where the last apply had targets or only refreshed, and is the last one that did neither.
	LastWhole applyKey `json:"last_whole_apply,omitempty"`
	// Providers stands for their versions when all of state was last recorded.
	Providers fingerprint `json:"providers,omitempty"`
	// Applies has the last apply, and those that a record names.
	Applies map[applyKey]model.Apply `json:"applies,omitempty"`
	// Variables has those that the last apply was given from outside git.
	Variables map[place]fingerprint `json:"variables,omitempty"`
	// Outputs has those that read an input.
	Outputs map[place]outputRecord `json:"outputs,omitempty"`
	// AppliedAnswers has those of the data sources that resources read.
	AppliedAnswers map[place]fingerprint `json:"data_sources,omitempty"`
	// OldAddresses has those that a rule still names, by the new one. Where the keys are the same, neither has one.
	OldAddresses map[string][]string `json:"old_addresses,omitempty"`
	Objects      records             `json:"objects,omitempty"`
}

// records has one record for each instance, by its address in state.
type records map[string]record

// snapshot describes one remote object at one moment. An object has several where it is open which
// one came true, as before and after an apply that may fail. The values in state then decide.
type snapshot struct {
	id fingerprint
	// leaves has an entry for each attribute, and for the places in it that are not in step.
	leaves map[place]entry
	// formulas has those of the expressions that read an input, and held the desired value of each changed input that was held back.
	formulas, held map[place]fingerprint
	// lostCopies has the place of each [Copy] whose resource an apply has destroyed.
	lostCopies map[place]fingerprint
	// hasFormulas is set where an expression without one read no input. That takes the configuration's files, and format 3.
	hasFormulas bool
	// by ends with the apply that last changed the object, or took it over. Before it come those whose work that one lacked, and kept.
	by []applyKey
	// complete is set where an attribute without an entry was blank or read-only. Only formats 1 and 2 have others.
	complete bool
	// missing is set where state has no such object. With no entry, an apply destroyed it.
	missing bool
	// madeUnseen is set where a plain apply made the object, and no recorded one has had it in its configuration.
	madeUnseen bool
	// planned is set for the result that a plan promised and that nobody has read back. With renewed, that is a new object.
	planned, renewed bool
}

// Len returns the number of instances that have a record.
func (b *Baseline) Len() int { return len(b.Objects) }

func newSalt() string {
	const length = 16 // 80 bits
	return rand.Text()[:length]
}

// snapshots returns all that is recorded at an address.
func (b *Baseline) snapshots(address string) []*snapshot {
	text := b.Objects[address]
	if text.isPacked() {
		parsed, _ := model.ParseAddress(address) // the zero address has no columns
		if unpack := b.unpacked[parsed.Block()]; unpack != nil {
			text = unpack()[address]
		}
	}
	return text.decode()
}

// describes reports whether the snapshot is of the object that state has. A plan does not know the id of one that it creates.
func (s *snapshot) describes(stored model.Value) bool {
	if s.missing || stored.Unset() {
		return s.missing == stored.Unset()
	}
	return s.id == unsettled || s.id.is(stored.Get("id"))
}

// addressInState returns where state has the object before the plan moves it.
func addressInState(change *model.Change) string {
	if change.MovedFrom.IsZero() {
		return change.Address.String()
	}
	return change.MovedFrom.String()
}
