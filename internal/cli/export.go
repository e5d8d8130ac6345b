package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/report"
	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/model"
)

var exportStyles = []string{string(model.AsIgnoreChanges), string(model.AsGuard), string(model.AsAdopt)}

func (a *app) exportCommand() *cobra.Command {
	var style string
	var write bool
	cmd := &cobra.Command{
		Use:   "export [PLAN] [-- ENGINE-ARGS...]",
		Short: "Turn the rules into plain Terraform",
		Long: `Turn the rules into plain Terraform, for pipelines that do not run tfsift.

  ignore-changes  adds to each resource's lifecycle; it masks later edits too
  guard           also adds a terraform_data resource, so that an edit still ships, by replacement
  adopt           writes the live value into the configuration, and ends normalizations

The patch goes to standard output, and the notes on it to standard error.`,
		Example: `  tfsift export plan.json | git apply
  tfsift export --as adopt --write`,
		Args: argsBeforeDash(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(exportStyles, style) {
				return fmt.Errorf("--as %q is not known; use ignore-changes, guard or adopt", style)
			}
			opts := a.options(cmd, args)
			opts.KeepUnchanged = true
			return a.withReview(cmd.Context(), opts, func(session *review.Session, _ *model.Review) error {
				return a.export(session, model.ExportStyle(style), write)
			})
		},
	}
	cmd.Flags().StringVar(&style, "as", exportStyles[0], "the `STYLE`: ignore-changes, guard or adopt")
	cmd.Flags().BoolVar(&write, "write", false, "edit the files in place, instead of printing a patch")
	completeWith(cmd, "as", exportStyles...)
	return cmd
}

func (a *app) export(session *review.Session, style model.ExportStyle, write bool) error {
	proposal, err := session.Export(style)
	if err != nil {
		return err
	}
	for _, note := range proposal.Notes {
		fmt.Fprintln(a.Stderr, report.Inert("Note: "+note))
	}
	if len(proposal.Edits) == 0 {
		fmt.Fprintln(a.Stderr, "This export changes no file.")
	}
	if !write {
		_, err = fmt.Fprint(a.Stdout, proposal.Text)
		return err
	}
	if err := session.Write(proposal); err != nil {
		return err
	}
	for _, edit := range proposal.Edits {
		fmt.Fprintln(a.Stdout, report.Inert("Edited "+edit.File))
	}
	return nil
}
