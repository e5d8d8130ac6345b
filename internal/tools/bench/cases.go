package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// benchCase writes a plan, and whatever else the case needs, into a directory.
type benchCase struct {
	name  string
	write func(dir string) error
}

// Each case stands beside one of a tenth its size, which shows how the cost grows.
var cases = []benchCase{
	{"112 copies of a real stack", copies(112)},
	{"1,112 copies of a real stack", copies(1_112)},
	{"112 copies, with baseline and git", copiesWithBaseline(112)},
	{"1,112 copies, with baseline and git", copiesWithBaseline(1_112)},
	{"5,000 resources", generated(5_000, estate(20), 0)},
	{"50,000 resources", generated(50_000, estate(20), 0)},
	{"5,000 all changed", generated(5_000, estate(1), 0)},
	{"50,000 all changed", generated(50_000, estate(1), 0)},
	{"set of 1,000", generated(1, firewallOf(1_000), 0)},
	{"set of 10,000", generated(1, firewallOf(10_000), 0)},
	{"policy of 0.5 MB", generated(1, policyOf(500_000), 0)},
	{"policy of 5 MB", generated(1, policyOf(5_000_000), 0)},
	{"5,000 all changed, 100 rules", generated(5_000, estate(1), 100)},
	{"5,000 all changed, 1,000 rules", generated(5_000, estate(1), 1_000)},
}

// dirName is the name of the directory that holds the case.
func (c benchCase) dirName() string { return strings.NewReplacer(",", "", " ", "-").Replace(c.name) }

// generate writes the case that dir is named after.
func generate(dir string) error {
	at := slices.IndexFunc(cases, func(c benchCase) bool { return c.dirName() == filepath.Base(dir) })
	if at < 0 {
		return fmt.Errorf("%s is not named after a case", dir)
	}
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	return cases[at].write(dir)
}

// generated writes a plan of count instances, and a number of rules for it.
func generated(count int, instanceAt func(int) instance, ruleCount int) func(dir string) error {
	return func(dir string) (err error) {
		if ruleCount > 0 {
			err = os.WriteFile(filepath.Join(dir, rulesFile), []byte(rules(ruleCount)), 0o644)
		}
		return errors.Join(err, writePlanFile(dir, func(out io.Writer) { writePlan(out, count, instanceAt) }))
	}
}

func writePlanFile(dir string, write func(io.Writer)) error {
	file, err := os.Create(filepath.Join(dir, planFile))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	write(out)
	return errors.Join(out.Flush(), file.Close())
}

// rules returns rules for one module each, and wildcard rules that every diff must be tried against.
func rules(count int) string {
	var text strings.Builder
	for n := range count {
		selector := fmt.Sprintf(`address:module.stack[%d] path:tags["Audit"]`, n/2)
		if n%2 == 1 {
			selector = fmt.Sprintf(`type:aws_* path:tags["Team%d*"]`, n)
		}
		fmt.Fprintf(&text, "rule \"r%d\" {\n  selector = %q\n  reason   = \"The platform sets it.\"\n}\n", n, selector)
	}
	return text.String()
}
