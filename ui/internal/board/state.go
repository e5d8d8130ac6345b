package board

import (
	"slices"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// State is a review with the operator's choices, filtered, folded and with a cursor. No method of it changes it.
type State struct {
	*Index
	choices   []model.Choice
	decisions []model.Decision
	summary   view.Summary
	total     Tally

	filter model.Selector
	// hidden says which diffs the filter leaves out.
	hidden []bool
	// sums[n] is the tally of all nodes before n.
	sums     []Tally
	unfolded []bool
	selected map[int]bool

	// rows has the visible nodes, in order. The cursor is a position in it.
	rows   []int
	cursor int
}

// Tally counts diffs. Undecided, Accepted and Ignored count only those to decide on.
type Tally struct{ Diffs, Undecided, Accepted, Ignored int32 }

// Decidable counts the diffs to decide on.
func (t Tally) Decidable() int { return int(t.Undecided + t.Accepted + t.Ignored) }

func (t *Tally) add(traits view.Trait, decision model.Decision) {
	t.Diffs++
	switch {
	case !traits.Has(view.Decidable):
	case decision == model.Accept:
		t.Accepted++
	case decision == model.Ignore:
		t.Ignored++
	default:
		t.Undecided++
	}
}

// Summary says what an apply would do with the decisions so far.
func (s *State) Summary() view.Summary { return s.summary }

// Total counts all the diffs, whatever the filter.
func (s *State) Total() Tally { return s.total }

// Shown counts the diffs that pass the filter.
func (s *State) Shown() Tally { return s.sums[len(s.nodes)] }

// TallyOf counts the diffs at and below a node that pass the filter.
func (s *State) TallyOf(n int) Tally { return s.between(n, s.nodes[n].end) }

func (s *State) between(first, end int) Tally {
	a, b := s.sums[first], s.sums[end]
	return Tally{b.Diffs - a.Diffs, b.Undecided - a.Undecided, b.Accepted - a.Accepted, b.Ignored - a.Ignored}
}

// Decision returns what happens to a diff as things stand.
func (s *State) Decision(diff int) model.Decision { return s.decisions[diff] }

// Asks reports whether a diff has a question that is still open.
func (s *State) Asks(diff int) bool { return s.Diffs[diff].Asks(s.choices[diff], s.decisions[diff]) }

// Filter returns the filter. It is zero where all is shown.
func (s *State) Filter() model.Selector { return s.filter }

// Rows returns how many rows are visible, and the cursor's position among them.
func (s *State) Rows() (count, cursor int) { return len(s.rows), s.cursor }

// NodeAt returns the node of a visible row.
func (s *State) NodeAt(row int) int { return s.rows[row] }

// Current returns the node under the cursor, or None if no row is shown.
func (s *State) Current() int {
	if len(s.rows) == 0 {
		return None
	}
	return s.rows[s.cursor]
}

// HeadingsAfter returns the headings below a node that the filter shows.
func (s *State) HeadingsAfter(n int) []int {
	return slices.DeleteFunc(slices.Clone(s.headings), func(heading int) bool { return heading <= n || s.TallyOf(heading).Diffs == 0 })
}

// IsFolded reports whether a node has rows below it that are not shown.
func (s *State) IsFolded(n int) bool {
	return !s.unfolded[n] && s.between(n+1, s.nodes[n].end).Diffs > 0
}

// IsSelected reports whether a node is selected for the next decision.
func (s *State) IsSelected(n int) bool { return s.selected[n] }

// Selected counts the selected rows.
func (s *State) Selected() int { return len(s.selected) }

// Targets returns the diffs that a key acts on: those of the selected rows, or else of the cursor's row.
func (s *State) Targets() (diffs []int) {
	if n := s.Current(); len(s.selected) == 0 && n != None {
		return s.appendDiffs(nil, n, s.nodes[n].end)
	}
	for n := 0; n < len(s.nodes); n++ {
		if s.selected[n] {
			diffs, n = s.appendDiffs(diffs, n, s.nodes[n].end), s.nodes[n].end-1
		}
	}
	return diffs
}

// OwnTargets is [State.Targets] without the knock-ons, which need no rule or export of their own.
func (s *State) OwnTargets() []int {
	return slices.DeleteFunc(s.Targets(), func(diff int) bool { return s.Diffs[diff].KnockOn() && !s.Traits[diff].Has(view.Decidable) })
}

func (s *State) appendDiffs(diffs []int, first, end int) []int {
	diffs = slices.Grow(diffs, int(s.between(first, end).Diffs))
	for _, node := range s.nodes[first:end] {
		if node.Kind == DiffRow && !s.hidden[node.Diff] {
			diffs = append(diffs, node.Diff)
		}
	}
	return diffs
}

// Extent says which diffs an apply or a command takes.
type Extent uint8

// The extents.
const (
	// NotIgnored takes the undecided diffs too, as Terraform would.
	NotIgnored Extent = iota
	OnlyAccepted
)

func (s *State) choicesFor(extent Extent) []model.Choice {
	choices := slices.Clone(s.choices)
	for diff := 0; diff < len(choices) && extent == OnlyAccepted; diff++ {
		if s.Traits[diff].Has(view.Decidable) && s.decisions[diff] == model.Undecided {
			choices[diff] = model.Choice{Decision: model.Ignore, Bulk: true}
		}
	}
	return choices
}

// Decisions returns the decision on each diff.
func (s *State) Decisions(extent Extent) []model.Decision { return s.decide(s.choicesFor(extent)) }

// SummaryOf sums up some decisions.
func (s *State) SummaryOf(decisions []model.Decision) view.Summary {
	return s.Summarize(func(diff int) bool { return decisions[diff] != model.Ignore })
}

// Choices returns a function that gives the present choices by ID. It may be called later, from any goroutine.
func (s *State) Choices(extent Extent) func() model.Choices {
	diffs, choices := s.Diffs, s.choicesFor(extent)
	return func() model.Choices {
		byID := model.Choices{}
		for i, choice := range choices {
			if choice.Decision != model.Undecided {
				byID[diffs[i].ID] = choice
			}
		}
		return byID
	}
}
