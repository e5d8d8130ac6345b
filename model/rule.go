package model

import "time"

// Rule keeps the outside changes and normalization that its selector covers.
type Rule struct {
	Name     string
	Selector Selector
	Reason   string
	// Expires is the last day on which the rule applies. The zero time is never.
	Expires time.Time
	// Always makes the rule keep the live value against edits too.
	Always bool
	Source Location
}

// SavedRule is a rule that has just been added, with its name.
type SavedRule struct {
	Rule
	// BaselineFiles has those that were written along with it.
	BaselineFiles []string
}

// Standing says how a rule bears on a diff that it covers.
type Standing uint8

// The standings.
const (
	Unruled Standing = iota
	Holds            // the diff is ignored
	Lapsed           // the configuration changed, so the edit applies
	Asks             // the operator must decide
	Expired          // the rule is past its last day
)

// String returns the name that reports use.
func (s Standing) String() string {
	return [...]string{Unruled: "unruled", Holds: "holds", Lapsed: "lapsed", Asks: "asks", Expired: "expired"}[s]
}

// Ruling is the outcome of the rules for one diff. The zero Ruling means that no rule covers it.
type Ruling struct {
	Standing Standing
	Rule     *Rule
	// Why is one sentence that explains the standing.
	Why string
}

// MayKeep reports whether the rule keeps the live value, or would with the operator's answer.
func (r Ruling) MayKeep() bool { return r.Standing == Holds || r.Standing == Asks }

// keeps reports whether the rule would keep a diff that is proven to have the given origin.
func (r Ruling) keeps(origin Origin) bool {
	if r.Standing == Asks {
		return !origin.IsEdit()
	}
	return r.Standing == Holds
}

// Equivalence is a user's statement that a comparer is proven for the types and paths that a selector covers.
type Equivalence struct {
	Selector Selector
	Comparer string
	Source   Location
}
