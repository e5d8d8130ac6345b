package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/ui"
)

func (a *app) reviewCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tfsift [PLAN...] " + terraformFlags,
		Short: "Review a Terraform plan: see which changes are yours, and apply only those you want",
		Long:  `With no terminal, it prints the text report. To choose changes: tfsift help selectors`,
		Example: `  tfsift demo                  try it; needs no Terraform
  tfsift                       plan this directory, and review it
  tfsift -var-file=x.tfvars    the same, with flags for terraform plan
  tfsift tfplan                review a saved plan, plan JSON, or a directory of them
  terraform show -json tfplan | tfsift -`,
		Args: a.plansOrMistypedCommand,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.review(cmd.Context(), a.options(cmd, args))
		},
	}
}

// review opens the screen, or prints the text report where there is no terminal.
func (a *app) review(ctx context.Context, opts rootmodule.Options) error {
	if !isTerminal(a.Stdout) || os.Getenv("TERM") == "dumb" {
		return a.report(ctx, opts, reportFlags{})
	}
	opts.ToApply, opts.Launcher = true, engine.WithoutTerminal{}
	session := review.New(opts)
	defer session.Close()
	return ui.Run(ctx, session, ui.Options{Output: a.Stdout, Title: dirName(opts.Dir), Demo: opts.Recorded})
}
