package export

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// adopt asks for the live value wherever a rule holds, and wherever a normalization is certain.
func (x exporter) adopt() error {
	catalogue, err := equiv.New(x.root.Rules.Equivalences)
	if err != nil {
		return err
	}
	causes := map[model.DiffID]bool{}
	for i := range x.root.Diffs {
		for _, id := range x.root.Diffs[i].CausedBy {
			causes[id] = true
		}
	}
	adopted := map[model.Address][]*model.Diff{}
	for i := range x.root.Diffs {
		if d := &x.root.Diffs[i]; d.Planned && x.adoptable(d) || !d.Planned && x.turnsEmpty(d, causes[d.ID] || d.Ruling.Standing == model.Holds) {
			adopted[d.Address] = append(adopted[d.Address], d)
		}
	}
	var adoptions []Adoption
	for i := range x.root.Plan.Changes {
		if change := &x.root.Plan.Changes[i]; change.Deposed == "" && len(adopted[change.Address]) > 0 {
			adoptions = append(adoptions, x.adoptionsOf(change, adopted[change.Address], catalogue)...)
		}
	}
	x.Adopt(adoptions)
	return nil
}

// documentParser gives both documents one form, so that only what means something else is rewritten.
func documentParser(catalogue *equiv.Catalogue, change *model.Change) func(model.Path, string, string) (model.Value, model.Value, bool) {
	return func(path model.Path, fromText, toText string) (from, to model.Value, ok bool) {
		from, _, fromParsed := document.Parse(fromText)
		to, _, toParsed := document.Parse(toText)
		site := equiv.Site{Type: change.Address.Type(), Address: change.Address, Steps: path.Steps(), Resource: change.Desired}
		if a, b := catalogue.Canonical(site, from), catalogue.Canonical(site, to); !a.Equal(b) {
			from, to = a, b
		}
		return from, to, fromParsed && toParsed
	}
}

func (x exporter) adoptable(d *model.Diff) bool {
	switch standing := d.Ruling.Standing; {
	case d.KnockOn() || d.Address.Mode() != model.Managed || d.Deposed != "":
	case standing == model.Holds && d.Event():
		x.Note("%s is not adopted: a %s has no live value to write.", d.Address, d.Action)
	case standing == model.Holds, d.Noise():
		return true
	case d.Ruling.Rule == nil || !d.Ruling.Rule.Selector.Matches(d):
	case standing == model.Lapsed:
		x.Note("%s is not adopted: that would undo your edit.", d.ID)
	case standing == model.Asks:
		x.Note("%s is not adopted: it may be an edit of yours. If it is none, say so with `tfsift rule add --not-edited`.", d.ID)
	}
	return false
}

// turnsEmpty reports whether d is an argument that was left out and is read back empty, so that writing it so ends the diff.
// Most such diffs are harmless, so beside rules only those are written that matter: a rule holds them, or they cause others.
func (x exporter) turnsEmpty(d *model.Diff, matters bool) bool {
	if !d.Noise() || d.KnockOn() || d.Address.Mode() != model.Managed || len(d.Path.Steps()) != 1 || !d.Previous.Unset() || !d.Live.Empty() || d.Sensitive() ||
		x.root.Config.Setting(d.Address, d.Path).Presence != model.NotWritten {
		return false
	}
	// An empty list may conflict with another argument, and without a schema it may be blocks.
	isMap := d.Live.Kind() == model.Map && (matters || len(x.root.Rules.Rules) == 0)
	if shape := x.root.Schemas[d.Address.Type()].At(d.Path); shape != nil {
		return shape.Settable && !shape.Block && (isMap || d.Live.Kind() == model.List && matters)
	}
	return isMap
}

func (x exporter) adoptionsOf(change *model.Change, diffs []*model.Diff, catalogue *equiv.Catalogue) (adoptions []Adoption) {
	held := map[model.DiffID]bool{}
	for _, d := range diffs {
		held[d.ID] = true
	}
	merged, err := x.root.Classifier.Merge(change, func(id model.DiffID) bool { return held[id] })
	if err != nil {
		x.Note("%s is not adopted: %v.", change.Address, err)
		return nil
	}
	for _, d := range diffs {
		name := d.Path.Attribute()
		a := Adoption{
			Address: change.Address, Attribute: name, From: change.Desired.Get(name), To: merged.Get(name), Parse: documentParser(catalogue, change),
		}
		if !d.Planned {
			a.From, a.To = d.Previous, d.Live
		}
		if !slices.ContainsFunc(adoptions, func(other Adoption) bool { return other.Attribute == name }) {
			adoptions = append(adoptions, a)
		}
	}
	return adoptions
}
