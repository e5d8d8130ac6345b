package export

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/credential"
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
	export *draft
	// showable has, for each line of an attribute, whether it may be shown.
	showable map[int]bool
}

// hiddenLines returns the test of a line of f, counted from 0.
func (x *draft) hiddenLines(f *tfconfig.File) func(line int) bool {
	d := patchRedactor{x, map[int]bool{}}
	for name, a := range f.Top.Attributes {
		d.markValue(a, x.sources.SensitiveVariable(name))
	}
	for _, b := range f.Top.Blocks {
		if slices.Contains([]string{"locals", "variable", "module"}, b.Kind) {
			d.markInputs(b)
		} else {
			d.markLines(b, func(name string) bool { return x.isPublic(b, name) })
		}
	}
	lines := slices.Collect(strings.Lines(string(f.Text)))
	return func(line int) bool {
		if line >= len(lines) || !x.isShowable(lines[line]) {
			return true
		}
		if public, judged := d.showable[line]; judged {
			return !public
		}
		return f.IsJSON() && !jsonStructure.MatchString(lines[line])
	}
}

func (d patchRedactor) mark(lines hcl.Range, public bool) {
	for line := lines.Start.Line - 1; line < lines.End.Line; line++ {
		earlier, judged := d.showable[line]
		d.showable[line] = public && (earlier || !judged)
	}
}

// markInputs marks a block whose values reach the plan only through others.
func (d patchRedactor) markInputs(b *tfconfig.Block) {
	for name, a := range b.Attributes {
		isProse := b.Kind == "variable" && name == "description" || b.Kind == "module" && name == "version"
		if isProse || name == "source" && tfconfig.IsLocalSource(tfconfig.ConstantString(a.Expr)) {
			d.mark(a.Written().Range(), true)
		} else {
			d.markValue(a, name == "default" && b.IsSet("sensitive"))
		}
	}
	for _, child := range b.Blocks {
		d.markLines(child, func(string) bool { return false })
	}
}

// markValue hides the lines of a value that have a literal which the plan does not show.
func (d patchRedactor) markValue(a *tfconfig.Attribute, sensitive bool) {
	d.mark(a.Written().Range(), !sensitive && !d.export.holdsSecret(a.Expr))
	var keys []hcl.Range
	tfconfig.AnyNode(a.Expr, func(node hclsyntax.Node) bool {
		switch e := node.(type) {
		case *hclsyntax.ObjectConsKeyExpr:
			keys = append(keys, e.Range())
		case *hclsyntax.LiteralValueExpr:
			isKey := len(keys) > 0 && keys[len(keys)-1].Overlaps(e.Range())
			if holdsLiteral(e) && !isKey && !d.export.showsInClear(eval.Constant(e)) {
				d.mark(e.Range(), false)
			}
		}
		return false
	})
}

// showsInClear reports whether the plan shows a literal, in a value that is no secret. A number must be all of one: digits recur by chance.
func (x *draft) showsInClear(literal model.Value) bool {
	if x.clearText == "" {
		lines := map[string]bool{}
		for _, change := range x.changes {
			addClearLines(lines, credential.Redact(change.Desired))
		}
		x.clearText = "\n" + strings.Join(slices.Collect(maps.Keys(lines)), "\n") + "\n"
	}
	text := strings.TrimSpace(literal.Reveal())
	if !strings.ContainsFunc(text, unicode.IsLetter) && strings.ContainsFunc(text, unicode.IsDigit) {
		text = "\n" + text + "\n"
	}
	return strings.Contains(x.clearText, text) || x.replacedParts[literal.Reveal()]
}

func addClearLines(lines map[string]bool, v model.Value) {
	if v.Sensitive() {
		return
	}
	for line := range strings.Lines(v.Reveal()) {
		lines[strings.TrimSpace(line)] = true
	}
	if parsed, _, isDocument := document.Parse(v.Reveal()); isDocument {
		v = parsed
	}
	for _, item := range v.Items() {
		addClearLines(lines, item)
	}
	for _, entry := range v.Entries() {
		addClearLines(lines, entry.Value)
	}
}

// markLines marks a block whose own members the plan may show.
func (d patchRedactor) markLines(b *tfconfig.Block, isPublic func(member string) bool) {
	for name, a := range b.Attributes {
		public := !holdsLiteral(a.Expr) || isPublic(name) && !d.export.holdsSecret(a.Expr)
		d.mark(a.Written().Range(), public)
	}
	for _, child := range b.Blocks {
		d.markLines(child, func(string) bool { return isPublic(child.Produces()) })
	}
}

// isPublic reports whether the plan shows a member of a file's block in clear.
func (x *draft) isPublic(b *tfconfig.Block, member string) bool {
	if member == "lifecycle" || member == "count" || member == "for_each" {
		return true
	}
	instances := x.instancesOf(b)
	return len(instances) > 0 && !slices.Contains(tfconfig.MetaArguments, member) && !slices.ContainsFunc(instances, func(address model.Address) bool {
		change, shape := x.changes[address], x.schemas[address.Type()].Member(model.Step{Name: member})
		bySchema := shape != nil && shape.Sensitive
		return change == nil || bySchema || hidesMember(change, member)
	})
}

func hidesMember(change *model.Change, member string) bool {
	live, desired := credential.Redact(change.Live).Get(member), credential.Redact(change.Desired).Get(member)
	isWriteOnly := live.Unset() && desired.Unset()
	return isWriteOnly || live.HoldsSecret() || desired.HoldsSecret()
}

func holdsLiteral(expr hclsyntax.Expression) bool {
	return tfconfig.AnyNode(expr, func(node hclsyntax.Node) bool {
		literal, ok := node.(*hclsyntax.LiteralValueExpr)
		return ok && literal.Val.Type() != cty.Bool && !literal.Val.IsNull()
	})
}

// holdsSecret reports whether an expression spells out a secret, in whatever escapes and over however many lines.
func (x *draft) holdsSecret(expr hclsyntax.Expression) bool {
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
func (x *draft) isShowable(line string) bool {
	text := strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\t", " ")
	return !x.plan.Secrets.In(line) && len(credential.Find(model.StringValue(line))) == 0 && model.Printable(text) == text
}
