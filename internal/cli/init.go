package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/persist"
	"github.com/tfsift/tfsift/internal/review"
)

const recordNext = `
Next, in each workspace or environment:
  1. %s
     Stores the baseline, and lists what needs an answer from you.
`

const commitNext = `
Commit tfsift.tf. From then on every apply through tfsift keeps the baseline up to date.
`

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init " + terraformFlags,
		Short: "Have state keep the baseline: the record of each apply",
		Long: `Any apply writes drift into state, where it then looks like an edit. The baseline tells
the two apart: it records what the configuration asked for, and what was applied.

This writes tfsift.tf, with one terraform_data resource that holds the baseline in state.
At a terminal it goes on, after asking, to record it. It does not run terraform init.
It needs Terraform 1.4 or later, or OpenTofu.`,
		Example: `  tfsift init -C envs/prod -var-file=prod.tfvars`,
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
				fmt.Fprintf(a.Stdout, "No state was changed.\n"+recordNext, sameRun(cmd, args, "record"))
			}
			if err != nil {
				return fmt.Errorf("%w\nOnce that is mended, run `%s`", err, sameRun(cmd, args, "record"))
			}
			fmt.Fprint(a.Stdout, commitNext)
			return nil
		},
	}
}
