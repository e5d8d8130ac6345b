package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

func (a *app) recordCommand() *cobra.Command {
	var marks review.RecordOptions
	cmd := &cobra.Command{
		Use:   "record [PLAN...] [--not-edited [--select SELECTOR]...] " + terraformFlags,
		Short: "Update the baseline without applying",
		Long: `The baseline goes into state if the root module has tfsift.tf, and else into
.tfsift.baseline.json. Run this after Terraform has applied a plan from tfsift plan.

A change that may be an edit is listed and not recorded, and so is a value that
ignore_changes hides. --not-edited marks those as made outside Terraform, unless there
is evidence of an edit. It also lets check pass on the drift that a plan leaves alone.`,
		Example: `  terraform apply && tfsift record
  tfsift record --not-edited --select 'type:aws_autoscaling_group'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(marks.Select) > 0 && !marks.NotEdited {
				return errors.New("--select picks what --not-edited marks; give both, or neither")
			}
			return a.record(cmd, args, marks)
		},
	}
	cmd.Flags().BoolVar(&marks.NotEdited, "not-edited", false, "mark the changes whose origin is a guess as made outside Terraform")
	addSelectorsFlag(cmd, &marks.Select, "select", "mark only what `SELECTOR` matches")
	return cmd
}

func (a *app) record(cmd *cobra.Command, args []string, marks review.RecordOptions) error {
	opts := a.options(cmd, args)
	opts.KeepUnchanged = true
	return a.withReview(cmd.Context(), opts, func(session *review.Session, _ *model.Review) error {
		meter := a.startMeter()
		marks.Progress = meter.update
		results, err := session.Record(cmd.Context(), marks)
		meter.stop()
		hasOpen := slices.ContainsFunc(results, func(r review.Recorded) bool { return r.HasOpen })
		for _, r := range results {
			a.printRecorded(r, hasOpen, func(words ...string) string { return "`" + sameRun(cmd, args, words...) + "`" })
		}
		return err
	})
}

func (a *app) printRecorded(r review.Recorded, hasOpen bool, command func(words ...string) string) {
	if objects := phrase.Count(r.Instances, "resource"); r.File == "" {
		a.say("Recorded %s in state (%s).", objects, model.BaselineAddress)
	} else {
		a.say("Recorded %s in %s.", objects, r.File)
	}
	if r.NextApplyStores {
		a.say("This root module is not initialised here, so state was not written. Commit the file, and the next `tfsift apply` stores it.")
	}
	a.listValues("Recorded as changed outside Terraform, not edited", r.NotEdited,
		command(applyKeeping(r.NotEdited)...)+" keeps them. To keep one in every apply, add a rule that names its address and path.")
	a.listValues("Changed outside Terraform, and left alone by the plan", r.Open,
		command("check")+" fails on them until they are reverted, adopted, covered by a rule, or marked with --not-edited.")
	mark := []string{"record", "--not-edited"}
	// With no selector, it would close the open changes of every root too, and leave out a resource that may be new.
	if hasOpen || slices.ContainsFunc(r.Unproven, (*model.Diff).Event) {
		for _, d := range r.Unproven {
			mark = append(mark, "--select", d.Selector().String())
		}
	}
	a.listValues("Left out, because nothing shows whether they are your edits", r.Unproven,
		"If none is, run "+command(mark...)+". With --select, it marks only what that matches.")
	a.listValues("Left out, because there is evidence of an edit", r.Edits, command("report")+" and "+command("audit")+" give the evidence.")
}

// applyKeeping returns the command that keeps diffs which were marked as no edits. A changed input or a normalization stays one.
func applyKeeping(marked []*model.Diff) []string {
	words := []string{"apply"}
	for _, d := range marked {
		origin := d.Origin
		if origin.IsEdit() {
			origin = model.Drift
		}
		if term := "origin:" + origin.String(); !slices.Contains(words, term) {
			words = append(words, "--ignore", term)
		}
	}
	return words
}

// listValues lists every diff, because --not-edited marks all of them.
func (a *app) listValues(heading string, diffs []*model.Diff, advice string) {
	const valueWidth = 50
	if len(diffs) == 0 {
		return
	}
	fmt.Fprintf(a.Stdout, "\n%s (%s):\n", heading, phrase.Count(len(diffs), "change"))
	for _, d := range diffs {
		switch {
		case d.DeletedOutside():
			a.say("  %s: deleted outside Terraform", view.Name(d))
		case d.Event():
			a.say("  %s: configured, and missing from state", view.Name(d))
		case !d.Planned:
			a.say("  %s: live %s", view.Name(d), d.Live.Brief(valueWidth))
		default:
			a.say("  %s: live %s, configured %s", view.Name(d), d.Live.Brief(valueWidth), d.Desired.Brief(valueWidth))
		}
	}
	a.say("%s", advice)
}
