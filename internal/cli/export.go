package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/export"
	"github.com/tfsift/tfsift/internal/report"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

func (a *app) exportCommand() *cobra.Command {
	var style string
	var selectors []model.Selector
	var write bool
	cmd := &cobra.Command{
		Use:   "export [PLAN] " + terraformFlags,
		Short: "Write rules, hotfixes or renames as plain Terraform",
		Long: "The styles of --as:\n" + describeStyles() +
			"\nThe patch goes to standard output, and the notes on it to standard error.\nFor SELECTOR: tfsift help selectors",
		Example: `  tfsift export | git apply                                the rules, as ignore_changes
  tfsift export --as adopt --select origin:drift --write   write hotfixes into the configuration
  tfsift export --as moved --write                         keep what was only renamed`,
		Args: argsBeforeDash(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := export.StyleNamed(model.ExportStyle(style)); err != nil {
				return fmt.Errorf("--as %w", err)
			}
			opts := a.options(cmd, args)
			opts.KeepUnchanged = true
			return a.withRoot(cmd.Context(), opts, "export", func(root *rootmodule.Root, review *model.Review) error {
				a.warn(root.RuleWarnings())
				if _, err := review.Choose(model.Selection{Ignore: selectors}); err != nil {
					return err // a selector that matches nothing
				}
				proposal, err := a.propose(cmd.Context(), root, model.ExportStyle(style), selectors)
				if err != nil {
					return err
				}
				return a.export(proposal, write)
			})
		},
	}
	cmd.Flags().StringVar(&style, "as", export.Names()[0], "the `STYLE`: "+strings.Join(export.Names(), ", "))
	addSelectorsFlag(cmd, &selectors, "select", "export the changes that match `SELECTOR`, instead of the rules")
	cmd.Flags().BoolVar(&write, "write", false, "edit the files in place, instead of printing a patch")
	completeWith(cmd, "as", export.Names()...)
	return cmd
}

func (a *app) propose(ctx context.Context, root *rootmodule.Root, style model.ExportStyle, selectors []model.Selector) (model.Proposal, error) {
	if style != model.AsMoved {
		return export.Propose(root, style, selectors...)
	}
	meter := a.startMeter()
	defer meter.stop()
	return export.CheckedMoves(ctx, root, meter.update, selectors...)
}

func describeStyles() (text string) {
	for _, style := range export.Styles {
		text += fmt.Sprintf("  %-14s  %s\n", style.Name, style.Summary)
	}
	return text
}

func (a *app) export(proposal model.Proposal, write bool) error {
	for _, note := range proposal.Notes {
		fmt.Fprintln(a.Stderr, report.Inert("Note: "+note))
	}
	if len(proposal.Edits) == 0 {
		fmt.Fprintln(a.Stderr, "This export changes no file.")
	}
	if !write {
		_, err := fmt.Fprint(a.Stdout, proposal.Text)
		return err
	}
	if err := userfile.ReplaceAll(proposal.Edits); err != nil {
		return err
	}
	for _, edit := range proposal.Edits {
		a.say("Edited %s", edit.File)
	}
	return nil
}
