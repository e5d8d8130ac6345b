package equiv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// comparer knows one kind of normalization.
type comparer struct {
	name string
	// about says in the manual what the comparer sees through.
	about string
	// why is the reason that a match gives.
	why       string
	parameter parameter
	// test is nil for the comparers that steer the walk over documents, lists and maps.
	test func(pair) Strength
	// reachesBytes lets a broad entry hold for secrets and scripts too.
	reachesBytes bool
}

// pair is two values that are not equal.
type pair struct {
	stored, asked model.Value
	argument      string
	at            place
}

// eitherWay reports whether one of the two values passes one test, and the other value the other.
func (p pair) eitherWay(one, other func(model.Value) bool) bool {
	inOrder, swapped := one(p.stored) && other(p.asked), one(p.asked) && other(p.stored)
	return inOrder || swapped
}

// parameter describes a comparer's argument. The zero parameter takes none.
type parameter struct {
	// example is shown where the argument is free text, which is then required.
	example string
	// choices lists the arguments, where there are few. The empty one makes it optional.
	choices []string
}

func (p parameter) check(name, argument string) error {
	takesNone := p.choices == nil && argument == ""
	switch {
	case p.example != "" && argument == "":
		return fmt.Errorf("%s needs an argument, as in %s", name, p.usage(name))
	case p.example != "" || slices.Contains(p.choices, argument) || takesNone:
		return nil
	}
	return fmt.Errorf("%s does not take the argument %q; write %s", name, argument, p.usage(name))
}

func (p parameter) usage(name string) string {
	if p.example != "" {
		return name + "(" + p.example + ")"
	}
	choices := p.choices
	if len(choices) == 0 {
		return name
	}
	if choices[0] == "" {
		return name + " or " + name + "(" + strings.Join(choices[1:], " / ") + ")"
	}
	return name + "(" + strings.Join(choices, " / ") + ")"
}

// normalizer rewrites text in one standard form, or refuses text that is not in its format.
type normalizer func(text, argument string) (string, bool)

// inOneForm returns the test that two scalars are equal once both are normalized.
func inOneForm(normalize normalizer) func(pair) Strength {
	return texts(func(stored, asked, argument string) Strength {
		a, ok := normalize(stored, argument)
		if !ok {
			return Different
		}
		b, ok := normalize(asked, argument)
		return provenIf(ok && a == b)
	})
}

// texts returns a test on the texts of two scalars.
func texts(test func(stored, asked, argument string) Strength) func(pair) Strength {
	return func(p pair) Strength {
		// Equal texts differ in type, which only the comparers of numbers and booleans speak of.
		if !p.stored.Scalar() || !p.asked.Scalar() || p.stored.Reveal() == p.asked.Reveal() {
			return Different
		}
		return test(p.stored.Reveal(), p.asked.Reveal(), p.argument)
	}
}

func provenIf(same bool) Strength {
	if same {
		return Proven
	}
	return Different
}

// unprovenIf is for values that most servers take for the same, so that only a user's own equivalence is certain of them.
func unprovenIf(same bool) Strength { return min(provenIf(same), unproven) }

// likelyIf is for a likeness that the values alone can never prove.
func likelyIf(same bool) Strength { return min(provenIf(same), Likely) }
