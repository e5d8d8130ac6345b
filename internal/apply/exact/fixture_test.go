package exact_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/apply/exact"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// value reads JSON with single quotes, in which '?' is unknown. The empty text is absent.
func value(text string) model.Value {
	if text == "" {
		return model.Value{}
	}
	v, _, ok := document.Parse(`{"v":` + strings.ReplaceAll(text, "'", `"`) + "}")
	if !ok {
		panic("not JSON: " + text)
	}
	return withUnknowns(v.Get("v"))
}

func withUnknowns(v model.Value) model.Value {
	switch {
	case v.Reveal() == "?":
		return model.UnknownValue()
	case v.Kind() == model.List:
		items := slices.Clone(v.Items())
		for i := range items {
			items[i] = withUnknowns(items[i])
		}
		return model.ListValue(items...)
	}
	for _, entry := range v.Entries() {
		v = v.With(entry.Key, withUnknowns(entry.Value))
	}
	return v
}

func address(text string) model.Address { return must(model.ParseAddress(text)) }

// change has the action that its values imply.
func change(at, live, desired string) model.Change {
	c := model.Change{Address: address(at), Action: model.Update, Previous: value(live), Live: value(live), Desired: value(desired)}
	switch {
	case live == "":
		c.Action = model.Create
	case desired == "":
		c.Action = model.Delete
	case live == desired:
		c.Action = model.NoOp
	case !c.Live.Get("zone").Equal(c.Desired.Get("zone")):
		c.Action, c.ReplacePaths = model.Replace, []model.Path{model.AttributePath("zone")}
	}
	return c
}

func moved(from, to string) model.Change {
	c := change(to, `{}`, `{}`)
	c.MovedFrom = address(from)
	return c
}

var (
	scalar  = &model.Shape{Form: model.ScalarForm, Settable: true}
	named   = &model.Shape{Form: model.ObjectForm, Settable: true, Fields: map[string]*model.Shape{"name": scalar, "size": scalar, "note": scalar}}
	schemas = model.Schemas{"t": {Form: model.ObjectForm, Settable: true, Fields: map[string]*model.Shape{
		"id": {Form: model.ScalarForm, Computed: true}, "revision": {Form: model.ScalarForm, Computed: true},
		"size": scalar, "note": scalar, "zone": scalar, "input": {Form: model.DynamicForm, Settable: true},
		"tags":  {Form: model.MapForm, Settable: true, Element: scalar},
		"users": {Form: model.SetForm, Settable: true, Element: scalar},
		"disk":  {Form: model.ListForm, Settable: true, Block: true, Element: named},
		"rule":  {Form: model.SetForm, Settable: true, Block: true, Element: named},
	}}, "sdk": {Form: model.ObjectForm, Settable: true, Fields: map[string]*model.Shape{
		"id": {Form: model.ScalarForm, Settable: true, Computed: true}, "text": scalar,
		"block":     {Form: model.SetForm, Settable: true, Block: true, Element: sdkFields},
		"attribute": {Form: model.SetForm, Settable: true, Element: sdkFields},
	}}}
	sdkFields = &model.Shape{Form: model.ObjectForm, Settable: true, Fields: map[string]*model.Shape{"on": scalar, "size": scalar, "text": scalar}}
)

// dependencies is a configuration that knows only which block depends on which.
type dependencies map[string]string

func (dependencies) Setting(model.Address, model.Path) model.Setting {
	return model.Setting{Value: model.UnknownValue()}
}

func (dependencies) OnPreviousState() model.Config          { return nil }
func (dependencies) OnOtherLineEndings() model.Config       { return nil }
func (dependencies) OnAnswers(model.Objects) model.Config   { return nil }
func (dependencies) Has(model.Address) model.Presence       { return model.MayBeWritten }
func (dependencies) Formulas(model.Address) []model.Formula { return nil }
func (dependencies) Reads(model.Block) []model.Reference    { return nil }
func (dependencies) KeyReads(model.Block) []model.Reference { return nil }
func (dependencies) IsRead(model.Block, string) bool        { return false }

func (d dependencies) Declaration(b model.Block) (model.Declaration, bool) {
	var declaration model.Declaration
	for name := range strings.FieldsSeq(d[b.String()]) {
		declaration.DependsOn = append(declaration.DependsOn, address(name).Block())
	}
	return declaration, true
}

// scenario is a reviewed plan, with selectors of what is ignored.
type scenario struct {
	changes   []model.Change
	dependsOn dependencies
	ignore    []string
}

func (s scenario) selection(t *testing.T) *exact.Selection {
	t.Helper()
	plan := &model.Plan{Changes: s.changes, Dependencies: map[model.Address][]model.Block{}}
	for _, c := range s.changes {
		declared, _ := s.dependsOn.Declaration(c.Address.Block())
		plan.Dependencies[c.Address] = declared.DependsOn
	}
	classifier := must(origin.New(origin.Input{Plan: plan, Config: s.dependsOn, Schemas: schemas}))
	review := model.Review{Diffs: classifier.Diffs()}
	var selection model.Selection
	for _, text := range s.ignore {
		selection.Ignore = append(selection.Ignore, must(model.ParseSelector(text)))
	}
	choices, err := review.Choose(selection)
	if err != nil {
		t.Fatal(err)
	}
	return exact.New(exact.Input{
		Plan: plan, Diffs: review.Diffs, Decisions: review.Decide(choices), Config: s.dependsOn, Schemas: schemas, Aligner: classifier.Aligner,
	})
}

func changes(all ...model.Change) []model.Change { return all }
