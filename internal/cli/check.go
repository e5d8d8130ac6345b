package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/model"
)

func (a *app) checkCommand() *cobra.Command {
	var flags reportFlags
	var failOn originsFlag
	cmd := &cobra.Command{
		Use:   "check [PLAN...] [-- ENGINE-ARGS...]",
		Short: "Exit with 2 if a plan has a real change",
		Long: `Print the report, and exit with
  0  if all diffs are formatting only (certain normalization), or drift that a rule covers,
  2  if anything else is, or a rule needs an answer,
  1  on any error, and for a plan that failed.`,
		Example: `  tfsift check
  tfsift check --fail-on drift,conflict plans/`,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts := a.options(cmd, args)
			return a.withReview(cmd.Context(), opts, func(session *review.Session, loaded *model.Review) error {
				if err := a.printReport(session, loaded, opts, flags); err != nil {
					return err
				}
				return a.judge(loaded, failOn, flags.filter())
			})
		},
	}
	flags.addTo(cmd)
	cmd.Flags().Var(&failOn, "fail-on", "fail only on these `ORIGINS`, such as drift,conflict")
	completeWith(cmd, "fail-on", "drift,conflict", "conflict", "config", "drift", "normalization")
	return cmd
}

// judge gives its verdict on standard error, so that standard output is the report alone.
func (a *app) judge(loaded *model.Review, failOn []model.Origin, filter model.Selector) error {
	if loaded.Errored {
		return errors.New("the plan failed; fix the error that it reported, and run the check again")
	}
	findings := slices.DeleteFunc(review.Findings(loaded, failOn), func(d *model.Diff) bool { return !filter.Matches(d) })
	if len(findings) == 0 {
		fmt.Fprintln(a.Stderr, "Check passed.")
		return nil
	}
	fmt.Fprintf(a.Stderr, "Check failed on %s.\n", phrase.Count(len(findings), "diff"))
	return errFindings
}
