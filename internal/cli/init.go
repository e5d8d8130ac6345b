package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/persist"
)

const firstSteps = `
Next, in each workspace or environment:

  1. tfsift record
     Stores the baseline, and lists the diffs that nothing proves to be edits, such as
     drift that earlier applies saved into state and values that ignore_changes masks.
  2. tfsift record --not-edited
     Once you have read that list: vouches that none of it is an edit of yours.
  3. tfsift rule add origin:drift --reason 'Keep changes made outside Terraform'
     Or a narrower rule. "tfsift check" then passes on what you have vouched for.

Commit tfsift.tf and .tfsift.hcl. From then on "tfsift apply", and any plan from
"tfsift plan --out", keep the baseline up to date, with nothing more to commit.
`

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Keep the baseline in state, so that no pipeline has to commit it",
		Long: `Write tfsift.tf, which declares one terraform_data resource, and say what to do next.
State keeps the baseline in that resource. This command changes no state, and needs
Terraform 1.4 or later, or OpenTofu.`,
		Example: "  tfsift init -C envs/prod",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			file, written, err := persist.Init(cmd.Context(), a.options(cmd, args))
			if err != nil {
				return err
			}
			if written {
				a.say("Wrote %s. No state was changed; until the first step, a plan adds one resource.", file)
			} else {
				a.say("%s already declares the baseline's resource.", file)
			}
			fmt.Fprint(a.Stdout, firstSteps)
			return nil
		},
	}
}
