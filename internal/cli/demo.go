package cli

import (
	"crypto/sha1"
	"errors"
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
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Review a built-in plan; needs no Terraform",
		Long: `The plan is of an AWS stack on a Monday morning: a weekend's hotfixes, a tagging
policy, a new image, and a merged branch that renames a table.
None of your files is changed.`,
		Example: `  tfsift demo                     the screen
  tfsift demo --format markdown   the comment for a pull request`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := os.MkdirTemp("", "tfsift-demo-")
			if err != nil {
				return fmt.Errorf("cannot make a temporary directory; set TMPDIR to a writable one: %w", err)
			}
			defer os.RemoveAll(dir)
			commits, err := a.unpackDemo(dir)
			if err != nil {
				return err
			}
			// From the root module, file names read as they would for a user.
			back, _ := os.Getwd()
			defer func() { _ = os.Chdir(back) }()
			if err := os.Chdir(commits.Top); err != nil {
				return err
			}
			opts := rootmodule.Options{
				Dir: ".", Engine: "terraform", Plans: []string{filepath.Join("..", "plan.json")}, Recorded: true, Repository: commits, NoHistory: a.noHistory,
			}
			if flags.format != "" || len(flags.filters) > 0 {
				return a.report(cmd.Context(), opts, flags)
			}
			return a.review(cmd.Context(), opts)
		},
	}
	flags.addTo(cmd)
	return cmd
}

// demoSubjects has the demo's commits, oldest first.
var demoSubjects = []string{"Add the shop's stack", "Make room for the sale", "Close port 80, and tidy up"}

// unpackDemo writes the demo's plan and its root module into dir. It returns the commits, so that the demo needs no git.
func (a *app) unpackDemo(dir string) (git.Recording, error) {
	recording := git.Recording{Top: filepath.Join(dir, "demo")}
	files, err := fs.Sub(a.Demo, demoCase)
	if err != nil {
		return recording, err
	}
	err = errors.Join(os.CopyFS(dir, files), os.Rename(filepath.Join(dir, "config"), recording.Top))
	for i, subject := range demoSubjects {
		// A commit is the root module, with the main.tf of its number for all but the last.
		commit, earlier := filepath.Join(dir, "commits", strconv.Itoa(i+1)), filepath.Join(dir, strconv.Itoa(i+1), "main.tf")
		if err = errors.Join(err, os.CopyFS(commit, os.DirFS(recording.Top))); i+1 < len(demoSubjects) {
			err = errors.Join(err, os.Rename(earlier, filepath.Join(commit, "main.tf")))
		}
		hash := git.Hash(fmt.Sprintf("%x", sha1.Sum([]byte(subject))))
		recording.Snapshots = slices.Insert(recording.Snapshots, 0, git.Snapshot{Hash: hash, Author: "Operator", Subject: subject, Files: os.DirFS(commit)})
	}
	return recording, err
}
