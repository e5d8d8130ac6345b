package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/report"
	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/model"
)

func (a *app) auditCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "audit [PLAN] [-- ENGINE-ARGS...]",
		Short: "List the edits that ignore_changes is masking",
		Long: `List what the ignore_changes entries are hiding, with the configured and the live
value, and tell edits from the outside changes and respellings that they keep on purpose.
It changes no file and no state.

Exit with 2 if an edit is masked or may be, with 0 if none is, and with 1 on an error.`,
		Example: `  tfsift audit
  tfsift -C envs/prod audit -- -var-file=prod.tfvars`,
		Args: argsBeforeDash(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withReview(cmd.Context(), a.options(cmd, args), func(session *review.Session, _ *model.Review) error {
				meter := a.startMeter()
				audit, err := session.Audit(cmd.Context(), meter.update)
				meter.stop()
				if err != nil {
					return err
				}
				if a.printAudit(audit); audit.Suspect() {
					return errFindings
				}
				return nil
			})
		},
	}
}

var maskingHeadings = [...]string{
	review.MaskedEdit:        "Masked edits",
	review.MaybeEdit:         "May be masked edits",
	review.KeptOutsideChange: "Outside changes that are ignored on purpose",
	review.KeptRespelling:    "Respellings that are ignored on purpose",
}

func (a *app) printAudit(audit *review.Audit) {
	line := func(format string, args ...any) { fmt.Fprintln(a.Stdout, report.Inert(fmt.Sprintf(format, args...))) }
	for _, note := range audit.Notes {
		line("Note: %s", note)
	}
	for _, block := range audit.Unseen {
		line("Cannot tell for %s: its source file is not at hand. Run `init`, or name the root module with -C.", block)
	}
	if len(audit.Notes)+len(audit.Unseen) > 0 {
		line("")
	}
	for i, m := range audit.Masked {
		if i == 0 || m.Masking != audit.Masked[i-1].Masking {
			line("%s", maskingHeadings[m.Masking])
		}
		line("  %s  %s", m.Address, m.Path)
		line("    configured  %s  (%s)", m.Desired, m.Source)
		line("    live        %s", m.Live)
		line("    ignored by  %s  (%s)", m.Entry, m.EntrySource)
		line("    %s", m.Why)
		line("")
	}
	if len(audit.Offers) > 0 {
		line("A rule keeps outside changes and still lets your edits through. To turn an entry into one:")
	}
	for _, offer := range audit.Offers {
		if offer.Command == "" {
			line("  %s at %s is in a remote module, and masks edits until the module drops it.", offer.Entry, offer.Source)
			continue
		}
		line("  delete %s from ignore_changes at %s, then run", offer.Entry, offer.Source)
		line("    %s", offer.Command)
	}
	switch {
	case slices.ContainsFunc(audit.Masked, func(m review.Masked) bool { return m.Masking == review.MaybeEdit }):
		line("Add --not-edited where the difference is no edit of yours. Where it is one, the next apply can make it.")
	case len(audit.Offers)+len(audit.Unseen) == 0:
		line("No resource has ignore_changes.")
	case !audit.Suspect():
		line("")
		line("No edit is masked.")
	}
}
