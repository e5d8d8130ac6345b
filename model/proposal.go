package model

import "strings"

// Proposal is file edits or commands that wait for the operator's word. The
// preview and the real run use the same one.
type Proposal struct {
	// Text is the script or the patch. It holds no secret.
	Text string
	// Notes are printable sentences on what the operator should know first.
	Notes []string
	Edits []FileEdit
}

// FileEdit replaces a file's content, provided that it is still Before. A nil Before is a new file.
type FileEdit struct {
	File          string
	Before, After []byte
}

// ExportStyle is a way to turn rules into plain Terraform.
type ExportStyle string

// The styles of export.
const (
	AsIgnoreChanges ExportStyle = "ignore-changes"
	AsGuard         ExportStyle = "guard"
	AsAdopt         ExportStyle = "adopt"
	AsMoved         ExportStyle = "moved"
)

// CheckedPlan is a saved plan that was found to do exactly what was accepted.
type CheckedPlan struct {
	// File is the saved plan.
	File    string
	Outcome Outcome
	// Notes are printable sentences on what the operator should know first.
	Notes []string
}

// Mismatch is the error of a new plan that does not do exactly what was accepted.
type Mismatch struct {
	// Surprises are where the new plan does more, less or something else. The Evidence of each says which.
	Surprises []Diff
}

// Error lists the surprises.
func (m *Mismatch) Error() string {
	text := "the new plan differs from what was accepted, so nothing was applied:"
	for i := range m.Surprises {
		text += "\n  " + strings.TrimSuffix(string(m.Surprises[i].ID), ":") + ": " + m.Surprises[i].Evidence
	}
	return text
}

// Progress is how far a long step has come.
type Progress struct {
	// Step is what is being done, such as "Planning".
	Step string
	// Resources is how many the step has dealt with so far.
	Resources int
	// Current is the printable name of the latest one.
	Current string
}
