package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// UnconfirmedNote says that edits lack proof, which unless all do, and what would prove them.
// It is empty if none does, or if history may yet.
func (x *Index) UnconfirmedNote(s Summary) string {
	count := len(s.Unconfirmed)
	if count == 0 || x.AwaitsHistory {
		return ""
	}
	which := ""
	if count < len(s.Own) {
		which = " (" + phrase.List(1, s.Unconfirmed, func(diff int) string { return Name(&x.Diffs[diff]) }) + ")"
	}
	are := phrase.ForCount(count, " is unconfirmed"+which+": it may be", " are unconfirmed"+which+": they may be")
	return strings.TrimSpace(phrase.Count(count, "edit") + are + " drift that an earlier apply saved into state. " + x.ToConfirm)
}

// BehindNote warns of the changes that a checkout would undo because it is behind, and says whose they are. It is empty if there are none.
func (x *Index) BehindNote(s Summary) string {
	if s.Behind == 0 {
		return ""
	}
	changes := phrase.Count(s.Behind, "change")
	var applies []string
	for i := range x.Diffs {
		if undone := x.Diffs[i].Undoes; undone != nil && !slices.Contains(applies, undone.String()) {
			applies = append(applies, undone.String())
		}
	}
	if len(applies) == 0 {
		return "This branch is behind " + x.baseName() + ": an apply would undo " + changes + " made there. Merge or rebase first."
	}
	const maxApplies = 2
	return "This checkout is behind: it would undo " + changes + " applied " + phrase.Names(maxApplies, applies) + ". Merge or rebase first."
}

// LastApplyNote says where the last apply came from. It is empty where the baseline does not know.
func (x *Index) LastApplyNote() string {
	if x.LastApply == nil {
		return ""
	}
	return "Last applied " + x.LastApply.String() + "."
}

func (x *Index) baseName() string { return cmp.Or(model.Printable(x.Base), "its base") }

// ByCause splits diffs by the changed line behind them. This branch's lines come first, and the diffs that have none last.
func (x *Index) ByCause(diffs []int) [][]int {
	causeOf := func(diff int) model.Cause { return *cmp.Or(x.Diffs[diff].Cause, &model.Cause{}) }
	rank := func(diffs []int) int {
		switch cause := x.Diffs[diffs[0]].Cause; {
		case cause == nil:
			return 2
		case cause.Side == model.OnBase:
			return 1
		}
		return 0
	}
	groups := GroupBy(diffs, causeOf)
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(rank(a), rank(b)) })
	return groups
}

// CauseName names a changed line: "var.size in prod.tfvars:1".
func CauseName(c *model.Cause) string {
	if c.Name == "" {
		return c.Where()
	}
	return c.Name + " in " + c.Where()
}

// CauseStory says who changed the line, and where that stands: `commit 1a2b3c4 by Ann, "Resize", on this branch`.
func (x *Index) CauseStory(c *model.Cause) string {
	story := c.Title()
	if c.Commit != "" {
		story += " by " + c.Author + ", " + model.StringValue(c.Subject).String()
	}
	switch c.Side {
	case model.OnBranch:
		return story + ", on this branch"
	case model.OnBase:
		return story + ", on " + x.baseName() + " but never applied"
	case model.Behind:
		return story + ", on " + x.baseName() + " but not on this branch"
	}
	return story
}
