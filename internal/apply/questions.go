package apply

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/tfsift/tfsift/internal/apply/exact"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// Questions is all that the operator must confirm before a plan is approved: the decisions that rest on
// a guess, and the places where the new plan differs from them. As an error it says how to answer.
type Questions struct {
	// Token confirms them all in a later run.
	Token     string
	decisions Decisions
	surprises []model.Diff
}

// Error is the refusal of a run that cannot ask.
func (q *Questions) Error() string {
	text := "nothing was applied, because " + q.list()
	if len(q.surprises) > 0 {
		text += "\nReview again or change the selection. A plan made elsewhere may also need its mode, targets or -refresh=false after --."
	}
	if q.Token != "" {
		text += "\nTo " + q.goOn() + ", add --confirm " + q.Token
	}
	if advice := q.howToAvoid(); advice != "" {
		text += "\n" + advice
	}
	return text
}

// Prompt is the question for an operator at a terminal.
func (q *Questions) Prompt() string {
	return "Before anything is applied: " + q.list() + "\nDo you want to " + q.goOn() + "?"
}

// BeforeApproval is what an operator reads before an approval that answers the questions too.
func (q *Questions) BeforeApproval() string {
	return "Before anything is applied: " + q.list() + "\nIf you approve, tfsift will " + q.goOn() + "."
}

func (q *Questions) goOn() string {
	switch {
	case len(q.surprises) == 0:
		return "go on with the best " + phrase.ForCount(len(q.decisions.Questions), "guess", "guesses")
	case len(q.decisions.Questions) == 0:
		return "go on with exactly these differences"
	}
	return "go on with the best guesses and exactly these differences"
}

func (q *Questions) list() string {
	var text strings.Builder
	if count := len(q.decisions.Questions); count > 0 {
		text.WriteString("tfsift needs your answer about " + phrase.Count(count, "change") + ":")
	}
	for _, question := range q.decisions.Questions {
		answer := shellescape.Quote(question.Answer().String())
		fmt.Fprintf(&text, "\n  %s: %s Best guess: %s.\n    to %s: --ignore %s\n    to %s: --accept %[5]s",
			exact.Name(question.Diff), reasonToAsk(question.Diff), question.Effect(question.Guess, effectWidth),
			strings.TrimPrefix(question.Effect(model.Ignore, effectWidth), "do "), answer, question.Effect(model.Accept, effectWidth))
	}
	switch {
	case len(q.surprises) == 0:
	case text.Len() == 0:
		text.WriteString("the new plan differs from what was accepted:")
	default:
		text.WriteString("\nWith the best guesses, the new plan differs from what was accepted:")
	}
	for i := range q.surprises {
		text.WriteString("\n  " + strings.TrimSuffix(string(q.surprises[i].ID), ":") + ": " + q.surprises[i].Evidence)
	}
	return text.String()
}

func reasonToAsk(d *model.Diff) string {
	switch {
	case d.Origin == model.Conflict && d.Certain:
		return d.Evidence + " The two may concern different parts of the value, which can only be applied whole."
	case d.Ruling.Standing == model.Asks:
		return d.Evidence + " " + d.Ruling.Why
	case d.Unconfirmed():
		return d.Evidence + " It is either an edit, or an outside change that an earlier apply saved into state."
	}
	return d.Evidence
}

// howToAvoid says what would spare the next run its questions.
func (q *Questions) howToAvoid() string {
	root, questions := q.decisions.Root, q.decisions.Questions
	lacksEvidence := func(q model.Question) bool { return !q.Certain && !q.Behind() }
	switch {
	case slices.ContainsFunc(questions, func(q model.Question) bool { return q.Behind() }):
		return "If this checkout is only out of date, merge or rebase first."
	case !slices.ContainsFunc(questions, lacksEvidence):
		return ""
	case root.Plan.Baseline.Stored != "":
		return "Your answers are remembered. To avoid questions, make every apply with tfsift, and run `tfsift record` after Terraform has applied a saved plan."
	case root.Store().InState():
		return "State has no baseline yet. The apply that you answer for stores one, and that ends these questions."
	}
	return "To end these questions for good, run `tfsift init` and commit " + baseline.ResourceFileName + ": state then remembers what each apply asked for."
}

// GuessNotes says which decisions rest on a guess, for a run that changes nothing and so does not ask.
func (d Decisions) GuessNotes() (notes []string) {
	for _, q := range d.Questions {
		notes = append(notes, "This is a guess for "+exact.Name(q.Diff)+": "+q.Effect(q.Guess, effectWidth)+". "+reasonToAsk(q.Diff))
	}
	return notes
}
