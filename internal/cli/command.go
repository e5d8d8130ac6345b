package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/internal/apply/script"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

func (a *app) commandCommand() *cobra.Command {
	opts := script.Options{Shell: script.POSIX}
	cmd := &cobra.Command{
		Use:   "command [PLAN] [--accept SELECTOR]... [--ignore SELECTOR]... " + terraformFlags,
		Short: "Print the commands that would apply only some changes",
		Long: `It prints terraform apply with -target where that does exactly what was chosen, and
else tfsift plan and the terraform apply of its result. Plan JSON is enough.
For SELECTOR: tfsift help selectors`,
		Example: `  tfsift command plan.json --accept origin:config
  tfsift command --ignore origin:drift --targets-only --shell powershell`,
		Args: argsBeforeDash(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withDecisions(cmd, args, opts.Selection, func(decisions apply.Decisions) error {
				_, err := fmt.Fprint(a.Stdout, script.Propose(decisions, opts).Text)
				return err
			})
		},
	}
	opts.Selection = addSelectionFlags(cmd)
	cmd.Flags().BoolVar(&opts.TargetsOnly, "targets-only", false, "print one -target command even if it is not exact, with comments on the difference")
	addParsedFlag(cmd, &opts.Shell, script.ParseShell, "shell", "the `SHELL`: posix (default) or powershell")
	completeWith(cmd, "shell", string(script.POSIX), string(script.PowerShell))
	return cmd
}

// withDecisions loads the plan, shows its warnings, and gives use the decisions that a selection makes.
func (a *app) withDecisions(cmd *cobra.Command, args []string, selection *model.Selection, use func(apply.Decisions) error) error {
	opts := a.options(cmd, args)
	opts.ToApply = cmd.Name() != "plan" // the engine's own plan does not see the arguments for apply either
	return a.withRoot(cmd.Context(), opts, "`tfsift "+cmd.Name()+"`", func(root *rootmodule.Root, loaded *model.Review) error {
		a.warn(loaded.Warnings)
		if loaded.LastApply != nil {
			fmt.Fprintf(a.Stderr, "Last applied %s.\n", loaded.LastApply)
		}
		decisions, err := apply.Select(root, loaded, *selection)
		if err != nil {
			return err
		}
		return use(decisions)
	})
}
