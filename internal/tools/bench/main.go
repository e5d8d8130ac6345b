// Command bench measures `tfsift report --format json` on generated plans,
// against jq and against a full decode with terraform-json. Run it from the project's root.
//
//	go run ./internal/tools/bench [-runs N] [-only TEXT] [-keep DIR]
//
// With -apply it measures an exact apply against a plain plan and apply instead.
// That needs the engine and moto_server on PATH, and the AWS provider where init finds it.
//
//	go run ./internal/tools/bench -apply terraform [-runs N] [-only TEXT]
//
// With -history it measures what git adds in a repository of 10,000 commits.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

const (
	planFile  = "plan.json"
	rulesFile = ".tfsift.hcl"
)

func main() {
	runs := flag.Int("runs", 3, "take the best of `N` runs")
	only := flag.String("only", "", "run the cases whose name has `TEXT`")
	keep := flag.String("keep", "", "leave the generated plans in `DIR`")
	engine := flag.String("apply", "", "measure applying with `ENGINE`, terraform or tofu")
	history := flag.Bool("history", false, "measure reading git history")
	// The benchmark runs itself with these two. It must stay small, because on
	// Linux the peak memory of a process is never less than its parent's.
	write := flag.String("write", "", "only generate the case that `DIR` is named after")
	decode := flag.String("decode", "", "only decode `FILE` with terraform-json")
	flag.Parse()

	var err error
	switch {
	case *engine != "":
		err = compareApplies(os.Stdout, max(*runs, 1), *engine, *only)
	case *history:
		err = compareHistory(os.Stdout, max(*runs, 1))
	case *write != "":
		err = generate(*write)
	case *decode != "":
		err = decodeFully(*decode)
	default:
		err = benchmark(os.Stdout, max(*runs, 1), *only, *keep)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func decodeFully(file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return new(tfjson.Plan).UnmarshalJSON(text)
}

func benchmark(out io.Writer, runs int, only, dir string) error {
	scratch, err := os.MkdirTemp("", "tfsift-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if dir == "" {
		dir = scratch
	}
	programs, err := findPrograms(scratch)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s/%s, %d cores, %s, best of %d\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), runs)
	fmt.Fprintln(out, "| Case | Size | Diffs | Time | CPU | Memory | jq: time, memory | terraform-json: time, memory |")
	fmt.Fprintln(out, "|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, c := range cases {
		if !strings.Contains(c.name, only) {
			continue
		}
		row, err := programs.compare(c, filepath.Join(dir, c.dirName()), runs)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		fmt.Fprintln(out, row)
	}
	return nil
}

// programs has the paths of what is compared. Without jq, its path is empty.
type programs struct{ tfsift, jq, self string }

func findPrograms(scratch string) (p programs, err error) {
	p.tfsift = filepath.Join(scratch, "tfsift.exe") // Windows needs the suffix, and others do not mind it
	if output, err := exec.Command("go", "build", "-o", p.tfsift, "github.com/tfsift/tfsift").CombinedOutput(); err != nil {
		return p, fmt.Errorf("building tfsift: %w\n%s", err, output)
	}
	p.jq, _ = exec.LookPath("jq")
	p.self, err = os.Executable()
	return p, err
}

// compare writes a case into dir, and returns its row of the table.
func (p programs) compare(c benchCase, dir string, runs int) (string, error) {
	if output, err := exec.Command(p.self, "-write", dir).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	plan, err := os.Stat(filepath.Join(dir, planFile))
	if err != nil {
		return "", err
	}
	ours, err := measure(dir, runs, p.tfsift, "report", "--format", "json", planFile)
	if err != nil {
		return "", err
	}
	diffs, err := countDiffs(filepath.Join(dir, outputFile))
	if err != nil {
		return "", err
	}
	row := fmt.Sprintf("| %s | %.1f MB | %d | %.2f s | %.2f s | %.0f MB |",
		c.name, float64(plan.Size())/1e6, diffs, ours.wall.Seconds(), ours.cpu.Seconds(), float64(ours.memory)/1e6)
	for _, command := range [][]string{{p.jq, ".resource_changes|length", planFile}, {p.self, "-decode", planFile}} {
		if command[0] == "" {
			row += " not installed |"
			continue
		}
		theirs, err := measure(dir, runs, command[0], command[1:]...)
		if err != nil {
			return "", err
		}
		row += fmt.Sprintf(" %.1f×, %.1f× |", theirs.wall.Seconds()/ours.wall.Seconds(), float64(theirs.memory)/float64(ours.memory))
	}
	return row, nil
}
