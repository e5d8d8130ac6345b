package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

const outputFile = "output.txt"

// cost is what a process used. Memory is its peak resident size in bytes.
type cost struct {
	wall, cpu time.Duration
	memory    int64
}

// measure returns the least of each cost over several runs in dir, and leaves the output there.
func measure(dir string, runs int, program string, args ...string) (best cost, err error) {
	for i := range runs {
		run, err := measureOnce(dir, program, args)
		if err != nil {
			return cost{}, err
		}
		if i == 0 {
			best = run
		}
		best = cost{min(best.wall, run.wall), min(best.cpu, run.cpu), min(best.memory, run.memory)}
	}
	return best, nil
}

func measureOnce(dir, program string, args []string) (cost, error) {
	output, err := os.Create(filepath.Join(dir, outputFile))
	if err != nil {
		return cost{}, err
	}
	defer output.Close()
	var complaints bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, &complaints
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, &complaints)
	}
	state := cmd.ProcessState
	return cost{time.Since(start), state.UserTime() + state.SystemTime(), peakMemory(state)}, nil
}

// countDiffs shows that the work was done.
func countDiffs(report string) (int64, error) {
	file, err := os.Open(report)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	for decoder := jsontext.NewDecoder(file); ; {
		if decoder.StackDepth() == 2 && decoder.PeekKind() == ']' && decoder.StackPointer().Parent() == "/diffs" {
			_, count := decoder.StackIndex(2)
			return count, nil
		}
		if _, err := decoder.ReadToken(); err != nil {
			return 0, fmt.Errorf("finding the report's diffs: %w", err)
		}
	}
}
