package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/report"
	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/ui"
)

func (a *app) reviewCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tfsift [PLAN...] [-- ENGINE-ARGS...]",
		Short: "Review a Terraform or OpenTofu plan by who caused each diff",
		Long: `tfsift groups each attribute's diff by its origin: a conflict, an edit of the
configuration, drift, or provider normalization. Accept it, ignore it or keep a
rule for it, and tfsift applies exactly that.

PLAN is plan JSON, a saved plan, - for standard input, or a directory of plans.
With none, tfsift runs the plan, with the arguments that follow --.
With no terminal, it prints the text report.`,
		Example: `  tfsift demo
  tfsift -C envs/prod -- -var-file=prod.tfvars
  terraform show -json tfplan | tfsift -`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, _ := filepath.Abs(a.dir) // only a title
			return a.review(cmd.Context(), a.options(cmd, args), filepath.Base(dir))
		},
	}
}

// review opens the screen, or prints the text report where there is no terminal.
func (a *app) review(ctx context.Context, opts rootmodule.Options, title string) error {
	if !isTerminal(a.Stdout) || os.Getenv("TERM") == "dumb" {
		return a.report(ctx, opts, reportFlags{format: formatFlag{report.Text}})
	}
	opts.ToApply, opts.Launcher = true, engine.WithoutTerminal{}
	session := review.New(opts)
	defer session.Close()
	return ui.Run(ctx, session, ui.Options{Output: a.Stdout, Title: title})
}
