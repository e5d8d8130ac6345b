package tfconfig

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/model"
)

// jsonStructure matches a line of JSON that has no value on it.
var jsonStructure = regexp.MustCompile(`^([\s\[\]{},]|"[^"]*"\s*:\s*[\[{])*$`)

// discretion decides which lines of a file a patch may show. A plan does not know
// every secret in a file: not a provider's credentials, nor a short one in a local.
// So a line with a literal is shown only where the plan shows that literal too.
type discretion struct {
	export *Export
	// verdicts has, for each line of an attribute, whether it may be shown.
	verdicts map[int]bool
}

// hiddenLines returns the test of a line of f, counted from 0.
func (x *Export) hiddenLines(f *file) func(line int) bool {
	d := discretion{x, map[int]bool{}}
	for _, b := range f.top.blocks {
		d.judge(b, func(name string) bool { return x.isPublic(b, name) })
	}
	lines := slices.Collect(strings.Lines(string(f.text)))
	return func(line int) bool {
		if line >= len(lines) || !x.isShowable(lines[line]) {
			return true
		}
		public, judged := d.verdicts[line]
		return judged && !public || !judged && f.isJSON() && !jsonStructure.MatchString(lines[line])
	}
}

func (d discretion) judge(b *block, isPublic func(member string) bool) {
	for name, a := range b.attributes {
		public := !holdsLiteral(a.expr) || isPublic(name) && !d.export.holdsSecret(a.expr)
		lines := a.written().Range()
		for line := lines.Start.Line - 1; line < lines.End.Line; line++ {
			earlier, judged := d.verdicts[line]
			d.verdicts[line] = public && (earlier || !judged)
		}
	}
	for _, child := range b.blocks {
		d.judge(child, func(string) bool { return isPublic(child.produces()) })
	}
}

// written returns the attribute's value as its file has it.
func (a *attribute) written() hcl.Expression {
	if a.json != nil {
		return a.json
	}
	return a.expr
}

// isPublic reports whether the plan shows a member of a file's block in clear.
func (x *Export) isPublic(b *block, member string) bool {
	if member == "lifecycle" || member == "count" || member == "for_each" {
		return true
	}
	instances := x.instancesOf(b)
	return len(instances) > 0 && !slices.Contains(metaArguments, member) && !slices.ContainsFunc(instances, func(address model.Address) bool {
		change, shape := x.changes[address], x.schemas[address.Type()].Member(model.Step{Name: member})
		return change == nil || shape != nil && shape.Sensitive ||
			change.Live.Get(member).HoldsSecret() || change.Desired.Get(member).HoldsSecret() ||
			// A write-only value is in no plan.
			change.Live.Get(member).Unset() && change.Desired.Get(member).Unset()
	})
}

func holdsLiteral(expr hclsyntax.Expression) bool {
	return anyNode(expr, func(node hclsyntax.Node) bool {
		literal, ok := node.(*hclsyntax.LiteralValueExpr)
		return ok && literal.Val.Type() != cty.Bool && !literal.Val.IsNull()
	})
}

// holdsSecret reports whether an expression spells out a secret, in whatever escapes and over however many lines.
func (x *Export) holdsSecret(expr hclsyntax.Expression) bool {
	return anyNode(expr, func(node hclsyntax.Node) bool {
		switch e := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			return e.Name == "sensitive"
		case *hclsyntax.TemplateExpr:
			return x.plan.Secrets.In(constantString(e))
		case *hclsyntax.LiteralValueExpr:
			return x.plan.Secrets.In(Constant(e).Reveal())
		}
		return false
	})
}

// anyNode reports whether any part of an expression passes a test.
func anyNode(expr hclsyntax.Expression, test func(hclsyntax.Node) bool) (found bool) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		found = found || test(node)
		return nil
	})
	return found
}

// isShowable reports whether a line has no known secret, and nothing that would steer a terminal.
func (x *Export) isShowable(line string) bool {
	text := strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\t", " ")
	return !x.plan.Secrets.In(line) && model.Printable(text) == text
}
