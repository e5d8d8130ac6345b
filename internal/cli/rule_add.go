package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/persist"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

func (a *app) ruleAddCommand() *cobra.Command {
	var rule model.Rule
	var notEdited bool
	cmd := &cobra.Command{
		Use:   "add SELECTOR [PLAN] --reason TEXT " + terraformFlags,
		Short: "Save a rule in .tfsift.hcl",
		Long: `If a rule with this selector is there already, it takes the new reason and options.
For SELECTOR: tfsift help selectors

Drift that an apply has written into state looks like an edit. The rule keeps such
a change only once you have confirmed that it is drift, here or with --not-edited.`,
		Example: `  tfsift rule add 'address:module.web.* path:source_image_id' --reason 'The pipeline rolls it'
  tfsift rule add 'path:tags outside:added' plan.json --reason 'Tagging policy' --expires 2030-01-31
  tfsift rule add 'type:docker_container path:image' --reason 'Read back as a digest' --not-edited`,
		Args: argsBeforeDash(cobra.RangeArgs(1, 2)),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if rule.Selector, err = parseSelector(args[0]); err != nil {
				return err
			}
			if strings.TrimSpace(rule.Reason) == "" {
				return errors.New("a rule needs a --reason, which tells the next reader why the change is kept")
			}
			opts := a.options(cmd, args)
			opts.Plans, opts.KeepUnchanged = opts.Plans[1:], true
			return a.withReview(cmd.Context(), opts, func(session *review.Session, _ *model.Review) error {
				return a.addRule(cmd.Context(), session, rule, notEdited)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&rule.Reason, "reason", "", "`TEXT` that says why the change is kept (required)")
	flags.StringVar(&rule.Name, "name", "", "the rule's `NAME` (default: made from the selector)")
	addParsedFlag(cmd, &rule.Expires, rules.ParseDate, "expires", "the last `DATE` on which the rule applies, as YYYY-MM-DD")
	flags.BoolVar(&rule.Always, "always", false, "keep the live value against edits of the configuration too, as ignore_changes does")
	flags.BoolVar(&notEdited, "not-edited", false, "confirm that the covered changes were made outside Terraform")
	return cmd
}

func (a *app) addRule(ctx context.Context, session *review.Session, rule model.Rule, notEdited bool) error {
	loaded, saved, err := session.AddRule(ctx, rule, notEdited)
	if err != nil {
		return err
	}
	fmt.Fprint(a.Stdout, "Saved rule ")
	a.printRule(&saved.Rule)
	for _, file := range saved.BaselineFiles {
		a.say("It also wrote %s. Commit that with the rule.", file)
	}
	for _, offer := range rules.OfferCompanions(loaded.Diffs, func(i int) bool { return loaded.Diffs[i].Ruling.Standing == model.Holds }) {
		a.say("Warning: %s", offer)
	}
	covered := persist.Covered(loaded, saved.Rule)
	if len(covered) == 0 {
		fmt.Fprintln(a.Stdout, "\nIt covers no change today. What is in sync is recorded, so it will keep later outside changes.")
	}
	a.printCovered("It keeps", covered[model.Holds], model.Ignore)
	a.printCovered("The configuration changed, so it lets through", covered[model.Lapsed], model.Accept)
	a.printCovered("It cannot tell an edit of yours from an outside change in", covered[model.Asks], model.Accept)
	if !slices.ContainsFunc(covered[model.Asks], func(d *model.Diff) bool { return !d.Desired.HoldsUnknown() }) || notEdited {
		return nil
	}
	if a.canAsk() && a.agrees(ctx, "Confirm that none of these is an edit of yours, and keep the live values?") {
		return a.addRule(ctx, session, rule, true)
	}
	fmt.Fprintln(a.Stdout, "If none is an edit, run this again with --not-edited. Until then `check` fails on them, and `apply` asks.")
	return nil
}

func (a *app) printCovered(heading string, diffs []*model.Diff, decision model.Decision) {
	const maxListed, valueWidth = 20, 40
	if len(diffs) > 0 {
		fmt.Fprintf(a.Stdout, "\n%s %s:\n", heading, phrase.Count(len(diffs), "change"))
	}
	for _, d := range diffs[:min(len(diffs), maxListed)] {
		a.say("  %s  (%s)", d.ID, d.Effect(decision, valueWidth))
	}
	if len(diffs) > maxListed {
		fmt.Fprintf(a.Stdout, "  and %d more\n", len(diffs)-maxListed)
	}
}
