package apply

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/tfsift/tfsift/internal/apply/target"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// Decisions is a root with a decision on each of its diffs.
type Decisions struct {
	Root    *rootmodule.Root
	Choices model.Choices
	// Of has the decision on each of the root's diffs, in their order.
	Of []model.Decision
	// Notes are sentences on the decisions that differ from what was chosen.
	Notes []string
}

// Decide combines the operator's choices with the rules. It refuses what no plan or command can be made from.
func Decide(root *rootmodule.Root, choices model.Choices) (Decisions, error) {
	if root.Plan.Errored {
		return Decisions{}, fmt.Errorf("%s plan failed, so the plan cannot be applied; fix the error and plan again", root.Engine.Kind)
	}
	review := model.Review{Diffs: root.Diffs}
	decisions := review.Decide(choices)
	if questions := review.Questions(decisions); len(questions) > 0 {
		return Decisions{}, unanswered("a rule cannot decide without you", questions)
	}
	var disputed []*model.Diff
	for i := range root.Diffs {
		if choices[root.Diffs[i].ID].Asks {
			disputed = append(disputed, &root.Diffs[i])
		}
	}
	if len(disputed) > 0 {
		return Decisions{}, unanswered("the selection goes by origin, and each of these could be an edit, an outside change or both", disputed)
	}
	d := Decisions{Root: root, Choices: maps.Clone(choices), Of: decisions}
	d.noteGuesses()
	d.createFromConfiguration()
	return d, nil
}

// noteGuesses says where a decision rests on an origin that is not proven.
func (d *Decisions) noteGuesses() {
	var left []string
	unconfirmed := 0
	for i := range d.Root.Diffs {
		switch diff := &d.Root.Diffs[i]; {
		case diff.KnockOn():
		case diff.Doubt == model.NeverAsked && d.Of[i] == model.Ignore && d.Choices[diff.ID].Bulk:
			left = append(left, target.Name(diff)+" is left as it is, because it is probably drift. "+diff.Evidence)
		case diff.Doubt == model.Unconfirmed && d.Of[i] != model.Ignore:
			unconfirmed++
		}
	}
	const maxNamed = 20
	d.Notes = append(d.Notes, phrase.AtMost(maxNamed, left)...)
	if unconfirmed > 0 {
		d.Notes = append(d.Notes, phrase.Count(unconfirmed, "edit")+phrase.ForCount(unconfirmed, " is", " are")+
			" unconfirmed, and may undo drift that an earlier apply saved into state. "+d.Root.ToConfirm())
	}
}

func unanswered(why string, questions []*model.Diff) error {
	var text strings.Builder
	text.WriteString(why + ", so nothing was applied:")
	for _, d := range questions {
		selector := shellescape.Quote(d.Selector().String())
		fmt.Fprintf(&text, "\n  %s: %s\n    to %s: --ignore %s\n    to %s: --accept %[4]s",
			target.Name(d), cmp.Or(d.Ruling.Why, d.Evidence), d.Effect(model.Ignore, effectWidth), selector, d.Effect(model.Accept, effectWidth))
	}
	text.WriteString("\nWith an --accept, all that is not accepted is ignored; add --accept 'address:*' to apply the rest too.")
	return errors.New(text.String())
}

const effectWidth = 40

// Selection sorts the plan's changes by the decisions.
func (d Decisions) Selection(schemas model.Schemas) *target.Selection {
	root, args := d.Root, d.Root.GivenArgs()
	return target.New(target.Input{
		Plan: root.Plan, Diffs: root.Diffs, Decisions: d.Of, Choices: d.Choices, Config: root.Config, Schemas: schemas,
		Destroying: args.On("destroy"), RefreshOnly: args.On("refresh-only"),
		Restricted: args.On(engine.ScopeFlags...) || root.Plan.Incomplete,
		Aligner:    root.Classifier.Aligner,
	})
}
