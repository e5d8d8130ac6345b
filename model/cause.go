package model

import "strconv"

// Cause is the change in git that stands behind a diff. Diffs with equal causes come from one changed line.
// Its texts are printable and hold no secret.
type Cause struct {
	// File is the changed file, from the repository's root, and Line the changed line as that commit left it.
	File string
	Line int
	// Name says what the line belongs to, such as var.size, local.tags or module.web. It may be empty.
	Name string
	// Commit is the full hash. It is empty for an uncommitted change, and then so are Author and Subject.
	Commit, Author, Subject string
	Side                    Side
}

// Side says where a change stands between a branch and its base. It is empty without a base.
type Side string

// The sides. They are the arguments of the edit: selector.
const (
	OnBranch Side = "branch" // only this branch has the change
	OnBase   Side = "base"   // the base has it too, and nobody applied it
	Behind   Side = "behind" // only the base has it, and state: this branch would undo it
)

const shortHashLen = 7

// Where returns file:line.
func (c *Cause) Where() string { return c.File + ":" + strconv.Itoa(c.Line) }

// Title names the change in a sentence: "commit 1a2b3c4" or "an uncommitted change".
func (c *Cause) Title() string {
	if c.Commit == "" {
		return "an uncommitted change"
	}
	return "commit " + c.Commit[:min(len(c.Commit), shortHashLen)]
}

// Behind reports whether applying the diff undoes work that was applied from a commit which this checkout lacks.
func (d *Diff) Behind() bool {
	isOnlyOnBase := d.Cause != nil && d.Cause.Side == Behind
	return d.Undoes != nil || isOnlyOnBase
}
