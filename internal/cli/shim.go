package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/mattn/go-shellwords"
	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/shim"
	"github.com/tfsift/tfsift/model"
)

func (a *app) shimCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "shim DIR",
		Short: "Make plain terraform and tofu commands obey the rules",
		Long: `It links terraform and tofu in DIR to tfsift. First on PATH, or as Terragrunt's TG_TF_PATH,
they stand in for the real ones: plan, apply and destroy obey the rules, and all else passes through.`,
		Example: `  tfsift shim ~/.tfsift/bin
  PATH=~/.tfsift/bin:$PATH terragrunt run --all apply`,
		Args: argsBeforeDash(cobra.ExactArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			links, err := shim.Install(args[0])
			if err != nil {
				return err
			}
			for _, link := range links {
				fmt.Fprintln(a.Stdout, "Linked", model.Printable(link))
			}
			dir, err := filepath.Abs(args[0])
			if err == nil {
				fmt.Fprintf(a.Stdout, "Put %s first on PATH, ahead of the real terraform or tofu.\n", model.Printable(dir))
			}
			return err
		},
	}
}

// RunAs runs the program under the name that it was started by: as tfsift, or as the shim for an engine.
func RunAs(name string, args []string, env Environment) int {
	kind, isShim := shim.CalledAs(name)
	if !isShim {
		return Run(args, env)
	}
	exitCode, err := runShim(kind, args, env)
	if err != nil {
		// Tools that run the engine search its output for "Error: ".
		fmt.Fprint(env.Stderr, "\nError: tfsift: ", printableLines(err.Error()), "\n")
	}
	return exitCode
}

func runShim(kind engine.Kind, args []string, env Environment) (exitCode int, err error) {
	a, cmd := &app{Environment: env}, &cobra.Command{}
	var flags exactFlags
	flags.addTo(cmd)
	cmd.SetErr(io.Discard)
	parser := shellwords.NewParser()
	words, err := parser.Parse(os.Getenv(shim.ArgsVariable))
	if err == nil && parser.Position >= 0 {
		// The parser stops there, and a --refuse that follows would be lost.
		err = errors.New("put quotes around a selector that has one of ; & | < >")
	}
	if err == nil {
		err = cmd.ParseFlags(words)
	}
	if err == nil && cmd.Flags().NArg() > 0 {
		err = fmt.Errorf("%q is not a flag; put quotes around a selector that has spaces", cmd.Flags().Arg(0))
	}
	if err != nil {
		err = fmt.Errorf("%s takes --accept, --ignore, --refuse and --confirm: %w", shim.ArgsVariable, err)
	}
	return shim.Run(shim.Options{
		Engine: kind, Args: args, Streams: engine.Streams{Stdin: env.Stdin, Stdout: env.Stdout, Stderr: env.Stderr},
		Selection: *flags.selection, Refuse: flags.refuse, Confirm: flags.confirm, Mistake: err, Review: a.options(cmd, nil),
	})
}
