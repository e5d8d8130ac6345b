package review

import (
	"errors"
	"path/filepath"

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
		result.File = r.baselineFile()
		for _, v := range recording.Verdicts {
			if v.MayBeEdit() && !v.Path.IsWhole() && !v.KnockOn() {
				result.Pending++
			}
		}
		err := r.editBaseline(nil, func(b *rules.Baseline) {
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
func (r *root) recording(covering *rules.Set) rules.Recording {
	verdicts := make([]rules.Verdict, len(r.diffs))
	for i := range verdicts {
		verdicts[i].Diff = &r.diffs[i]
	}
	return rules.Recording{Sighting: r.sighting(r.classifier), Verdicts: verdicts, Rules: covering}
}

func (r *root) sighting(classifier *origin.Classifier) rules.Sighting {
	return rules.Sighting{Plan: r.plan, Config: r.config, Aligner: classifier.Aligner}
}

func (r *root) baselineFile() string { return filepath.Join(r.dir, rules.BaselineFileName) }

// editBaseline changes the baseline as it is on disk now, which another process may have written since the review.
func (r *root) editBaseline(edits *[]model.FileEdit, edit func(*rules.Baseline)) error {
	return update(r.baselineFile(), edits, func(content []byte) ([]byte, error) {
		baseline, err := rules.ParseBaseline(r.baselineFile(), content, r.workspace())
		if err != nil {
			return nil, err
		}
		if edit(baseline); content == nil && baseline.Empty() {
			return nil, nil
		}
		return baseline.Encode(), nil
	})
}
