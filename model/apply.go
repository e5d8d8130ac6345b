package model

import (
	"cmp"
	"time"
)

// Apply says where an apply came from. The baseline stores it under these names.
type Apply struct {
	// Commit is the full hash. It is empty outside a git repository, and for a saved plan whose files no commit has.
	// Branch is also empty where no branch ends at that commit.
	Commit     string    `json:"commit,omitempty"`
	CommitTime time.Time `json:"committed,omitzero"`
	Branch     string    `json:"branch,omitempty"`
	// Files stands for the configuration's directories in that apply, by which a squash, or a later commit of its changes, is known.
	Files string `json:"files,omitempty"`
	// Dirty is set where the configuration had uncommitted changes, and DirtyInPipeline where a pipeline made them.
	Dirty           bool      `json:"dirty,omitempty"`
	DirtyInPipeline bool      `json:"dirty_in_pipeline,omitempty"`
	By              string    `json:"by,omitempty"`
	Time            time.Time `json:"time"`
}

// String tells the apply in a printable clause: "by Ann on 2030-01-31 09:30 UTC, from commit 1a2b3c4 on main".
func (a *Apply) String() string {
	text := "by " + cmp.Or(a.By, "someone") + " on " + a.Time.UTC().Format("2006-01-02 15:04 MST")
	if a.Commit != "" {
		text += ", from " + (&Cause{Commit: a.Commit}).Title()
	}
	if a.Branch != "" {
		text += " on " + a.Branch
	}
	if a.Dirty {
		text += " with uncommitted changes"
	}
	return Printable(text)
}
