package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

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

// GuessSentence says that a diff's origin is not proven, and what else it may be. It ends in a space, and is empty for a proven origin.
func GuessSentence(d *model.Diff) string {
	if d.Certain {
		return ""
	}
	sentence := "The best guess is " + d.Origin.Noun()
	if others := d.Or.List(); len(others) > 0 {
		names := make([]string, len(others))
		for i, origin := range others {
			names[i] = origin.Noun()
		}
		sentence += ", but it may be " + strings.Join(names, " or ")
	}
	return sentence + ". "
}

// StandingWords says what a rule does about a diff that it covers, to follow the rule's name.
func StandingWords(s model.Standing) string {
	return [...]string{
		model.Holds:   "keeps the live value",
		model.Lapsed:  "lets the edit through",
		model.Asks:    "needs your answer",
		model.Expired: "has expired",
	}[s]
}

// Age says for how long nobody has dealt with an outside change: "open 12 days". It is empty on the first day.
func Age(d *model.Diff, now time.Time) string {
	const day = 24 * time.Hour
	days := int(now.Sub(d.Since) / day)
	if d.Since.IsZero() || days < 1 {
		return ""
	}
	return "open " + phrase.Count(days, "day")
}
