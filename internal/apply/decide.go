package apply

import (
	"fmt"
	"maps"

	"github.com/tfsift/tfsift/internal/apply/exact"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// Decisions is a root with a decision on each of its diffs.
type Decisions struct {
	Root    *rootmodule.Root
	Choices model.Choices
	// Of has the decision on each of the root's diffs, in their order.
	Of []model.Decision
	// Questions are the diffs whose decision is a best guess. No plan is approved until the operator has confirmed them.
	Questions []model.Question
	// Notes are sentences on the decisions that differ from what was chosen.
	Notes []string

	hasSelection bool
}

// Select is [Decide] for choices that are given as selectors.
func Select(root *rootmodule.Root, review *model.Review, selection model.Selection) (Decisions, error) {
	choices, err := review.Choose(selection)
	if err != nil {
		return Decisions{}, err
	}
	d, err := Decide(root, choices)
	d.hasSelection = !selection.IsZero()
	return d, err
}

// Decide combines the operator's choices with the rules, and takes the best guess where those leave a question open.
func Decide(root *rootmodule.Root, choices model.Choices) (Decisions, error) {
	if root.Plan.Errored {
		return Decisions{}, fmt.Errorf("%s plan failed, so the plan cannot be applied; fix the error and plan again", root.Engine.Kind)
	}
	review := model.Review{Diffs: root.Diffs}
	d := Decisions{Root: root, Choices: model.Choices{}}
	maps.Copy(d.Choices, choices)
	// A guess about a cause may bring up a question about its knock-on.
	for open := review.Questions(d.Choices); len(open) > 0; open = review.Questions(d.Choices) {
		for _, q := range open {
			d.Choices[q.ID] = d.Choices[q.ID].Answered(q.Guess)
		}
		d.Questions = append(d.Questions, open...)
	}
	d.Of = review.Decide(d.Choices)
	d.createFromConfiguration()
	return d, nil
}

const effectWidth = 40

// Selection sorts the plan's changes by the decisions.
func (d Decisions) Selection(schemas model.Schemas) *exact.Selection {
	root, args := d.Root, d.Root.GivenArgs()
	return exact.New(exact.Input{
		Plan: root.Plan, Diffs: root.Diffs, Decisions: d.Of, Choices: d.Choices, Config: root.Config, Schemas: schemas,
		Destroying: args.On("destroy"), RefreshOnly: args.On("refresh-only"),
		Restricted: args.On(engine.ScopeFlags...) || root.Plan.Incomplete,
		Aligner:    root.Classifier.Aligner, OldAnswers: root.OldAnswers,
	})
}
