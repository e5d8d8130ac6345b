package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfsift/tfsift/internal/history/gittest"
)

const (
	historyCommits = 10_000
	historyFiles   = 200
	blocksPerFile  = 5
)

// sizes has the size of each resource, by file and block.
type sizes [historyFiles][blocksPerFile]int

func (s *sizes) file(f int) gittest.Files {
	var text strings.Builder
	for b, size := range s[f] {
		fmt.Fprintf(&text, "resource \"fake_thing\" \"f%d_%d\" {\n  name = \"${local.prefix}-%[1]d-%[2]d\"\n  size = %d\n  tags = { Team = var.team }\n}\n\n", f, b, size)
	}
	return gittest.Files{fmt.Sprintf("f%03d.tf", f): text.String()}
}

// longHistory writes a repository in which every commit resizes one resource. It returns the last sizes, and those some commits earlier.
func longHistory(dir string, unapplied int) (configured, applied sizes, err error) {
	var repo gittest.Repo
	first := gittest.Files{"inputs.tf": "variable \"team\" { default = \"shop\" }\nlocals { prefix = \"prod\" }\n"}
	for f := range historyFiles {
		for name, text := range configured.file(f) {
			first[name] = text
		}
	}
	last := repo.Commit("main", "Add the stack", first)
	for n := 1; n < historyCommits; n++ {
		if n == historyCommits-unapplied {
			applied = configured
		}
		f := n % historyFiles
		configured[f][n/historyFiles%blocksPerFile] = n
		last = repo.Commit("main", "Resize", configured.file(f), last)
	}
	if err := repo.Write(dir, "main"); err != nil {
		return configured, applied, err
	}
	_, err = gittest.Git(dir, "repack", "-adfq") // as a clone's objects are packed
	return configured, applied, err
}

func historyPlan(state, configured sizes) string {
	var changes []string
	for f := range historyFiles {
		for b := range blocksPerFile {
			object := func(s sizes) string {
				return fmt.Sprintf(`{"name":"prod-%d-%d","size":%d,"tags":{"Team":"shop"}}`, f, b, s[f][b])
			}
			action := "no-op"
			if state[f][b] != configured[f][b] {
				action = "update"
			}
			changes = append(changes, fmt.Sprintf(`{"address":"fake_thing.f%d_%d","mode":"managed","type":"fake_thing","name":"f%[1]d_%[2]d",`+
				`"provider_name":"fake","change":{"actions":[%q],"before":%s,"after":%s}}`, f, b, action, object(state), object(configured)))
		}
	}
	return `{"format_version":"1.2","terraform_version":"1.15.5","variables":{"team":{"value":"shop"}},"resource_changes":[` + strings.Join(changes, ",") + "]}"
}

// compareHistory measures what git adds to a report.
func compareHistory(out io.Writer, runs int) error {
	const edits, hotfixes = 20, 20
	dir, err := os.MkdirTemp("", "tfsift-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	programs, err := findPrograms(dir)
	if err != nil {
		return err
	}
	configured, applied, err := longHistory(dir, edits)
	if err != nil {
		return err
	}
	hotfixed := applied
	for f := range hotfixes {
		hotfixed[f*7][0] = -1
	}
	fmt.Fprintf(out, "%d commits, %d files, best of %d\n\n| Plan | --no-history | With history | Added | Added CPU |\n|---|--:|--:|--:|--:|\n", historyCommits, historyFiles, runs)
	for _, c := range []struct {
		name  string
		state sizes
	}{{"No change", configured}, {"20 edits", applied}, {"20 edits, and 20 hotfixes that take all commits to rule out", hotfixed}} {
		if err := os.WriteFile(filepath.Join(dir, planFile), []byte(historyPlan(c.state, configured)), 0o644); err != nil {
			return err
		}
		var costs [2]cost
		for i, flag := range []string{"--no-history", "--no-history=false"} {
			if costs[i], err = measure(dir, runs, programs.tfsift, "report", "--format", "json", flag, planFile); err != nil {
				return err
			}
		}
		if report, _ := os.ReadFile(filepath.Join(dir, outputFile)); strings.Contains(string(report), `"unconfirmed"`) {
			return fmt.Errorf("%s: history left an edit unconfirmed, so its time means nothing", c.name)
		}
		fmt.Fprintf(out, "| %s | %.2f s | %.2f s | %.2f s | %.2f s |\n", c.name,
			costs[0].wall.Seconds(), costs[1].wall.Seconds(), (costs[1].wall - costs[0].wall).Seconds(), (costs[1].cpu - costs[0].cpu).Seconds())
	}
	return nil
}
