// Command manual writes the man pages and shell completions of a release into a directory.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"github.com/tfsift/tfsift/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manual DIR")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(dir string) error {
	pages, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(pages, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root := cli.Command(cli.Environment{})
	root.DisableAutoGenTag = true
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Source: "tfsift", Manual: "tfsift manual"}, pages),
		root.GenBashCompletionFileV2(filepath.Join(completions, "tfsift.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_tfsift")),
		root.GenFishCompletionFile(filepath.Join(completions, "tfsift.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "tfsift.ps1")),
	)
}
