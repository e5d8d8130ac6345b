package export

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// jsonStructure matches a line of JSON that has no value on it.
var jsonStructure = regexp.MustCompile(`^([\s\[\]{},]|"[^"]*"\s*:\s*[\[{])*$`)

// patchRedactor decides which lines of a file a patch may show. A plan does not know
// every secret in a file: not a provider's credentials, nor a short one in a local.
// So a line with a literal is shown only where the plan shows that literal too.
type patchRedactor struct {
	export *Draft
	// showable has, for each line of an attribute, whether it may be shown.
	showable map[int]bool
}

// hiddenLines returns the test of a line of f, counted from 0.
func (x *Draft) hiddenLines(f *tfconfig.File) func(line int) bool {
	d := patchRedactor{x, map[int]bool{}}
	for _, b := range f.Top.Blocks {
		d.markLines(b, func(name string) bool { return x.isPublic(b, name) })
	}
	lines := slices.Collect(strings.Lines(string(f.Text)))
	return func(line int) bool {
		if line >= len(lines) || !x.isShowable(lines[line]) {
			return true
		}
		public, judged := d.showable[line]
		return judged && !public || !judged && f.IsJSON() && !jsonStructure.MatchString(lines[line])
	}
}

func (d patchRedactor) markLines(b *tfconfig.Block, isPublic func(member string) bool) {
	for name, a := range b.Attributes {
		public := !holdsLiteral(a.Expr) || isPublic(name) && !d.export.holdsSecret(a.Expr)
		lines := a.Written().Range()
		for line := lines.Start.Line - 1; line < lines.End.Line; line++ {
			earlier, judged := d.showable[line]
			d.showable[line] = public && (earlier || !judged)
		}
	}
	for _, child := range b.Blocks {
		d.markLines(child, func(string) bool { return isPublic(child.Produces()) })
	}
}

// isPublic reports whether the plan shows a member of a file's block in clear.
func (x *Draft) isPublic(b *tfconfig.Block, member string) bool {
	if member == "lifecycle" || member == "count" || member == "for_each" {
		return true
	}
	instances := x.instancesOf(b)
	return len(instances) > 0 && !slices.Contains(tfconfig.MetaArguments, member) && !slices.ContainsFunc(instances, func(address model.Address) bool {
		change, shape := x.changes[address], x.schemas[address.Type()].Member(model.Step{Name: member})
		return change == nil || shape != nil && shape.Sensitive ||
			change.Live.Get(member).HoldsSecret() || change.Desired.Get(member).HoldsSecret() ||
			// A write-only value is in no plan.
			change.Live.Get(member).Unset() && change.Desired.Get(member).Unset()
	})
}

func holdsLiteral(expr hclsyntax.Expression) bool {
	return tfconfig.AnyNode(expr, func(node hclsyntax.Node) bool {
		literal, ok := node.(*hclsyntax.LiteralValueExpr)
		return ok && literal.Val.Type() != cty.Bool && !literal.Val.IsNull()
	})
}

// holdsSecret reports whether an expression spells out a secret, in whatever escapes and over however many lines.
func (x *Draft) holdsSecret(expr hclsyntax.Expression) bool {
	return tfconfig.AnyNode(expr, func(node hclsyntax.Node) bool {
		switch e := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			return e.Name == "sensitive"
		case *hclsyntax.TemplateExpr:
			return x.plan.Secrets.In(tfconfig.ConstantString(e))
		case *hclsyntax.LiteralValueExpr:
			return x.plan.Secrets.In(eval.Constant(e).Reveal())
		}
		return false
	})
}

// isShowable reports whether a line has no known secret, and nothing that would steer a terminal.
func (x *Draft) isShowable(line string) bool {
	text := strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\t", " ")
	return !x.plan.Secrets.In(line) && model.Printable(text) == text
}
