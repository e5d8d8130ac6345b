package audit

import (
	"testing"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

func TestAnUnsetArgumentIsNotTakenForKeptWhereGitSpeaksForAnEdit(t *testing.T) {
	size := model.AttributePath("size")
	for source, want := range map[model.Source]Masking{model.ByPlan: KeptOutsideChange, model.ByGit: MaybeEdit} {
		removal := model.Diff{
			Path: size, Planned: true, Previous: model.StringValue("8"), Live: model.StringValue("8"),
			Verdict: model.Verdict{Origin: model.Edit, By: source, Or: model.SetOf(model.Drift)},
		}
		if got, why := masking(&removal, tfconfig.IgnoreEntry{Path: size}); got != want {
			t.Errorf("a guess by %s gives %v (%s), want %v", source, got, why, want)
		}
	}
}
