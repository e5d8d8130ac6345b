package cli

import (
	"al.essio.dev/pkg/shellescape"

	"github.com/tfsift/tfsift/internal/rootmodule"
)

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
