package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

// terraformFlags ends the usage of each command that can run a plan.
const terraformFlags = "[-- TERRAFORM-FLAGS...]"

func runsPlans(cmd *cobra.Command) bool { return strings.HasSuffix(cmd.Use, terraformFlags) }

// passedOn are the flags of terraform plan that mean the same here, and so need no -- before them.
var passedOn = slices.Concat(engine.PlanningFlags, engine.RunFlags, []string{"input", "generate-config-out"})

// counterparts has the command that does the job of each of Terraform's other flags.
var counterparts = map[string]string{
	"out":               "tfsift plan --out FILE",
	"auto-approve":      "tfsift apply --auto-approve",
	"detailed-exitcode": "tfsift check",
	"json":              "tfsift report --format json",
}

// terraformsChdir is the hidden flag that marks a root module which was named with -chdir, and not with -C or --chdir.
const terraformsChdir = "terraforms-chdir"

// withChdir gives -chdir the meaning that it has to Terraform, where a relative -out lies in that directory.
func withChdir(words []string, dir string) []string {
	if dir == "" {
		return words
	}
	for i, word := range words {
		if file, isOut := strings.CutPrefix(word, "--out="); isOut && file != "" {
			words[i] = "--out=" + userfile.Within(dir, file)
		} else if i > 0 && words[i-1] == "--out" {
			words[i] = userfile.Within(dir, word)
		}
	}
	return append([]string{"--chdir=" + dir, "--" + terraformsChdir + "=true"}, words...)
}

// readTerraformFlags rewrites a command line that is written as for Terraform. It moves the flags of the plan behind --, and gives
// every other long flag two dashes: -out=FILE is --out=FILE. Its errors leave values out, because a -var may hold a secret.
func readTerraformFlags(root *cobra.Command, words []string) ([]string, error) {
	if len(words) > 0 && strings.HasPrefix(words[0], cobra.ShellCompRequestCmd) {
		return words, nil
	}
	var ours []string
	var chdir string
	var theirs engine.Args
	for len(words) > 0 && words[0] != "--" {
		word, length := words[0], 1
		name, _, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
		isShort := slices.Contains([]string{"-", "-h", "-v"}, word) || strings.HasPrefix(word, "-C")
		wantsValue := takesValue(root, name) || engine.TakesValue(name)
		valueFollows := strings.HasPrefix(word, "-") && wantsValue && !hasValue
		if valueFollows || word == "-C" {
			length = min(2, len(words))
		}
		switch {
		case isShort || !strings.HasPrefix(word, "-"):
			ours = append(ours, words[:length]...)
		case strings.HasPrefix(word, "-chdir="), word == "-chdir" && length == 2:
			chdir = strings.TrimPrefix(words[length-1], "-chdir=")
		case slices.Contains(passedOn, name):
			theirs = append(theirs, engine.ParseArgs(words[:length])...)
		default:
			ours = append(append(ours, "--"+strings.TrimLeft(word, "-")), words[1:length]...)
		}
		words = words[length:]
	}
	if ours = withChdir(ours, chdir); len(theirs) == 0 {
		return append(ours, words...), nil
	}
	all := slices.Concat(ours, []string{"--"}, theirs.Words(), words[min(1, len(words)):])
	if cmd, _, _ := root.Find(ours); !runsPlans(cmd) {
		return all, fmt.Errorf("-%s is a flag of terraform plan, which `%s` does not run; leave it out", theirs[0].Name, cmd.CommandPath())
	}
	return all, nil
}

// sameRun returns another command line with the root module, the plans and the flags that this one was given.
// A -var may hold a secret, so it is left for the reader to fill in.
func sameRun(cmd *cobra.Command, args []string, words ...string) string {
	plans, engineArgs := splitAtDash(cmd, args)
	cmd.InheritedFlags().VisitAll(func(flag *pflag.Flag) {
		dashes := "--"
		if flag.Name == "chdir" && cmd.Flags().Changed(terraformsChdir) {
			dashes = "-"
		}
		if flag.Changed && !flag.Hidden {
			words = append(words, dashes+flag.Name+"="+flag.Value.String())
		}
	})
	line := shellescape.QuoteCommand(slices.Concat([]string{"tfsift"}, words, plans))
	if len(engineArgs) > 0 {
		line += " --"
	}
	for _, arg := range engine.ParseArgs(engineArgs).Only(passedOn...) {
		word := shellescape.Quote(arg.String())
		if arg.Name == "var" {
			word = "-var=<NAME=VALUE>"
		}
		line += " " + word
	}
	return model.Printable(line)
}

// takesValue reports whether any command has a flag of that name which takes the next word.
func takesValue(cmd *cobra.Command, name string) bool {
	flag := cmd.LocalFlags().Lookup(name)
	ownTakesOne := flag != nil && flag.NoOptDefVal == ""
	return ownTakesOne || slices.ContainsFunc(cmd.Commands(), func(sub *cobra.Command) bool { return takesValue(sub, name) })
}

// explainFlagError says where a flag goes that the command does not have.
func explainFlagError(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	var invalid *pflag.InvalidValueError
	switch {
	case errors.As(err, &invalid):
		return fmt.Errorf("--%s: %w", invalid.GetFlag().Name, invalid.Unwrap())
	case !errors.As(err, &unknown):
		problem, _, _ := strings.Cut(err.Error(), "=")
		return fmt.Errorf("%s; see `%s --help`", problem, cmd.CommandPath())
	}
	name := unknown.GetSpecifiedName()
	advice := "see `" + cmd.CommandPath() + " --help`"
	if command, known := counterparts[name]; known {
		advice = "for that, run `" + command + "`"
	} else if runsPlans(cmd) {
		advice += ", or put it after -- if it is for terraform plan"
	}
	return fmt.Errorf("`%s` has no flag --%s; %s", cmd.CommandPath(), name, advice)
}
