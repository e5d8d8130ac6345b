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
	fmt.Fprintf(out, "%s, best of %d\n\n", engine, runs)
	fmt.Fprintln(out, "| Resources | Changing | Plain: reads, CPU | tfsift: reads, CPU | Reads | CPU | CPU, empty cache |\n|--:|--:|--:|--:|--:|--:|--:|")
	for _, pairs := range []int{20, 100} {
		stack := applyBench{mock: mock, dir: filepath.Join(scratch, fmt.Sprint(pairs)), cacheDir: cacheDir, engine: engine, tfsift: programs.tfsift, pairs: pairs}
		c, err := stack.compare(runs)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "| %d | %d | %d, %.1f s | %d, %.1f s | %.2f× | %.2f× | %.2f× |\n", 2*pairs+1, pairs/10,
			c.plain.reads, c.plain.cpu.Seconds(), c.exact.reads, c.exact.cpu.Seconds(), float64(c.exact.reads)/float64(c.plain.reads),
			c.exact.cpu.Seconds()/c.plain.cpu.Seconds(), c.uncached.cpu.Seconds()/c.plain.cpu.Seconds())
	}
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

// applyCosts has those of a plain plan and apply, of tfsift's, and of tfsift's with no schemas in its cache.
type applyCosts struct{ plain, exact, uncached applyCost }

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
		best = applyCosts{best.plain.least(c.plain), best.exact.least(c.exact), best.uncached.least(c.uncached)}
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
	if c.uncached, err = b.releaseOverHotfix(); err != nil {
		return c, err
	}
	c.exact, err = b.releaseOverHotfix()
	return c, err
}

func (c applyCost) least(other applyCost) applyCost {
	return applyCost{min(c.reads, other.reads), min(c.cpu, other.cpu)}
}

// releaseOverHotfix has tfsift keep an outside change of a parameter that the release edits too.
func (b *applyBench) releaseOverHotfix() (applyCost, error) {
	name := fmt.Sprintf("/bench/%d/app/0", b.pairs)
	if _, err := b.mock.ssm("PutParameter", `{"Name":%q,"Value":"hotfix","Type":"String","Overwrite":true,"Description":"r%d"}`, name, b.releases); err != nil {
		return applyCost{}, err
	}
	used, err := b.release([]string{b.tfsift, "apply", "--engine", b.engine, "--auto-approve", "--ignore", "path:insecure_value"})
	if err != nil {
		return used, err
	}
	parameter, err := b.mock.ssm("GetParameter", `{"Name":%q}`, name)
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
