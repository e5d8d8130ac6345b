package cli

import (
	"crypto/sha1"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/history/git"
	"github.com/tfsift/tfsift/internal/rootmodule"
)

const demoCase = "testdata/demo"

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Review a built-in plan; needs no Terraform",
		Long: `The plan is of an AWS stack on a Monday morning: a weekend's hotfixes, a tagging
policy, a new image, and a merged branch that renames a table.
None of your files is changed.`,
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
			commits, err := a.demoHistory(dir)
			if err != nil {
				return err
			}
			opts := rootmodule.Options{
				Dir: ".", Engine: "terraform", Plans: []string{filepath.Join("..", "plan.json")}, Recorded: true, Repository: commits, NoHistory: a.noHistory,
			}
			return a.review(cmd.Context(), opts, "demo")
		},
	}
}

// demoSubjects has the demo's commits, oldest first.
var demoSubjects = []string{"Add the shop's stack", "Make room for the sale", "Close port 80, and tidy up"}

// demoHistory lays the demo's commits out in dir, so that it needs no git.
func (a *app) demoHistory(dir string) (git.Recording, error) {
	recording := git.Recording{Top: filepath.Join(dir, "config")}
	for i, subject := range demoSubjects {
		number := strconv.Itoa(i + 1)
		files := filepath.Join(dir, "commits", number)
		if err := os.CopyFS(files, os.DirFS(recording.Top)); err != nil {
			return recording, err
		}
		if earlier, err := fs.ReadFile(a.Demo, demoCase+"/"+number+"/main.tf"); err == nil { // the last commit has none
			if err := os.WriteFile(filepath.Join(files, "main.tf"), earlier, 0o600); err != nil {
				return recording, err
			}
		}
		hash := git.Hash(fmt.Sprintf("%x", sha1.Sum([]byte(subject))))
		recording.Snapshots = slices.Insert(recording.Snapshots, 0, git.Snapshot{Hash: hash, Author: "Operator", Subject: subject, Files: os.DirFS(files)})
	}
	return recording, nil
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
