package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/persist"
	"github.com/tfsift/tfsift/internal/review"
)

const recordNext = `
Next, in each workspace or environment:
  1. tfsift record
     Stores the baseline, and lists what needs an answer from you.
`

const commitNext = `
Commit tfsift.tf. From then on every apply through tfsift keeps the baseline up to date.
`

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [-- ENGINE-ARGS...]",
		Short: "Keep the baseline in state, so that no pipeline has to commit it",
		Long: `Write tfsift.tf, which declares one terraform_data resource. State keeps the baseline in it.
At a terminal this goes on, after asking: it plans once, records the baseline, and lists
what needs an answer. With no terminal it changes no state. It needs Terraform 1.4 or later, or OpenTofu.`,
		Example: "  tfsift init -C envs/prod -- -var-file=prod.tfvars",
		Args:    argsBeforeDash(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, written, err := persist.Init(cmd.Context(), a.options(cmd, args))
			if err != nil {
				return err
			}
			if written {
				a.say("Wrote %s.", file)
			} else {
				a.say("%s already declares the baseline's resource.", file)
			}
			if a.canAsk() && a.agrees(cmd.Context(), "Plan now, and record the baseline in state? No infrastructure is changed.") {
				err = a.record(cmd, args, review.RecordOptions{})
			} else {
				fmt.Fprint(a.Stdout, "No state was changed.\n"+recordNext)
			}
			if err != nil {
				return fmt.Errorf("%w\nOnce that is mended, run `tfsift record`", err)
			}
			fmt.Fprint(a.Stdout, commitNext)
			return nil
		},
	}
}
