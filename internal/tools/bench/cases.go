package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// benchCase is a plan of count instances, and a number of rules for it.
type benchCase struct {
	name     string
	count    int
	instance func(n int) instance
	rules    int
}

// Each case stands beside one of a tenth its size, which shows how the cost grows.
var cases = []benchCase{
	{"5,000 resources", 5_000, estate(20), 0},
	{"50,000 resources", 50_000, estate(20), 0},
	{"5,000 all changed", 5_000, estate(1), 0},
	{"50,000 all changed", 50_000, estate(1), 0},
	{"set of 1,000", 1, firewallOf(1_000), 0},
	{"set of 10,000", 1, firewallOf(10_000), 0},
	{"policy of 0.5 MB", 1, policyOf(500_000), 0},
	{"policy of 5 MB", 1, policyOf(5_000_000), 0},
	{"5,000 all changed, 100 rules", 5_000, estate(1), 100},
	{"5,000 all changed, 1,000 rules", 5_000, estate(1), 1_000},
}

// dirName is the name of the directory that holds the case.
func (c benchCase) dirName() string { return strings.NewReplacer(",", "", " ", "-").Replace(c.name) }

// generate writes the case that dir is named after.
func generate(dir string) error {
	at := slices.IndexFunc(cases, func(c benchCase) bool { return c.dirName() == filepath.Base(dir) })
	if at < 0 {
		return fmt.Errorf("%s is not named after a case", dir)
	}
	c := cases[at]
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if c.rules > 0 {
		if err := os.WriteFile(filepath.Join(dir, rulesFile), []byte(rules(c.rules)), 0o644); err != nil {
			return err
		}
	}
	file, err := os.Create(filepath.Join(dir, planFile))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	writePlan(out, c.count, c.instance)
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
