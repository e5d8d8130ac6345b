package cli

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/report"
	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// reportFlags are the flags of every command that prints a report.
type reportFlags struct {
	format  formatFlag
	filters selectorsFlag
}

func (f *reportFlags) addTo(cmd *cobra.Command) {
	f.format.Format = report.Text
	cmd.Flags().Var(&f.format, "format", "the report's `FORMAT`: "+strings.Join(report.Formats(), ", "))
	cmd.Flags().Var(&f.filters, "filter", "show only the changes that `SELECTOR` matches")
	completeWith(cmd, "format", report.Formats()...)
}

// filter returns the terms of every --filter as one selector.
func (f *reportFlags) filter() model.Selector {
	all, _ := model.ParseSelector(f.filters.String()) // printed selectors parse back
	return all
}

func (a *app) reportCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report [PLAN...] " + terraformFlags,
		Short: "Print the review as text, Markdown, JSON or SARIF",
		Long:  `The exit code is 0 whenever the report could be printed. For a gate, use check.`,
		Example: `  tfsift report plan.json
  tfsift report --format markdown plans/ > comment.md
  tfsift report --format json --filter 'origin:drift type:aws_iam_*'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.report(cmd.Context(), a.options(cmd, args), flags)
		},
	}
	flags.addTo(cmd)
	return cmd
}

func (a *app) report(ctx context.Context, opts rootmodule.Options, flags reportFlags) error {
	return a.withReview(ctx, opts, func(session *review.Session, loaded *model.Review) error {
		return a.printReport(session, loaded, opts, flags)
	})
}

func (a *app) printReport(session *review.Session, loaded *model.Review, opts rootmodule.Options, flags reportFlags) error {
	if err := loaded.CanSelect(flags.filter()); err != nil {
		return err
	}
	printed := report.Report{
		Review: loaded, Aligners: session.Aligners(), Filter: flags.filter(),
		ObeyCommand: obeyCommand(session.Roots(), opts), Sites: sites(session.Roots()), Version: version(), Now: time.Now(),
	}
	if screen, isFile := a.Stdout.(*os.File); isFile && isTerminal(screen) {
		printed.Width, _, _ = term.GetSize(screen.Fd()) // 0 wraps nothing
		printed.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && !engine.ParseArgs(opts.EngineArgs).On("no-color")
	}
	return report.Write(a.Stdout, flags.format.Format, printed)
}

func sites(roots []*rootmodule.Root) map[string]report.Site {
	byName := map[string]report.Site{}
	for _, root := range roots {
		byName[root.Name] = root.Site()
	}
	return byName
}
