package export

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
)

const guardType = "terraform_data"

// asGuard adds ignore_changes entries, each with a guard.
func asGuard(r request, x *draft) error {
	x.guard(r.keptPlaces(x))
	return nil
}

// guard is a terraform_data resource that holds an expression, so that an edit of it replaces the resource that ignores it.
type guard struct {
	name  string
	value eval.Expr
}

// guard is ignore with a guard for each entry. It passes over what does not force a replacement anyway.
func (x *draft) guard(keeps []keptPlace, others []*model.Diff) {
	pending := byAddress(others)
	for _, k := range x.gather(keeps, x.editable) {
		x.dropEntriesThatMaskEdits(k, pending)
		var guards []guard
		for _, text := range slices.Sorted(maps.Keys(k.entries)) {
			g, refusal := x.guardFor(k, k.entries[text])
			switch {
			case refusal != "":
				x.note("%s: no guard for %s: %s.", k.name, text, refusal)
				delete(k.entries, text)
			case g.name != "" && !slices.ContainsFunc(guards, func(other guard) bool { return other.value.Syntax == g.value.Syntax }):
				guards = append(guards, g)
			}
		}
		x.extendLifecycle(k.block, x.explain(k, pending), x.declareGuards(k, guards))
	}
}

// guardFor returns an entry's guard, or why it can have none. The guard has no name if it is there already.
func (x *draft) guardFor(k *keptBlock, e entry) (g guard, refusal string) {
	keeps := k.keeps[e.String()]
	m, _ := x.sources.Find(k.name)
	g = guard{guardName(k.name, e), x.config.Locate(keeps[0].Address, e.path).Near}
	var diffs []*model.Diff
	for _, keep := range keeps {
		diffs = append(diffs, keep.Diffs...)
	}
	switch {
	case isGuarded(k.block, g.name):
		return guard{}, ""
	case slices.ContainsFunc(diffs, func(d *model.Diff) bool { return d.MayBe(model.Input) }):
		return g, "it follows a changed input, and a guard would take the input's next value for an edit and replace the resource. " +
			"Keep the rule, or export it as ignore-changes"
	case !slices.ContainsFunc(diffs, func(d *model.Diff) bool { return d.ForcesReplacement }):
		return g, "this plan does not show that it forces a replacement, and a guard would turn every edit into one. " +
			"Keep the rule, or export it as ignore-changes or adopt"
	case m.Blocks[model.Block{Type: guardType, Name: g.name}] != nil:
		return g, "the name " + guardType + "." + g.name + " is taken"
	case !g.value.InFile():
		return g, "it is not written as one argument, or has been edited since the plan was made"
	case isPartlyJSON(k.block) || g.value.Attribute.File.IsJSON():
		return g, "it is written in JSON, so add the guard in whatever generates that file"
	case g.value.ReadsIterator():
		return g, "it is set by a dynamic block"
	case holdsLiteral(g.value.Syntax) && !x.showsAll(x.exposureOf(k.block, e.path.Attribute()), g.value.Syntax):
		return g, "it is a secret that is written out. Move it to a sensitive variable first"
	}
	return g, ""
}

func isPartlyJSON(b *tfconfig.Block) bool {
	repetition := b.Repetition()
	repeatsInJSON := repetition != nil && repetition.File.IsJSON()
	return b.File.IsJSON() || repeatsInJSON
}

func guardName(resource model.Block, e entry) string {
	words := []string{resource.Type, resource.Name}
	for _, step := range e.path.Steps() {
		words = append(words, match.WordsOf(cmp.Or(step.Name, strconv.Itoa(step.Index)))...)
	}
	return strings.Join(words, "_")
}

// isGuarded reports whether a block is replaced by the guard of the given name.
func isGuarded(b *tfconfig.Block, name string) bool {
	return slices.ContainsFunc(tfconfig.ListItems(b.Lifecycle(tfconfig.ReplaceTriggeredBy)), func(item hclsyntax.Expression) bool {
		return slices.ContainsFunc(item.Variables(), func(t hcl.Traversal) bool {
			key, _ := tfconfig.KeyIn(tfconfig.StepsOf(t))
			return key.Block == model.Block{Type: guardType, Name: name}
		})
	})
}

// declareGuards writes guards below their resource, and returns the references to them.
// An expression moves into its guard, since a copy would miss the next edit. A reference is copied.
func (x *draft) declareGuards(k *keptBlock, guards []guard) (references []string) {
	if len(guards) == 0 {
		return nil
	}
	f := k.block.File
	declarations, repetition, key := x.shareRepetition(k)
	for _, g := range guards {
		reference, argument := guardType+"."+g.name+key, "input"
		if g.value.Value().HoldsSecret() {
			argument = "triggers_replace" // input is repeated in output, unmarked
		}
		body := slices.Concat(repetition, []string{argument + " = " + x.move(g.value, reference+"."+argument)})
		declarations = append(declarations, "# A change here replaces "+k.name.Type+"."+k.name.Name+".\n"+
			edit.FormatBlock(f, `resource "`+guardType+`" "`+g.name+`"`, "", body))
		references = append(references, reference)
	}
	x.add(edit.BodyOf(k.block).InsertBelow(strings.Join(declarations, "\n\n")))
	x.note("A guard does not fire when it is created: apply this export before the next edit, and apply an edit that is pending with -replace. " +
		"From then on an edit replaces the resource, unless the guard is applied without it, as with -target.")
	return references
}

// move puts a reference in an expression's place, unless it is one, and returns the expression.
func (x *draft) move(at eval.Expr, reference string) string {
	if _, isReference := at.Syntax.(*hclsyntax.ScopeTraversalExpr); !isReference {
		x.add(edit.Replace(at.Attribute.File, at.Syntax.Range(), reference))
	}
	text := at.Attribute.TextOf(at.Syntax)
	if _, diags := hclsyntax.ParseConfig([]byte("a = "+text+"\n"), "", hcl.InitialPos); diags.HasErrors() {
		return "(" + text + ")" // it spans lines, which only the brackets around it allowed
	}
	return text
}

// shareRepetition gives guards the instances of their resource. It returns the
// declarations that this needs, the guards' argument, and how an instance picks its guard.
func (x *draft) shareRepetition(k *keptBlock) (declarations, arguments []string, key string) {
	a := k.block.Repetition()
	if a == nil {
		return nil, nil, ""
	}
	argument, key := "for_each", "[each.key]"
	if k.block.Attributes["count"] != nil {
		argument, key = "count", "[count.index]"
	}
	name := k.name.Type + "_" + k.name.Name + "_" + argument
	text := x.move(eval.Expr{Syntax: a.Expr, Attribute: a}, "local."+name)
	if _, isReference := a.Expr.(*hclsyntax.ScopeTraversalExpr); isReference {
		return nil, []string{argument + " = " + text}, key
	}
	return []string{edit.FormatBlock(k.block.File, "locals", "", []string{name + " = " + text})}, []string{argument + " = local." + name}, key
}
