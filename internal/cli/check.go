package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

func (a *app) checkCommand() *cobra.Command {
	var flags reportFlags
	var failOn []model.Origin
	var requireFull bool
	cmd := &cobra.Command{
		Use:   "check [PLAN...] " + terraformFlags,
		Short: "Exit with 2 if the plan has a real change",
		Long: `It prints the report, and exits with
  0  if each change is proven to be formatting only, or is kept by a rule,
  2  if there is any other change, or a rule needs an answer,
  1  on any error, and for a plan that failed.
It names each root module that has no plan, or one without a full refresh.`,
		Example: `  tfsift check                                   in place of plan -detailed-exitcode
  tfsift check --fail-on drift,conflict plans/   a nightly drift alarm`,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts := a.options(cmd, args)
			return a.withReview(cmd.Context(), opts, func(session *review.Session, loaded *model.Review) error {
				if err := a.printReport(session, loaded, opts, flags); err != nil {
					return err
				}
				for _, root := range session.Roots() {
					if err := root.CheckPreventDestroy((&model.Review{Diffs: root.Diffs}).Decide(nil)); err != nil {
						return err
					}
					if unread := root.Plan.Unread; len(unread) > 0 {
						return fmt.Errorf("the plan has work that this version of tfsift cannot check (%s); upgrade tfsift", strings.Join(unread, ", "))
					}
				}
				gaps := gapsOf(session)
				if requireFull && gaps != "" {
					return errors.New("the check is incomplete: " + gaps + "; plan every root in full, and run it again")
				}
				return a.printVerdict(loaded, failOn, flags.filter(), passMessage(session, gaps, requireFull || slices.Contains(failOn, model.Drift)))
			})
		},
	}
	flags.addTo(cmd)
	cmd.Flags().Func("fail-on", "fail only on these `ORIGINS`, such as drift,conflict", func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			origin, err := model.ParseOrigin(strings.TrimSpace(name))
			if err != nil {
				return err
			}
			failOn = append(failOn, origin)
		}
		return nil
	})
	cmd.Flags().BoolVar(&requireFull, "require-full-plans", false, "exit with 1 if a root module has no plan, or one without a full refresh")
	completeWith(cmd, "fail-on", append(model.OriginNames(), "drift,conflict")...)
	return cmd
}

// gapsOf says what the plans leave unchecked, or nothing.
func gapsOf(session *review.Session) string {
	const maxNames = 10
	var gaps, partial []string
	if unplanned := session.Unplanned(); len(unplanned) > 0 {
		gaps = append(gaps, "there is no plan of "+phrase.Names(maxNames, unplanned))
	}
	for _, root := range session.Roots() {
		if root.MayMissDrift() {
			partial = append(partial, cmp.Or(root.Name, rootmodule.DescribeDir(root.Dir)))
		}
	}
	if len(partial) > 0 {
		gaps = append(gaps, "without a full refresh, the plan of "+phrase.Names(maxNames, partial)+" does not prove the absence of drift")
	}
	return strings.Join(gaps, ", and ")
}

// passMessage says that the check passed, and what that does not prove.
func passMessage(session *review.Session, gaps string, looksForDrift bool) string {
	switch {
	case gaps != "":
		return "Check passed on what was planned, but " + gaps + "."
	case looksForDrift && slices.ContainsFunc(session.Roots(), (*rootmodule.Root).RefreshUnproven):
		return "Check passed. A plan file does not say whether it was made with -refresh=false, which hides drift."
	}
	return "Check passed."
}

// printVerdict prints whether the check passed on standard error, so that standard output is the report alone.
func (a *app) printVerdict(loaded *model.Review, failOn []model.Origin, filter model.Selector, pass string) error {
	if loaded.Errored {
		return errors.New("the plan failed; fix the error that it reported, and run the check again")
	}
	findings := slices.DeleteFunc(review.Findings(loaded, failOn), func(d *model.Diff) bool { return !filter.Matches(d) })
	if len(findings) == 0 {
		fmt.Fprintln(a.Stderr, printableLines(pass))
		return nil
	}
	// As in the report, a knock-on is not counted beside its cause.
	isFinding := map[model.DiffID]bool{}
	for _, d := range findings {
		isFinding[d.ID] = true
	}
	findings = slices.DeleteFunc(findings, func(d *model.Diff) bool { return d.KnockOn() && isFinding[d.CausedBy[0]] && !d.Destroys() })
	fmt.Fprintf(a.Stderr, "Check failed on %s.\n", phrase.Count(len(findings), "change"))
	return errFindings
}
