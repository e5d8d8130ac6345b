package review

import (
	"errors"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// Recorded is what [Session.Record] did in one root.
type Recorded struct {
	File      string
	Instances int
	// Pending counts the diffs that may be edits, which are not recorded as asked for.
	Pending int
}

// Record writes the baseline for everything that is in step.
func (s *Session) Record() ([]Recorded, error) {
	if s.review.Errored {
		return nil, errors.New("the plan errored, so nothing was recorded; mend the engine's error and plan again")
	}
	results := make([]Recorded, len(s.roots))
	for i, r := range s.roots {
		result, recording := &results[i], r.recording(nil)
		result.File = r.store().File()
		for _, v := range recording.Diffs {
			if v.MayBeEdit() && !v.Path.IsWhole() && !v.KnockOn() {
				result.Pending++
			}
		}
		err := r.editBaseline(nil, func(b *baseline.Baseline) {
			b.Record(recording)
			result.Instances = b.Len()
		})
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// recording returns the root's review with nothing applied and nothing answered.
func (r *root) recording(covering *rules.Set) baseline.Recording {
	verdicts := make([]baseline.Decided, len(r.diffs))
	for i := range verdicts {
		verdicts[i].Diff = &r.diffs[i]
	}
	return baseline.Recording{View: r.sighting(r.classifier), Diffs: verdicts, Rules: covering}
}

func (r *root) sighting(classifier *origin.Classifier) baseline.View {
	return baseline.View{Plan: r.plan, Config: r.config, Aligner: classifier.Aligner}
}

func (r *root) store() baseline.Store { return baseline.Store{Dir: r.dir, Workspace: r.workspace()} }

// editBaseline changes the baseline's file, and adds what it did to edits unless that is nil.
func (r *root) editBaseline(edits *[]model.FileEdit, edit func(*baseline.Baseline)) error {
	done, err := r.store().UpdateFile(edit)
	if err == nil && edits != nil {
		*edits = append(*edits, done)
	}
	return err
}
