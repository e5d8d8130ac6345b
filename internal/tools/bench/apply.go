package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// awsStack has parameters that read one another and a network. One in twenty has the release in its description.
const awsStack = `
provider "aws" {
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

variable "release" {}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_ssm_parameter" "base" {
  count          = %[1]d
  name           = "/bench/%[1]d/base/${count.index}"
  type           = "String"
  insecure_value = aws_vpc.main.id
}

resource "aws_ssm_parameter" "app" {
  count          = %[1]d
  name           = "/bench/%[1]d/app/${count.index}"
  type           = "String"
  insecure_value = aws_ssm_parameter.base[count.index].name
  description    = count.index %% 10 == 0 ? var.release : "stable"
}

output "versions" {
  value = aws_ssm_parameter.app[*].version
}
`

// compareApplies prints the cost of an exact apply against that of a plain plan and apply, on a mock of AWS.
func compareApplies(out io.Writer, runs int, engine string) error {
	scratch, err := os.MkdirTemp("", "tfsift-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	programs, err := findPrograms(scratch)
	if err != nil {
		return err
	}
	mock, err := startMock()
	if err != nil {
		return err
	}
	defer mock.stop()
	cacheDir := filepath.Join(scratch, "cache")
	if err := mock.replaceAWS(cacheDir); err != nil {
		return err
	}
	stack := applyBench{mock: mock, dir: filepath.Join(scratch, "stack"), cacheDir: cacheDir, engine: engine, tfsift: programs.tfsift, pairs: 50}
	c, err := stack.compare(runs)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s, %d resources, best of %d\n\n| Release | Reads | CPU |\n|---|--:|--:|\n", engine, 2*stack.pairs+1, runs)
	row := func(name string, cost applyCost) {
		fmt.Fprintf(out, "| %s | %d, %.2f× | %.1f s, %.1f× |\n", name,
			cost.reads, float64(cost.reads)/float64(c.plain.reads), cost.cpu.Seconds(), cost.cpu.Seconds()/c.plain.cpu.Seconds())
	}
	row("Plain plan and apply", c.plain)
	row("No new drift", c.oldHotfix)
	row("New drift", c.newHotfix)
	row("New drift, empty cache", c.uncached)
	return nil
}

type applyBench struct {
	mock            *mock
	dir, cacheDir   string
	engine, tfsift  string
	pairs, releases int
}

type applyCost struct {
	reads int64
	cpu   time.Duration
}

// applyCosts has those of a plain plan and apply, and of tfsift's: over a hotfix that state has already,
// over a new one, and over a new one with no schemas in its cache.
type applyCosts struct{ plain, oldHotfix, newHotfix, uncached applyCost }

func (b *applyBench) compare(runs int) (best applyCosts, err error) {
	err = errors.Join(os.Mkdir(b.dir, 0o700), os.WriteFile(filepath.Join(b.dir, "main.tf"), fmt.Appendf(nil, awsStack, b.pairs), 0o600))
	if err == nil {
		_, err = b.release([]string{b.engine, "init"}, []string{b.engine, "apply", "-auto-approve"})
	}
	for i := 0; i < runs && err == nil; i++ {
		var c applyCosts
		if c, err = b.compareOnce(); i == 0 {
			best = c
		}
		best = applyCosts{best.plain.least(c.plain), best.oldHotfix.least(c.oldHotfix), best.newHotfix.least(c.newHotfix), best.uncached.least(c.uncached)}
	}
	return best, err
}

func (b *applyBench) compareOnce() (c applyCosts, err error) {
	if c.plain, err = b.release([]string{b.engine, "plan", "-out=tfplan"}, []string{b.engine, "apply", "tfplan"}); err != nil {
		return c, err
	}
	if err := os.RemoveAll(b.cacheDir); err != nil {
		return c, err
	}
	if c.uncached, err = b.releaseOverNewHotfix(); err != nil {
		return c, err
	}
	if c.newHotfix, err = b.releaseOverNewHotfix(); err != nil {
		return c, err
	}
	c.oldHotfix, err = b.releaseOverHotfix()
	return c, err
}

func (c applyCost) least(other applyCost) applyCost {
	return applyCost{min(c.reads, other.reads), min(c.cpu, other.cpu)}
}

// hotfixed is a parameter that each release edits too.
func (b *applyBench) hotfixed() string { return fmt.Sprintf("/bench/%d/app/0", b.pairs) }

func (b *applyBench) releaseOverNewHotfix() (applyCost, error) {
	const request = `{"Name":%q,"Value":"hotfix","Type":"String","Overwrite":true,"Description":"r%d"}`
	if _, err := b.mock.ssm("PutParameter", request, b.hotfixed(), b.releases); err != nil {
		return applyCost{}, err
	}
	return b.releaseOverHotfix()
}

// releaseOverHotfix has tfsift keep the outside change of a parameter.
func (b *applyBench) releaseOverHotfix() (applyCost, error) {
	used, err := b.release([]string{b.tfsift, "apply", "--engine", b.engine, "--auto-approve", "--ignore", "path:insecure_value"})
	if err != nil {
		return used, err
	}
	parameter, err := b.mock.ssm("GetParameter", `{"Name":%q}`, b.hotfixed())
	if err == nil && !strings.Contains(parameter, "hotfix") {
		err = errors.New("the hotfix was undone")
	}
	return used, err
}

// release runs commands with the next release's number, and returns what they cost together.
func (b *applyBench) release(commands ...[]string) (total applyCost, err error) {
	b.releases++
	if err := os.WriteFile(filepath.Join(b.dir, "terraform.tfvars"), fmt.Appendf(nil, `release = "r%d"`, b.releases), 0o600); err != nil {
		return total, err
	}
	before := b.mock.reads.Load()
	for _, command := range commands {
		used, err := measureOnce(b.dir, command[0], command[1:])
		if err != nil {
			return total, err
		}
		total.cpu += used.cpu
	}
	total.reads = b.mock.reads.Load() - before
	return total, nil
}
