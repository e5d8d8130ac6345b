package export

import (
	"maps"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// trial makes shared edits in a copy of the sources and evaluates it, to see what they change.
type trial struct {
	export    *draft
	before    evaluated
	adoptions map[attributeOf]adoption
}

// evaluated is sources with their values.
type evaluated struct {
	sources *tfconfig.Sources
	config  *eval.Config
}

// harmless returns the shared edits that change only what is adopted. Of the others it says what else they would change.
func (x *draft) harmless(proposed []*sharedEdit) []*sharedEdit {
	if len(proposed) == 0 {
		return nil
	}
	if len(x.sources.Warnings()) > 0 {
		x.refuseShared(proposed, "may also change what is in a file that could not be read")
		return nil
	}
	t := trial{export: x, before: x.evaluate(x.sources, x.assignments), adoptions: map[attributeOf]adoption{}}
	for _, e := range proposed {
		t.adoptions[e.adoption.place()] = e.adoption
	}
	readers := x.readers()
	// Most edits harm nothing, so they are tried together. Only what they harm is looked at for each.
	for {
		harmed, fit := t.harmed(proposed, readers)
		if fit && len(harmed) == 0 {
			return proposed
		}
		var harmless []*sharedEdit
		for _, same := range groupBy(proposed, (*sharedEdit).key) {
			if changed, _ := t.harmed(same, harmed); len(changed) > 0 {
				x.refuseShared(same, "would also change "+phrase.List(listed, changed, reader.String))
			} else {
				harmless = append(harmless, same...)
			}
		}
		if len(harmless) == len(proposed) {
			x.refuseShared(proposed, "does not go together with the other adopted values")
			return nil
		}
		proposed = harmless
	}
}

func (x *draft) refuseShared(refused []*sharedEdit, why string) {
	for _, e := range refused {
		x.refused[e.adoption.place()] = true
		x.note("%s: %s is not adopted: it is set at %s, and %s there %s.", e.adoption.Address, e.valueChange.path, e.at, describeWriting(e.valueChange.to), why)
	}
}

func describeWriting(v model.Value) string {
	if v.Unset() {
		return "removing it"
	}
	return "writing " + describe(v)
}

// harmed returns the readers that the edits change in a way that was not asked for. If the edits do not fit together, that is all of them.
func (t trial) harmed(proposed []*sharedEdit, readers []reader) (harmed []reader, fit bool) {
	all := distinctEdits(proposed)
	after, err := t.export.evaluateWith(all.allSplices())
	if err != nil {
		return readers, false
	}
	for _, r := range readers {
		if r.formula(t.before) != r.formula(after) && !t.movesAsAdopted(r, after) {
			harmed = append(harmed, r)
		}
	}
	return harmed, true
}

// movesAsAdopted reports whether an adopted attribute gains only values that it is to gain, and loses no more than it is to lose.
// So a variable that sets both from_port and to_port is not adopted for one of them.
func (t trial) movesAsAdopted(r reader, after evaluated) bool {
	a, adopted := t.adoptions[attributeOf{r.instance, r.member}]
	if !adopted {
		return false
	}
	path := model.AttributePath(a.Attribute)
	moved := scalarsGained(t.before.config.Locate(a.Address, path).Value, after.config.Locate(a.Address, path).Value)
	wanted, spareLosses := scalarsGained(a.From, a.To), 0
	for _, n := range wanted {
		spareLosses += max(-n, 0)
	}
	for scalar, n := range moved {
		if spareLosses -= max(-n, 0); n > max(wanted[scalar], 0) {
			return false
		}
	}
	return spareLosses >= 0
}

// scalarsGained counts how much more often each scalar stands under its keys in to than in from.
// It leaves positions out, because a provider reorders sets.
func scalarsGained(from, to model.Value) map[string]int {
	counts := map[string]int{}
	var count func(keys string, v model.Value, by int)
	count = func(keys string, v model.Value, by int) {
		if parsed, _, isDocument := document.Parse(v.Reveal()); isDocument {
			v = parsed
		}
		for _, item := range v.Items() {
			count(keys, item, by)
		}
		for _, entry := range v.Entries() {
			count(keys+"\x00"+entry.Key, entry.Value, by)
		}
		if v.Scalar() || v.Unknown() {
			counts[keys+"="+v.Reveal()] += by
		}
	}
	count("", from, -1)
	count("", to, 1)
	return counts
}

// distinctEdits joins the edits. Those that several instances ask for alike count once.
func distinctEdits(proposed []*sharedEdit) (all edits) {
	for _, same := range groupBy(proposed, (*sharedEdit).key) {
		all.add(same[0].edits)
	}
	return all
}

// evaluate leaves the plan's outline out, which would stand in for whatever has been edited.
func (x *draft) evaluate(sources *tfconfig.Sources, assignments map[string]*tfconfig.Attribute) evaluated {
	plan := *x.plan
	plan.Outline = nil
	return evaluated{sources, eval.WithAssignments(sources, &plan, assignments)}
}

func (x *draft) evaluateWith(splices []edit.Splice) (evaluated, error) {
	edited := map[string]*tfconfig.File{}
	for _, inFile := range groupBy(splices, func(s edit.Splice) *tfconfig.File { return s.File }) {
		f, err := edit.Apply(inFile[0].File, inFile)
		if err != nil {
			return evaluated{}, err
		}
		edited[f.Name] = f
	}
	sources, assignments := x.sources.With(edited), maps.Clone(x.assignments)
	for name, a := range assignments {
		if declared := x.sources.Root().Variables[name]; a == declared.Attributes["default"] {
			assignments[name] = sources.Root().Variables[name].Attributes["default"]
		} else if f := edited[a.File.Name]; f != nil {
			assignments[name] = f.Top.Attributes[name]
		}
	}
	return x.evaluate(sources, assignments), nil
}
