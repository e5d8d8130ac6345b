package persist

import (
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// Recording returns the root's review with nothing applied and nothing answered.
func Recording(r *rootmodule.Root, covering *rules.Set) baseline.Recording {
	verdicts := make([]baseline.Decided, len(r.Diffs))
	for i := range verdicts {
		verdicts[i].Diff = &r.Diffs[i]
	}
	return baseline.Recording{View: View(r), Diffs: verdicts, Rules: covering}
}

// View returns what the baseline reads from a root that has a classifier.
func View(r *rootmodule.Root) baseline.View {
	return baseline.View{Plan: r.Plan, Config: r.Config, Aligner: r.Classifier.Aligner}
}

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
	recording.Rules = rules.NewSet(a.Rule)
	return editBaseline(r, &a.edits, func(b *baseline.Baseline) { b.Record(recording) })
}
