package review

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

func TestARuleForOneRootOfSeveralIsSavedThereAndUndoneExactly(t *testing.T) {
	tree := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"dev", "prod"} {
		must(os.CopyFS(filepath.Join(tree, name), os.DirFS("../../testdata/cases/image-a/config")))
		plan, err := os.ReadFile("../../testdata/cases/image-a/plan.json")
		must(err)
		must(os.WriteFile(filepath.Join(tree, name, "plan.json"), plan, 0o600))
	}
	t.Chdir(tree)
	session := New(rootmodule.Options{Plans: []string{"."}})
	defer session.Close()
	loaded, err := session.Load(t.Context(), func(model.Progress) {})
	must(err)
	at := len(loaded.Diffs) - 1
	for !loaded.Diffs[at].Planned || loaded.Diffs[at].KnockOn() || loaded.Diffs[at].Event() {
		at--
	}

	ruled, rule, err := session.AddRule(t.Context(), model.Rule{Selector: loaded.Diffs[at].Selector(), Reason: "r"}, true)
	must(err)
	files, _ := filepath.Glob("*/.tfsift.*")
	if held := ruled.Diffs[at]; held.Ruling.Standing != model.Holds || rule.Selector.Has(model.RootFacet) || len(files) != 2 || filepath.Dir(files[0]) != "prod" {
		t.Errorf("the rule '%s' is in %v, and %v for %s", rule.Selector, files, held.Ruling.Standing, held.ID)
	}
	if want := []string{filepath.Join("prod", ".tfsift.baseline.json")}; !slices.Equal(rule.BaselineFiles, want) {
		t.Errorf("it names the baseline files %v, want %v", rule.BaselineFiles, want)
	}
	undone, err := session.UndoRule(t.Context(), rule.Rule)
	must(err)
	if files, _ := filepath.Glob("*/.tfsift.*"); len(files) > 0 || undone.Diffs[at].Ruling.Standing != model.Unruled {
		t.Errorf("after the undo there is still %v", files)
	}
}
