package persist

import (
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// editBaseline changes the file, and adds what it did to edits unless that is nil.
func editBaseline(r *rootmodule.Root, edits *[]model.FileEdit, edit func(*baseline.Baseline)) error {
	done, err := r.Store().UpdateFile(edit)
	if err == nil && edits != nil {
		*edits = append(*edits, done)
	}
	return err
}

// Record adds to what was recorded with the rule, so that undoing the rule undoes this too.
func (a *AddedRule) Record(r *rootmodule.Root, recording baseline.Recording) error {
	return recordFor(a.Rule, r, recording, &a.edits)
}

// recordFor records the instances that a rule reaches.
func recordFor(rule model.Rule, r *rootmodule.Root, recording baseline.Recording, edits *[]model.FileEdit) error {
	recording.Whole, recording.Only = false, func(address model.Address) bool { return rule.Selector.Reaches(address, "") }
	return editBaseline(r, edits, func(b *baseline.Baseline) { b.Record(recording) })
}
