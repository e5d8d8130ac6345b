package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/persist"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

func (a *app) ruleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rule",
		Short: "Keep a change made outside Terraform, on every run",
		Long: `A rule keeps the live values that its selector covers. Unlike ignore_changes, it lets
your own edit of such a value through. For SELECTOR: tfsift help selectors

Rules are in .tfsift.hcl, beside the root module or in a directory above it. Commit
that, and .tfsift.baseline.json if it is written: see tfsift help init.`,
		Example: `  tfsift rule add 'path:tags outside:added' --reason 'The tagging policy adds these'
  tfsift rule list`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.ruleAddCommand(), a.ruleListCommand(), a.ruleRemoveCommand(), a.rulePruneCommand())
	return cmd
}

func (a *app) ruleListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the rules that apply here",
		Example: "  tfsift rule list -C envs/prod",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			all, err := persist.Rules(a.options(cmd, args))
			if err == nil && len(all) == 0 {
				fmt.Fprintln(a.Stdout, "There are no rules. Add one with `tfsift rule add`, or with p in the review.")
			}
			for i := range all {
				if i > 0 {
					fmt.Fprintln(a.Stdout)
				}
				a.printRule(&all[i])
			}
			return err
		},
	}
}

func (a *app) printRule(rule *model.Rule) {
	a.say("%s  (%s)", rule.Name, rule.Source)
	a.say("  selector  %s", rule.Selector)
	a.say("  reason    %s", rule.Reason)
	if last := rule.Expires.Format(time.DateOnly); persist.Expired(rule) {
		fmt.Fprintf(a.Stdout, "  expired   after %s, so it keeps nothing\n", last)
	} else if !rule.Expires.IsZero() {
		fmt.Fprintf(a.Stdout, "  expires   after %s\n", last)
	}
	if rule.Always {
		fmt.Fprintln(a.Stdout, "  always    it keeps the live value against edits too")
	}
}

func (a *app) ruleRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove NAME|SELECTOR...",
		Short: "Remove rules, by name or by their selector",
		Example: `  tfsift rule remove rolled-image
  tfsift rule remove 'type:aws_* path:tags outside:added'`,
		Args: argsBeforeDash(cobra.MinimumNArgs(1)),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			all, _ := persist.Rules(rootmodule.Options{Dir: a.dir}) // a broken file has nothing to offer
			var names []string
			for _, rule := range all {
				names = append(names, rule.Name)
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, names []string) error {
			removed, err := persist.RemoveRules(rootmodule.Options{Dir: a.dir}, names)
			if err != nil {
				return err
			}
			for _, rule := range removed {
				a.say("Removed rule %s: %s", rule.Name, rule.Selector)
			}
			return nil
		},
	}
}

func (a *app) rulePruneCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "prune [PLAN] " + terraformFlags,
		Short: "Remove the rules and records that are of no more use",
		Long: `It removes the rules that have expired, those whose resources or attributes are gone,
and what the baseline has on resources that are gone. A rule stays if it only has
nothing to keep today. Files in parent directories are left alone.`,
		Example: "  tfsift rule prune",
		Args:    argsBeforeDash(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts := a.options(cmd, args)
			if !opts.CanPlan() {
				expired, err := persist.PruneExpired(opts)
				return a.printPruned(persist.Pruned{Rules: expired, Note: "With no plan and no configuration here, only expired rules were looked for."}, err)
			}
			opts.KeepUnchanged = true
			return a.withRoot(cmd.Context(), opts, "pruning", func(root *rootmodule.Root, _ *model.Review) error {
				return a.printPruned(persist.Prune(root))
			})
		},
	}
}

func (a *app) printPruned(pruned persist.Pruned, err error) error {
	if err != nil {
		return err
	}
	for _, rule := range pruned.Rules {
		why := "which can match nothing any more"
		if persist.Expired(&rule) {
			why = "which expired"
		}
		a.say("Removed rule %s, %s: %s", rule.Name, why, rule.Selector)
	}
	if len(pruned.Instances) > 0 {
		fmt.Fprintf(a.Stdout, "The baseline forgot %s:\n  %s\n", phrase.Count(len(pruned.Instances), "resource"), printableLines(strings.Join(pruned.Instances, "\n  ")))
	}
	if len(pruned.Rules)+len(pruned.Instances) == 0 {
		fmt.Fprintln(a.Stdout, "Nothing to prune.")
	}
	if pruned.Note != "" {
		fmt.Fprintln(a.Stdout, pruned.Note)
	}
	return nil
}
