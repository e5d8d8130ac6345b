package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// exactFlags are what plan and apply share.
type exactFlags struct {
	selection *model.Selection
	refuse    []model.Selector
	confirm   string
	// unattended forbids questions, even at a terminal.
	unattended bool
	// out is the file of `plan --out`.
	out string
}

func (f *exactFlags) addTo(cmd *cobra.Command) {
	f.selection = addSelectionFlags(cmd)
	addSelectorsFlag(cmd, &f.refuse, "refuse", "exit with 1 if the checked plan has a change that `SELECTOR` matches")
	cmd.Flags().StringVar(&f.confirm, "confirm", "", "take the best guesses and the differences for which a refusal printed this `TOKEN`")
}

func (a *app) planCommand() *cobra.Command {
	var flags exactFlags
	cmd := &cobra.Command{
		Use:   "plan [PLAN] [--accept SELECTOR]... [--ignore SELECTOR]... --out FILE " + terraformFlags,
		Short: "Save a plan of only some changes",
		Long: `It chooses changes as apply does, checks that the new plan does exactly those, and saves
it for terraform apply. If that fails, a saved plan that was at FILE is removed.
To only look at a plan, run tfsift or tfsift report. For SELECTOR: tfsift help selectors`,
		Example: `  tfsift plan --ignore origin:drift --out exact.tfplan
  terraform apply exact.tfplan`,
		Args: argsBeforeDash(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.out == "" {
				return errors.New("plan needs --out FILE; to see a plan without saving one, run `tfsift report`")
			}
			return a.withDecisions(cmd, args, flags.selection, func(decisions apply.Decisions) error {
				plan, err := a.prepare(cmd.Context(), decisions, flags)
				if err == nil {
					err = plan.Save(flags.out, *flags.selection, a.Stderr)
				}
				if err == nil {
					fmt.Fprintf(a.Stdout, "%sSaved the checked plan to %s.\n", summary(plan.Checked), model.Printable(flags.out))
				}
				return err
			})
		},
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&flags.out, "out", "", "the saved plan's `FILE`")
	return cmd
}

// discardOutFile removes the saved plan that a failed `tfsift plan` was to replace, which a pipeline's next step would apply
// with nothing ignored. It reads the arguments itself, since the failure may be a mistake among them.
func discardOutFile(args []string) error {
	flags := pflag.NewFlagSet("plan", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.SetOutput(io.Discard)
	out := flags.String("out", "", "")
	_ = flags.Parse(args) // the command has reported what is wrong
	removed, err := apply.Discard(*out)
	if removed {
		return fmt.Errorf("%s was removed, so that nobody applies it by mistake", *out)
	}
	return err
}

func (a *app) applyCommand() *cobra.Command {
	var flags exactFlags
	cmd := &cobra.Command{
		Use:   "apply [PLAN] [--accept SELECTOR]... [--ignore SELECTOR]... " + terraformFlags,
		Short: "Apply only some changes",
		Long: `With no --accept, all is applied that is not ignored or kept by a rule. With one, only
what is accepted. tfsift plans again without the rest, and applies nothing unless the
new plan does exactly that. For SELECTOR: tfsift help selectors`,
		Example: `  tfsift apply --ignore origin:drift                    keep what was changed outside
  tfsift apply --accept 'address:module.web.*'          apply only this module
  tfsift apply --refuse action:destroy --auto-approve   in a pipeline`,
		Args: argsBeforeDash(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withDecisions(cmd, args, flags.selection, func(decisions apply.Decisions) error {
				return a.apply(cmd.Context(), decisions, flags)
			})
		},
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&flags.unattended, "auto-approve", false, "apply without asking; required where there is no terminal")
	return cmd
}

func (a *app) apply(ctx context.Context, decisions apply.Decisions, flags exactFlags) error {
	// Whoever comes from `terraform apply` does not want them, and whoever comes from a saved plan does.
	if decisions.Root.ArgsOnlyForPlan() != "" {
		return errors.New("nothing was applied, because TF_CLI_ARGS_plan has a target or mode that may not be meant for an apply; " +
			"put it into TF_CLI_ARGS_apply too, or run this with TF_CLI_ARGS_plan unset")
	}
	plan, err := a.prepare(ctx, decisions, flags)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprint(a.Stdout, summary(plan.Checked)); err != nil {
		return err
	}
	switch {
	case plan.Checked.File == "":
		fmt.Fprintln(a.Stdout, "Nothing is left to apply.")
	case flags.unattended:
	case !a.canAsk():
		return errors.New("nothing was applied: there is no terminal to ask at; pass --auto-approve to apply this")
	case !a.approves(ctx, decisions.Root, plan.Checked):
		return errors.New("nothing was applied")
	}
	if err := plan.Apply(ctx, a.Stdout, a.Stderr); err != nil {
		return err
	}
	review.Forget(decisions.Root)
	return nil
}

// prepare lets the operator confirm the guesses and any mismatch: with the token of an earlier run, or at the terminal.
func (a *app) prepare(ctx context.Context, decisions apply.Decisions, flags exactFlags) (*apply.Plan, error) {
	meter := a.startMeter()
	candidate, err := apply.Prepare(ctx, decisions, apply.Options{EvenIfEmpty: flags.out != "", JustPlanned: true, Progress: meter.update})
	meter.stop()
	if err != nil {
		return nil, err
	}
	plan, err := candidate.ApproveOrAsk(func(open *apply.Questions) error {
		switch {
		case flags.confirm == open.Token:
		case flags.unattended || !a.canAsk():
			return open
		case !a.agrees(ctx, printableLines(open.Prompt())):
			return errors.New("nothing was applied")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return plan, plan.Refuse(flags.refuse)
}

// approves asks whether to apply a plan. One that destroys anything takes the whole word.
func (a *app) approves(ctx context.Context, root *rootmodule.Root, plan *model.CheckedPlan) bool {
	question := model.Printable("Directory " + dirName(root.Dir) + ", workspace " + root.Workspace() + ". Apply this?")
	if len(plan.Outcome.Destroys) == 0 {
		return a.agrees(ctx, question)
	}
	return a.ask(ctx, question+" Type yes: ") == "yes"
}

func (a *app) agrees(ctx context.Context, question string) bool {
	word := a.ask(ctx, question+" Type yes or y: ")
	return word == "yes" || word == "y"
}

// ask reads one word at the terminal, in lower case. It is empty after an interrupt.
func (a *app) ask(ctx context.Context, prompt string) string {
	fmt.Fprint(a.Stdout, prompt)
	line, err := engine.ReadLine(ctx, func() ([]byte, error) { return bufio.NewReader(a.Stdin).ReadBytes('\n') })
	if errors.Is(err, engine.ErrInterrupted) {
		fmt.Fprintln(a.Stdout)
	}
	return strings.ToLower(strings.TrimSpace(line))
}
