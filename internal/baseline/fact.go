package baseline

// Fact is what the baseline knows about a diff's leaf.
type Fact uint8

// What the baseline can say. Except for the first three, state has not changed since the baseline was written.
const (
	Unrecorded    Fact = iota
	Stale              // state changed where tfsift did not see it
	StaleUnedited      // so it did, and the configuration still asks for the recorded value
	Unedited           // the configuration still asks for the same value
	Rewritten          // as Unedited, and the provider stored another value when that one was applied
	Edited             // the configuration asks for another value
	EditedAgain        // as Edited, over an outside change that was saved into state
	MaybeFailed        // state has the latest edit and the object does not: the apply failed, or someone undid it
)

// Knows reports whether state is as the baseline recorded it.
func (m Fact) Knows() bool { return m >= Unedited }

// IsUnedited reports whether the baseline proves that the configuration asks for what it did.
func (m Fact) IsUnedited() bool { return m == Unedited || m == Rewritten }

// IsEdited reports whether the baseline proves that the configuration asks for another value than it did.
func (m Fact) IsEdited() bool { return m == Edited || m == EditedAgain }
