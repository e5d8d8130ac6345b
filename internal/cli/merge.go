package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/userfile"
)

func (a *app) mergeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "merge [BASE OURS THEIRS]",
		Short: "Resolve a merge conflict in .tfsift.baseline.json",
		Long: `It keeps both sides' records, and needs no plan.
With three files it works as git's merge driver, and writes the result to OURS.`,
		Example: `  tfsift merge && git add .tfsift.baseline.json
  git config merge.tfsift.driver 'tfsift merge %O %A %B'`,
		RunE: func(_ *cobra.Command, files []string) error {
			switch len(files) {
			case 0:
				return a.resolveConflict(filepath.Join(a.dir, baseline.FileName))
			case 3:
				return mergeFiles(files[0], files[1], files[2])
			}
			return errors.New("merge takes no file, or three: BASE, OURS and THEIRS")
		},
	}
}

func (a *app) resolveConflict(file string) error {
	resolved := false
	err := userfile.Update(file, func(content []byte) ([]byte, error) {
		if content == nil {
			return nil, fmt.Errorf("there is no %s; name its root module with -C", file)
		}
		merged, err := baseline.ResolveConflict(file, content)
		resolved = string(merged) != string(content)
		return merged, err
	})
	switch {
	case err != nil:
	case resolved:
		a.say("Merged the records of both sides in %s. Mark it as resolved with `git add`.", file)
	default:
		a.say("%s has no conflict.", file)
	}
	return err
}

func mergeFiles(baseFile, ourFile, theirFile string) error {
	base, baseErr := os.ReadFile(baseFile)
	theirs, theirErr := os.ReadFile(theirFile)
	_, ourErr := os.Stat(ourFile)
	if err := errors.Join(baseErr, ourErr, theirErr); err != nil {
		return err
	}
	return userfile.Update(ourFile, func(ours []byte) ([]byte, error) { return baseline.Merge(baseline.FileName, base, ours, theirs) })
}
