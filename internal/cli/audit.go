package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/audit"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

func (a *app) auditCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "audit [PLAN] " + terraformFlags,
		Short: "List the edits that ignore_changes hides",
		Long: `It shows the configured and the live value behind each ignore_changes entry, and
tells your edits from the drift that the entry is there to keep. It changes nothing.
It exits with 2 if an edit is hidden or may be, with 0 if none is, and with 1 on an error.`,
		Example: `  tfsift audit
  tfsift -C envs/prod audit -- -var-file=prod.tfvars`,
		Args: argsBeforeDash(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withRoot(cmd.Context(), a.options(cmd, args), "audit", func(root *rootmodule.Root, _ *model.Review) error {
				a.warn(root.RuleWarnings())
				meter := a.startMeter()
				found, err := audit.Run(cmd.Context(), root, meter.update)
				meter.stop()
				if err != nil {
					return err
				}
				if a.printAudit(found); found.Suspect() {
					return errFindings
				}
				return nil
			})
		},
	}
}

var maskingHeadings = [...]string{
	audit.MaskedEdit:        "Masked edits",
	audit.MaybeEdit:         "May be masked edits",
	audit.KeptOutsideChange: "Outside changes that are ignored on purpose",
	audit.KeptInput:         "Changed inputs that are ignored on purpose",
	audit.KeptNormalization: "Normalizations that are ignored on purpose",
	audit.Guarded:           "Guarded by replace_triggered_by",
}

func (a *app) printAudit(found *audit.Audit) {
	for _, note := range found.Notes {
		a.say("Note: %s", note)
	}
	for _, block := range found.Unseen {
		a.say("Cannot tell for %s: its source file is not at hand. Run `init`, or name the root module with -C.", block)
	}
	if len(found.Notes)+len(found.Unseen) > 0 {
		a.say("")
	}
	for i, m := range found.Masked {
		if i == 0 || m.Masking != found.Masked[i-1].Masking {
			a.say("%s", maskingHeadings[m.Masking])
		}
		a.say("  %s  %s", m.ShownAddress(), m.Path)
		a.say("    configured  %s  (%s)", m.Desired, m.Source)
		a.say("    live        %s", m.Live)
		a.say("    ignored by  %s  (%s)", m.Entry, m.EntrySource)
		a.say("    %s", m.Why)
		a.say("")
	}
	if len(found.Offers) > 0 {
		a.say("A rule keeps outside changes and still lets your edits through. To turn an entry into one:")
	}
	for _, offer := range found.Offers {
		if offer.Command == "" {
			a.say("  %s at %s is in a remote module, and masks edits until the module drops it.", offer.Entry, offer.Source)
			continue
		}
		a.say("  delete %s from ignore_changes at %s, then run", offer.Entry, offer.Source)
		a.say("    %s", offer.Command)
	}
	switch {
	case slices.ContainsFunc(found.Masked, func(m audit.Masked) bool { return m.Masking == audit.MaybeEdit }):
		a.say("Add --not-edited where the difference is no edit of yours. Where it is one, the next apply can make it.")
	case len(found.Offers)+len(found.Unseen) == 0:
		a.say("No resource has ignore_changes.")
	case !found.Suspect():
		a.say("")
		a.say("No edit is masked.")
	}
}
