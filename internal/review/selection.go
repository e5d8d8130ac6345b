package review

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tfsift/tfsift/internal/apply/target"
	"github.com/tfsift/tfsift/model"
)

// decided is the one root, with a decision on each of its diffs.
type decided struct {
	*root
	review    *model.Review
	choices   model.Choices
	decisions []model.Decision
	// engineArgs is what the operator wrote after --.
	engineArgs []string
}

// decide refuses what no plan or command can be made from.
func (s *Session) decide(work string, choices model.Choices) (*decided, error) {
	r, err := s.single(work)
	if err != nil {
		return nil, err
	}
	if r.plan.Errored {
		return nil, errors.New("the plan errored, so it cannot be applied; mend the engine's error and plan again")
	}
	d := &decided{root: r, review: s.review, choices: choices, decisions: s.review.Decide(choices), engineArgs: s.opts.EngineArgs}
	if questions := s.review.Questions(d.decisions); len(questions) > 0 {
		return nil, unanswered(questions)
	}
	return d, nil
}

func unanswered(questions []*model.Diff) error {
	var text strings.Builder
	text.WriteString("a rule cannot decide without you, so nothing was applied:")
	for _, d := range questions {
		selector := POSIX.quote(d.Selector().String())
		fmt.Fprintf(&text, "\n  %s: %s\n    to %s: --ignore %s\n    to %s: --accept %[4]s",
			target.Name(d), d.Ruling.Why, d.Effect(model.Ignore, effectWidth), selector, d.Effect(model.Accept, effectWidth))
	}
	text.WriteString("\nWith an --accept, all that is not accepted is ignored; add --accept 'address:*' to apply the rest too.")
	return errors.New(text.String())
}

const effectWidth = 40

func (d *decided) selection(schemas model.Schemas) *target.Selection {
	args := d.givenArgs(d.engineArgs)
	return target.New(target.Input{
		Plan: d.plan, Diffs: d.review.Diffs, Decisions: d.decisions, Config: d.config, Schemas: schemas,
		Destroying: args.on("destroy"), Restricted: args.on(scopeFlags...) || d.plan.Incomplete,
		Aligner: d.classifier.Aligner,
	})
}

func addressArgs(flag string, addresses []model.Address) engineArgs {
	args := make(engineArgs, len(addresses))
	for i, address := range addresses {
		args[i] = valueArg(flag, address.String())
	}
	return args
}
