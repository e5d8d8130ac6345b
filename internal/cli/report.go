package cli

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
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
	format  report.Format
	filters []model.Selector
}

func (f *reportFlags) addTo(cmd *cobra.Command) {
	addParsedFlag(cmd, &f.format, report.ParseFormat, "format", "the report's `FORMAT`: "+strings.Join(report.Formats(), ", ")+" (default: text)")
	addSelectorsFlag(cmd, &f.filters, "filter", "show only the changes that `SELECTOR` matches")
	completeWith(cmd, "format", report.Formats()...)
}

// filter returns the terms of every --filter as one selector.
func (f *reportFlags) filter() model.Selector {
	var terms string
	for _, filter := range f.filters {
		terms += " " + filter.String()
	}
	all, _ := model.ParseSelector(terms) // printed selectors parse back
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
		ObeyCommand: obeyCommand(session.Roots(), opts), Sites: map[string]report.Site{}, Version: version(), Now: time.Now(),
	}
	for _, root := range session.Roots() {
		printed.Sites[root.Name] = root.Site()
	}
	if screen, isFile := a.Stdout.(*os.File); isFile && isTerminal(screen) {
		printed.Width, _, _ = term.GetSize(screen.Fd()) // 0 wraps nothing
		printed.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && !engine.ParseArgs(opts.EngineArgs).On("no-color")
	}
	return report.Write(a.Stdout, cmp.Or(flags.format, report.Text), printed)
}

// obeyCommand returns the command that makes a plan which obeys the rules. It leaves out the values of engine arguments, which may be secret.
func obeyCommand(roots []*rootmodule.Root, opts rootmodule.Options) string {
	if len(roots) != 1 {
		return "tfsift plan PLAN -C ROOT --out FILE"
	}
	words := []string{"tfsift", "plan"}
	if file := roots[0].File; file != "" && file != "-" {
		words = append(words, file)
	}
	if opts.Dir != "" && opts.Dir != "." {
		words = append(words, "-C", opts.Dir)
	}
	if opts.Engine != "" {
		words = append(words, "--engine", opts.Engine)
	}
	command := shellescape.QuoteCommand(append(words, "--out", "tfsift.tfplan"))
	if len(opts.EngineArgs) > 0 {
		command += " -- TERRAFORM-FLAGS"
	}
	return command
}
