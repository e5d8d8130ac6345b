package model

import (
	"slices"
)

// InputKind says what a configuration reads that the operator does not supply.
type InputKind string

// The kinds of input.
const (
	DataSource InputKind = "data_source" // remote state included
	Clock      InputKind = "clock"       // a rotation or renewal that is due
	Machine    InputKind = "machine"     // the checkout's path or line endings
	Function   InputKind = "function"    // one whose result differs in every run
)

// ChangedInput is the source of a diff whose origin is [Input].
type ChangedInput struct {
	Kind InputKind
	// Source is printable, such as "data.aws_ami.ubuntu.id", "path.cwd" or "timestamp()".
	Source string
	// Old and New are its answers. Both are unset where they are not known.
	Old, New Value
}

// Formula stands for how a value is written, with each input left open. While it stays the same, only an input can change the value.
type Formula struct {
	// Names lead from the instance to the expression, as tags and Owner do. The formula of count and for_each has none.
	Names []string
	// Split is set where each key in the value has a formula of its own, or reads no input.
	Split  bool
	Digest Digest
	// Inputs has what it reads. A data source comes after the inputs that its arguments read.
	Inputs []InputRead
	// Secret is set where a secret went into the digest.
	Secret bool
	// Partial is set where the value also depends on something that is not at hand, so that the digest proves nothing.
	Partial bool
}

// InputRead is one input that an expression reads.
type InputRead struct {
	Kind InputKind
	// Source is as in [ChangedInput].
	Source string
	// Answer is the part that is read of a data source.
	Answer Reference
	// IsPlanTime is set for plantimestamp(), the one input that a plan knows and that differs in the next plan.
	IsPlanTime bool
}

// Reach compares a path with the formula's names. It returns how many steps lie below the formula's
// expression, which is negative for a path that ends above it, and false for a path that leads elsewhere.
func (f *Formula) Reach(path Path) (below int, related bool) {
	steps := path.steps
	if len(f.Names) == 0 || len(steps) == 0 {
		return 0, len(f.Names) == len(steps)
	}
	for _, name := range f.Names {
		// Names leave out the index of a single nested block.
		for len(steps) > 0 && !steps[0].IsNamed() {
			steps = steps[1:]
		}
		if len(steps) == 0 {
			return -1, true
		}
		if steps[0].Name != name {
			return 0, false
		}
		steps = steps[1:]
	}
	return len(steps), true
}

// FormulaAt returns that of the narrowest expression around a place, if it reads an input, and how far the place lies below it.
func FormulaAt(formulas []Formula, path Path) (narrowest *Formula, below int) {
	for i := range formulas {
		if steps, related := formulas[i].Reach(path); related && steps >= 0 {
			narrowest, below = &formulas[i], steps
		}
	}
	if narrowest != nil && narrowest.Split && slices.ContainsFunc(path.steps[len(path.steps)-below:], Step.IsNamed) {
		return nil, 0
	}
	return narrowest, below
}

// IsDue reports whether the diff is a rotation or renewal that is due.
func (d *Diff) IsDue() bool {
	return d.Planned && !d.KnockOn() && d.Origin == Input && d.Input != nil && d.Input.Kind == Clock
}

// DataInstances returns the instances of a data source that a reference reads.
func (p *Plan) DataInstances(read Reference) []Address {
	if !read.Instance.IsZero() {
		return []Address{read.Instance}
	}
	return slices.DeleteFunc(slices.Clone(p.DataSources), func(address Address) bool { return !read.Reaches(address) })
}

// Answer returns what an input reads of a data source's present answer: a list for several instances, and nothing for a deferred read.
func (p *Plan) Answer(input InputRead) Value {
	if p.Objects == nil {
		return Value{}
	}
	var answers []Value
	for _, address := range p.DataInstances(input.Answer) {
		answers = append(answers, p.Objects.Object(address).At(input.Answer.Path.Steps()...))
	}
	if len(answers) == 1 {
		return answers[0]
	}
	return ListValue(answers...)
}
