package audit

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
)

// masks returns the entries of a block's ignore_changes. The keyword all is one entry with the whole path.
func masks(s *tfconfig.Sources, name model.Block) []tfconfig.IgnoreEntry {
	_, b := s.Find(name)
	if b == nil {
		return nil
	}
	ignored := b.Ignored()
	if ignored.All {
		return []tfconfig.IgnoreEntry{{Text: "all", Source: ignored.Attribute.Location(ignored.Attribute.Expr)}}
	}
	return ignored.Entries
}

// withoutIgnoreChanges returns the files that have ignore_changes as they would be without
// it, and without prevent_destroy, which would stop a plan that shows what they mask.
// An override would not do, since none can lift `all`.
func withoutIgnoreChanges(s *tfconfig.Sources) (edits []model.FileEdit, err error) {
	done := map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(s.Modules)) {
		m := s.Modules[path]
		for _, f := range m.Files {
			name, splices := filepath.Join(m.EngineDir(), filepath.Base(f.Name)), unmasking(f)
			if len(splices) == 0 || done[name] {
				continue
			}
			edited, err := edit.Apply(f, splices)
			if err != nil {
				return nil, err
			}
			edits, done[name] = append(edits, model.FileEdit{File: name, Before: f.Raw, After: edited.Raw}), true
		}
	}
	return edits, nil
}

func unmasking(f *tfconfig.File) (splices []edit.Splice) {
	for _, b := range f.Top.Blocks {
		for name, neutral := range map[string]string{tfconfig.IgnoreChanges: "[]", "prevent_destroy": "false"} {
			if a := b.Lifecycle(name); a != nil {
				splices = append(splices, edit.Replace(f, a.Written().Range(), neutral))
			}
		}
	}
	return splices
}

// withConfigured returns a change's live value with what the configuration asks for at each place that it ignores.
// planned is the instance as a plan without ignore_changes would leave it. Where that is
// absent or unknown, evaluation stands in. What neither can tell is unknown.
func withConfigured(c *eval.Config, sources *tfconfig.Sources, change *model.Change, planned model.Value) model.Value {
	unmasked := change.Live
	for _, mask := range masks(sources, change.Address.Block()) {
		paths := []model.Path{mask.Path}
		if mask.Path.IsWhole() {
			paths = attributePaths(change)
		}
		for _, path := range paths {
			// An entry that the plan disregards, such as one with a dot on a map, masks nothing.
			if live := change.Live.At(path.Steps()...); live.Equal(change.Desired.At(path.Steps()...)) {
				unmasked = withValueAt(unmasked, path.Steps(), asked(c, change, path, planned))
			}
		}
	}
	return credential.Mark("", unmasked)
}

// attributePaths leaves out the maps that only repeat another, such as tags_all.
func attributePaths(change *model.Change) (paths []model.Path) {
	for _, e := range change.Live.Entries() {
		if !model.IsMirror(e.Key) {
			paths = append(paths, model.AttributePath(e.Key))
		}
	}
	return paths
}

func asked(c *eval.Config, change *model.Change, path model.Path, planned model.Value) model.Value {
	live, setting := change.Live.At(path.Steps()...), c.Setting(change.Address, path)
	evaluated := blend(live, setting.Value, isKeyed(path))
	planned = planned.At(path.Steps()[:1]...)
	switch {
	case changesEachTime(c.Locate(change.Address, path).Origin.Syntax):
		return live
	case planned.Kind() == model.Absent, len(setting.Reads) > 0 && evaluated.Equal(live):
		// Lifting ignore_changes elsewhere may have changed what it reads.
		return evaluated
	case setting.Presence == model.NotWritten && len(path.Steps()) == 1 && planned.Equal(change.Previous.Get(path.Attribute())):
		// The provider computes it, and the plan has repeated it from state.
		return live
	}
	return completed(planned.At(path.Steps()[1:]...), evaluated)
}

func isKeyed(path model.Path) bool { return path.Steps()[len(path.Steps())-1].Kind == model.KeyStep }

// changesEachTime reports whether an expression calls a function that never gives the same twice, which is ignored on purpose.
func changesEachTime(expr hclsyntax.Expression) bool {
	if _, isObject := expr.(*hclsyntax.ObjectConsExpr); expr == nil || isObject || len(expr.Variables()) > 0 {
		return false
	}
	return slices.ContainsFunc(tfconfig.FunctionsIn(expr), eval.DiffersInEachRun)
}

func withValueAt(v model.Value, steps []model.Step, value model.Value) model.Value {
	switch {
	case len(steps) == 0:
		return value
	case v.At(steps...).Equal(value):
		return v
	case steps[0].Kind != model.IndexStep:
		return v.With(steps[0].Name, withValueAt(v.Get(steps[0].Name), steps[1:], value))
	case steps[0].Index < 0 || steps[0].Index >= v.Len():
		return v
	}
	items := slices.Clone(v.Items())
	items[steps[0].Index] = withValueAt(items[steps[0].Index], steps[1:], value)
	return model.ListValue(slices.DeleteFunc(items, func(item model.Value) bool { return item.Kind() == model.Absent })...)
}

// blend returns what a provider would plan for a written value, as far as that can be told without it:
// a field that is not written keeps its live value, which may be a default. A key of a map does not.
func blend(live, written model.Value, keyed bool) model.Value {
	switch {
	case written.Unset() && keyed:
		return model.Value{}
	case written.Unset(), written.Scalar() && live.Scalar() && match.Gives(written, live):
		return live
	case written.Kind() == model.Map && live.Kind() == model.List && live.Len() == 1:
		return model.ListValue(blendFields(live.Item(0), written, false))
	case written.Kind() == model.List && live.Kind() == model.Map && written.Len() == 1:
		return blendFields(live, written.Item(0), false)
	case written.Kind() == model.Map:
		return markAs(written, blendFields(live, written, match.IsUniform(live)))
	case written.Kind() == model.List:
		return markAs(written, blendItems(live, written))
	}
	return written
}

func markAs(like, v model.Value) model.Value {
	if like.Sensitive() {
		return v.MarkSensitive()
	}
	return v
}

func blendFields(live, written model.Value, keyed bool) model.Value {
	entries := slices.Clone(model.MapValue(slices.Concat(live.Entries(), written.Entries())...).Entries())
	for i, e := range entries {
		entries[i].Value = blend(live.Get(e.Key), written.Get(e.Key), keyed)
	}
	return model.MapValue(entries...)
}

func blendItems(live, written model.Value) model.Value {
	if _, same := match.Positions(written.Items(), live.Items()); same && !written.HoldsUnknown() {
		return live
	}
	items := slices.Clone(written.Items())
	for i, source := range match.Items(live.Items(), items) {
		if source >= 0 && items[i].Kind() == model.Map {
			items[i] = blendFields(live.Item(source), items[i], false)
		}
	}
	return model.ListValue(items...)
}

// completed returns a planned value with its unknown parts taken from the evaluated one. A
// replacement also turns the zero values of fields that are not written into null, which is undone.
func completed(planned, evaluated model.Value) model.Value {
	switch {
	case planned.Kind() == model.Unknown, planned.Kind() == model.Null && evaluated.Kind() != model.Absent && evaluated.Zero():
		return evaluated
	case planned.Kind() == model.Map:
		entries := slices.Clone(planned.Entries())
		for i, e := range entries {
			entries[i].Value = completed(e.Value, cmp.Or(evaluated.Get(e.Key), e.Value))
		}
		return markAs(planned, model.MapValue(entries...))
	case planned.Kind() == model.List:
		items := slices.Clone(planned.Items())
		for i, source := range match.Items(evaluated.Items(), items) {
			items[i] = completed(items[i], cmp.Or(evaluated.Item(source), items[i]))
		}
		return markAs(planned, model.ListValue(items...))
	}
	return planned
}
