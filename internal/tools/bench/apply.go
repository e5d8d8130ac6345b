package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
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
  count          = 50
  name           = "/bench/base/${count.index}"
  type           = "String"
  insecure_value = aws_vpc.main.id
}

resource "aws_ssm_parameter" "app" {
  count          = 50
  name           = "/bench/app/${count.index}"
  type           = "String"
  insecure_value = aws_ssm_parameter.base[count.index].name
  description    = count.index % 10 == 0 ? var.release : "stable"
}

output "versions" {
  value = aws_ssm_parameter.app[*].version
}
`

// builtInStack needs no provider, so it shows what tfsift itself and each start of the engine cost.
const builtInStack = `
variable "release" {}

resource "terraform_data" "item" {
  count = 200
  input = { name = "item-${count.index}", version = count.index % 20 == 0 ? var.release : "stable" }
}
`

// applyStack is a root module with the releases to measure in it. The first of them is the plain one.
type applyStack struct {
	name, source string
	releases     []release
}

// release is some commands that apply the next value of var.release.
type release struct {
	name     string
	commands [][]string
	// before and after are not measured, and may be nil.
	before, after func() error
}

type applyCost struct {
	reads int64
	cpu   time.Duration
}

type applyBench struct {
	engine, tfsift, cacheDir string
	mock                     *mock
	// number is that of the latest release.
	number int
}

// compareApplies prints the cost of exact applies with the baseline in state, against that of a plain plan and apply.
func compareApplies(out io.Writer, runs int, engine, only string) error {
	scratch, err := os.MkdirTemp("", "tfsift-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	programs, err := findPrograms(scratch)
	if err != nil {
		return err
	}
	b := applyBench{engine: engine, tfsift: programs.tfsift, cacheDir: filepath.Join(scratch, "cache")}
	if b.mock, err = startMock(); err != nil {
		return err
	}
	defer b.mock.stop()
	if err := b.mock.replaceAWS(b.cacheDir); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s, best of %d\n\n| Stack | Release | Reads | CPU |\n|---|---|--:|--:|\n", engine, runs)
	for i, stack := range b.stacks() {
		if !strings.Contains(stack.name, only) {
			continue
		}
		dir := filepath.Join(scratch, strconv.Itoa(i))
		costs, err := b.compare(stack, dir, runs)
		if err != nil {
			return fmt.Errorf("%s: %w", stack.name, err)
		}
		for i, cost := range costs {
			reads := "None"
			if plain := costs[0].reads; plain > 0 {
				reads = fmt.Sprintf("%d, %.2f×", cost.reads, float64(cost.reads)/float64(plain))
			}
			fmt.Fprintf(out, "| %s | %s | %s | %.2f s, %.2f× |\n", stack.name, stack.releases[i].name, reads, cost.cpu.Seconds(), cost.cpu.Seconds()/costs[0].cpu.Seconds())
		}
		if stack.source == awsStack {
			return b.printBaselineSize(out, dir)
		}
	}
	return nil
}

func (b *applyBench) stacks() []applyStack {
	plain := release{name: "Plain plan and apply", commands: [][]string{{b.engine, "plan", "-out=tfplan"}, {b.engine, "apply", "tfplan"}}}
	exact := func(selection ...string) [][]string {
		return [][]string{append([]string{b.tfsift, "apply", "--engine", b.engine, "--auto-approve"}, selection...)}
	}
	keepHotfix := exact("--ignore", "path:insecure_value")
	emptyCache := func() error { return errors.Join(os.RemoveAll(b.cacheDir), b.makeHotfix()) }
	return []applyStack{
		{"200 terraform_data, 10 edited", builtInStack, []release{
			plain,
			{name: "One edit ignored", commands: exact("--ignore", "address:terraform_data.item[0]")},
			{name: "Nothing ignored", commands: exact()},
		}},
		{"101 on AWS, 5 edited", awsStack, []release{
			plain,
			{"New drift, empty cache", keepHotfix, emptyCache, b.checkHotfix},
			{"New drift", keepHotfix, b.makeHotfix, b.checkHotfix},
			{"No new drift", keepHotfix, nil, b.checkHotfix},
		}},
	}
}

// compare sets a stack up in a new repository, and returns the least cost of each of its releases.
func (b *applyBench) compare(stack applyStack, dir string, runs int) ([]applyCost, error) {
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "main.tf"), []byte(stack.source), 0o600)); err != nil {
		return nil, err
	}
	_, err := b.measure(dir, release{commands: [][]string{
		{b.engine, "init"}, {b.tfsift, "init", "--engine", b.engine},
		{"git", "init"}, {"git", "add", "*.tf"}, {"git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "-m", "Start"},
		{b.tfsift, "apply", "--engine", b.engine, "--auto-approve"},
	}})
	if err != nil {
		return nil, err
	}
	best := make([]applyCost, len(stack.releases))
	for run := range runs {
		for i, r := range stack.releases {
			cost, err := b.measure(dir, r)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", r.name, err)
			}
			if run == 0 {
				best[i] = cost
			}
			best[i] = applyCost{min(best[i].reads, cost.reads), min(best[i].cpu, cost.cpu)}
		}
	}
	return best, nil
}

// measure returns what the commands of a release cost together.
func (b *applyBench) measure(dir string, r release) (total applyCost, err error) {
	if r.before != nil {
		err = r.before()
	}
	b.number++
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, "terraform.tfvars"), fmt.Appendf(nil, `release = "r%d"`, b.number), 0o600)); err != nil {
		return total, err
	}
	readsBefore := b.mock.reads.Load()
	for _, command := range r.commands {
		used, err := measureOnce(dir, command[0], command[1:])
		if err != nil {
			return total, err
		}
		total.cpu += used.cpu
	}
	if total.reads = b.mock.reads.Load() - readsBefore; r.after != nil {
		err = r.after()
	}
	return total, err
}

// hotfixed is a parameter that each release edits too.
const hotfixed = "/bench/app/0"

func (b *applyBench) makeHotfix() error {
	_, err := b.mock.ssm("PutParameter", `{"Name":%q,"Value":"hotfix-%d","Type":"String","Overwrite":true,"Description":"r%[2]d"}`, hotfixed, b.number)
	return err
}

func (b *applyBench) checkHotfix() error {
	parameter, err := b.mock.ssm("GetParameter", `{"Name":%q}`, hotfixed)
	if err == nil && !strings.Contains(parameter, "hotfix") {
		return errors.New("the hotfix was undone")
	}
	return err
}
