package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/cli"
	"github.com/tfsift/tfsift/internal/history/gittest"
	"github.com/tfsift/tfsift/model"
)

// The recorded plan, its configuration, and the main.tf that was last applied, from the project's root.
const (
	recordedPlanFile = "testdata/cases/monday-a/plan.json"
	recordedConfig   = "testdata/cases/monday-a/config/"
	appliedMainFile  = "testdata/demo/1/main.tf"
)

const rootMainFile = `variable "db_password" { sensitive = true }
variable "log_days" {}

module "copy" {
  source      = "./copy"
  count       = %d
  db_password = var.db_password
  log_days    = var.log_days
}
`

// copies writes only the plan of count copies of the recorded stack.
func copies(count int) func(dir string) error {
	return func(dir string) error {
		plan, err := readRecordedPlan(recordedPlanFile)
		if err != nil {
			return err
		}
		return writePlanFile(dir, func(out io.Writer) { plan.writeCopies(out, count, "") })
	}
}

// copiesWithBaseline also writes their configuration and its git history, and gives state the baseline of the first commit.
func copiesWithBaseline(count int) func(dir string) error {
	return func(dir string) error {
		plan, err := readRecordedPlan(recordedPlanFile)
		if err != nil {
			return err
		}
		err = errors.Join(writeRepository(dir, count), writePlanFile(dir, func(out io.Writer) { plan.lastApplied().writeCopies(out, count, "") }))
		if err != nil {
			return err
		}
		stored, err := recordBaseline(dir)
		if err != nil {
			return err
		}
		_, err = gittest.Git(dir, "checkout", "--quiet", "main")
		return errors.Join(err, writePlanFile(dir, func(out io.Writer) { plan.writeCopies(out, count, stored) }))
	}
}

// writeRepository leaves the commit that was applied checked out. The branch main has the edits, and the file that asks for a baseline in state.
func writeRepository(dir string, count int) (err error) {
	read := func(file string) string {
		text, readErr := os.ReadFile(file)
		err = errors.Join(err, readErr)
		return string(text)
	}
	var repo gittest.Repo
	applied := repo.Commit("applied", "Add the stack", gittest.Files{
		".gitignore":                   planFile + "\n" + outputFile + "\n",
		"main.tf":                      fmt.Sprintf(rootMainFile, count),
		"copy/main.tf":                 read(appliedMainFile),
		"copy/providers.tf":            read(recordedConfig + "providers.tf"),
		"copy/modules/service/main.tf": read(recordedConfig + "modules/service/main.tf"),
	})
	repo.Commit("main", "Edit the stack", gittest.Files{
		"copy/main.tf": read(recordedConfig + "main.tf"), baseline.ResourceFileName: baseline.ResourceFile,
	}, applied)
	return errors.Join(err, repo.Write(dir, "applied"))
}

// recordBaseline returns the baseline of dir's plan as state would hold it. It goes through the baseline's file, which needs no engine.
func recordBaseline(dir string) (string, error) {
	if cli.RunAs("tfsift", []string{"record", "-C", dir, filepath.Join(dir, planFile)}, cli.Environment{Stdout: io.Discard, Stderr: os.Stderr}) != 0 {
		return "", errors.New("tfsift record failed")
	}
	store := baseline.Store{Dir: dir, Workspace: "default", Plan: &model.Plan{}}
	recorded, err := store.Load()
	if err != nil {
		return "", err
	}
	return recorded.EncodeForState(), os.Remove(store.File())
}
