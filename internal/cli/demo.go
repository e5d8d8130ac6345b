package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/rootmodule"
)

const demoCase = "testdata/cases/monday-a"

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Review a built-in plan; needs no Terraform and changes none of your files",
		Long: `Review the recorded plan of an AWS stack on a Monday morning: a weekend's
hotfixes, a tagging policy, a merged branch and some provider normalizations.
Rules and exports go to a temporary copy that is removed at the end.`,
		Example: "  tfsift demo",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := os.MkdirTemp("", "tfsift-demo-")
			if err != nil {
				return fmt.Errorf("cannot make a temporary directory; set TMPDIR to a writable one: %w", err)
			}
			defer os.RemoveAll(dir)
			leave, err := a.enterDemo(dir)
			if err != nil {
				return err
			}
			defer leave()
			opts := rootmodule.Options{Dir: ".", Engine: "terraform", Plans: []string{filepath.Join("..", "plan.json")}, Recorded: true}
			return a.review(cmd.Context(), opts, "demo")
		},
	}
}

// enterDemo unpacks the demo into dir and works from its root module, so that file names read as they would for a user.
func (a *app) enterDemo(dir string) (leave func(), err error) {
	files, err := fs.Sub(a.Demo, demoCase)
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		return nil, err
	}
	back, _ := os.Getwd()
	return func() { _ = os.Chdir(back) }, os.Chdir(filepath.Join(dir, "config"))
}
