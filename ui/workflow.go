// Package ui is tfsift's review screen: the loop, and a page_*.go for each page. The decisions are in package
// board and the drawing is in render. It asks a [Workflow] for all work on plans, files and engines.
package ui

import (
	"context"
	"io"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// Workflow is the work behind the screen.
//
// The screen calls it in the background and never makes two calls at once, with
// one exception: Refine runs beside every call but Load, before which it is
// cancelled and waited for. A returned review must not be changed afterwards.
type Workflow interface {
	// Load returns the first review. Called again, it plans anew or reads the file again.
	Load(ctx context.Context, progress func(model.Progress)) (*model.Review, error)
	// Refine fetches the providers' schemas, and reports whether it found any that Load did not have.
	Refine(ctx context.Context) bool
	// Reclassify returns the review of the loaded plan with what Refine found.
	Reclassify() (*model.Review, error)
	// Aligners returns what lines up the whole resources of the latest review.
	Aligners() view.Aligners

	// Remembered returns the stored choices whose diffs are unchanged in the latest review.
	Remembered() model.Choices
	// Remember stores the choices for the latest review.
	Remember(choices model.Choices) error

	// AddRule saves a rule, and returns the review under it and the rule with
	// its name. With notEdited, the operator has confirmed that the diffs that
	// it covers are not edits.
	AddRule(ctx context.Context, rule model.Rule, notEdited bool) (*model.Review, model.SavedRule, error)
	// UndoRule takes back the AddRule that returned a rule.
	UndoRule(ctx context.Context, rule model.Rule) (*model.Review, error)
	// Rules returns the rules of the latest review.
	Rules() []model.Rule
	// EditRule gives one of them the selector, reason and last day of next, and returns the review under it.
	EditRule(ctx context.Context, rule, next model.Rule) (*model.Review, error)
	// DeleteRule removes one of them, and returns the review without it.
	DeleteRule(ctx context.Context, rule model.Rule) (*model.Review, error)

	// Commands proposes a script that applies the choices.
	Commands(choices model.Choices) (model.Proposal, error)
	// Export proposes the edits that turn the selected diffs, or without selectors the rules, into plain Terraform.
	Export(style model.ExportStyle, selectors ...model.Selector) (model.Proposal, error)
	// Moves proposes the moved blocks for the plan's renames, and has the engine check them.
	Moves(ctx context.Context, progress func(model.Progress)) (model.Proposal, error)
	// Write makes a proposal's edits.
	Write(proposal model.Proposal) error

	// Prepare makes a plan that does exactly what was chosen, or returns a
	// [*model.Mismatch]. Confirmed lists the surprises of earlier mismatches
	// that the operator has accepted.
	Prepare(ctx context.Context, choices model.Choices, confirmed []model.Diff, progress func(model.Progress)) (*model.CheckedPlan, error)
	// Apply applies a prepared plan. The screen is closed by then, and handles no signal.
	Apply(ctx context.Context, plan *model.CheckedPlan, stdout, stderr io.Writer) error
}

// Options says where the screen runs.
type Options struct {
	// Input is the keyboard. If it is nil, that is standard input, or the
	// controlling terminal where standard input is redirected.
	Input io.Reader
	// Output is the terminal. If it is nil, that is standard output.
	Output io.Writer
	// Title names what is reviewed, such as the root module's directory.
	Title string
	// Demo is set where the workflow has no engine, so that the screen claims no check.
	Demo bool
}
