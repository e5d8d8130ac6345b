package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// helpText puts the examples before the details, and the commands under their jobs. It uses no
// template, because text/template makes the linker keep every method, which costs megabytes of memory.
func helpText(cmd *cobra.Command) string {
	const width = 100
	parts := []string{cmd.Short, cmd.Example, cmd.Long}
	for _, job := range cmd.Groups() {
		parts = append(parts, job.Title+"\n"+commandList(cmd, job.ID))
	}
	if len(cmd.Groups()) == 0 {
		parts = append(parts, commandList(cmd, ""))
	}
	if cmd.Runnable() {
		parts = append(parts, "Usage: "+cmd.UseLine(), cmd.LocalFlags().FlagUsagesWrapped(width), cmd.InheritedFlags().FlagUsagesWrapped(width))
	}
	var paragraphs []string
	for _, part := range parts {
		if part != "" {
			paragraphs = append(paragraphs, strings.TrimSuffix(part, "\n")+"\n")
		}
	}
	return strings.Join(paragraphs, "\n")
}

func commandList(parent *cobra.Command, job string) (list string) {
	for _, cmd := range parent.Commands() {
		if cmd.GroupID == job {
			list += fmt.Sprintf("  %-11s %s\n", cmd.Name(), cmd.Short)
		}
	}
	return list
}

// addJob adds commands under one heading of the help.
func addJob(parent *cobra.Command, title string, commands ...*cobra.Command) {
	parent.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID, cmd.DisableFlagsInUseLine = title, true
	}
	parent.AddCommand(commands...)
}

// setUpHelp has each command's help list only the global flags that mean something to it.
func setUpHelp(root *cobra.Command) {
	root.DisableFlagsInUseLine, root.SuggestionsMinimumDistance = true, 2
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		for _, name := range []string{"engine", "base", "no-history"} {
			root.PersistentFlags().Lookup(name).Hidden = !runsPlans(cmd)
		}
		if help := cmd.Flags().Lookup("help"); help != nil {
			help.Hidden = true
		}
		fmt.Fprint(cmd.OutOrStdout(), helpText(cmd))
	})
}

// plansOrMistypedCommand refuses a first argument that is no file, and is nearly the name of a command.
func (a *app) plansOrMistypedCommand(cmd *cobra.Command, args []string) error {
	plans, _ := splitAtDash(cmd, args)
	if len(plans) == 0 {
		return nil
	}
	_, here := os.Stat(plans[0])
	_, inRoot := os.Stat(filepath.Join(a.dir, plans[0]))
	if near := cmd.SuggestionsFor(plans[0]); here != nil && inRoot != nil && len(near) > 0 {
		return fmt.Errorf("there is no file, directory or command named %s; did you mean `tfsift %s`?", plans[0], strings.Join(near, "` or `tfsift "))
	}
	return nil
}

func selectorsTopic() *cobra.Command {
	return &cobra.Command{
		Use:   "selectors",
		Short: "How to choose changes, for --accept, --ignore, --filter and rules",
		Example: `  tfsift apply --ignore origin:drift                keep what was changed outside
  tfsift apply --accept 'address:module.web.*'      apply only this module
  tfsift apply --refuse action:destroy              stop if anything is destroyed
  tfsift report --filter 'type:aws_iam_* !origin:normalization'
  tfsift rule add 'path:tags outside:added' --reason 'The tagging policy'`,
		Long: `A selector is terms that must all hold. Only * is wild, and !term is the opposite.

  origin:drift              who caused it:
      config                  you edited the configuration, or a variable
      drift                   someone changed it outside Terraform
      conflict                both of those, to different values
      input                   a data source, the clock or the machine gives a new value
      normalization           the provider only writes the same value another way
  address:module.web.*      a resource or module, and all below it
  type:aws_iam_*            a resource type
  path:tags["CostCenter"]   an attribute, and all below it
  action:destroy            a delete or a replacement; also create, update, replace,
                            delete, read, move, import, forget, invoke and no-op
  outside:added             what was added, removed or changed outside Terraform
  value:vol3                the previous, live or desired value; never a secret
  live:2..20                the live value: a range, or a pattern
  workspace:prod            the plan's workspace
  root:envs/prod            one of several plans
  edit:branch               with --base: an edit of this branch, an unapplied one
                            on the base, or one that the branch is behind
  is:question               a change that tfsift asks about; --accept with it only answers
  subnet                    any part of the address or path

With no --accept, all is applied that is not ignored or kept by a rule. With one,
only what is accepted. --ignore beats --accept, and only an --accept with a path:
term beats a rule. Put a selector in single quotes if it has a space, * or ".`,
	}
}

// Help lists the commands in the order in which they are added. Cobra has only a global switch for that.
func init() { cobra.EnableCommandSorting = false }
