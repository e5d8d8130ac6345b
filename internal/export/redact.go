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
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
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
			d.markLines(b, func(name string) exposure { return x.exposureOf(b, name) })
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
		// A line that two attributes share stays hidden once either has hidden it.
		if wasPublic, judged := d.showable[line]; wasPublic || !judged {
			d.showable[line] = public
		}
	}
}

// markInputs marks a block whose values reach the plan only through others.
func (d patchRedactor) markInputs(b *tfconfig.Block) {
	for name, a := range b.Attributes {
		isNoValue := slices.Contains([]string{"variable.description", "module.version"}, b.Kind+"."+name)
		isLocalSource := name == "source" && tfconfig.IsLocalSource(tfconfig.ConstantString(a.Expr))
		if isNoValue || isLocalSource {
			d.mark(a.Written().Range(), true)
		} else {
			d.markValue(a, name == "default" && b.IsSet("sensitive"))
		}
	}
	for _, child := range b.Blocks {
		d.markLines(child, func(string) exposure { return exposure{} })
	}
}

// markValue hides the lines of a value that have a literal which the plan does not show, or which is one of the hidden ones.
func (d patchRedactor) markValue(a *tfconfig.Attribute, sensitive bool, hidden ...string) {
	d.mark(a.Written().Range(), !sensitive)
	var keys []hcl.Range
	tfconfig.AnyNode(a.Expr, func(node hclsyntax.Node) bool {
		if d.export.spellsSecret(node) {
			d.mark(node.Range(), false)
		}
		switch e := node.(type) {
		case *hclsyntax.ObjectConsKeyExpr:
			keys = append(keys, e.Range())
		case *hclsyntax.LiteralValueExpr:
			if isKey := len(keys) > 0 && keys[len(keys)-1].Overlaps(e.Range()); holdsLiteral(e) && !isKey {
				d.markLiteral(e, hidden)
			}
		}
		return false
	})
}

// markLiteral judges a heredoc line by line.
func (d patchRedactor) markLiteral(e *hclsyntax.LiteralValueExpr, hidden []string) {
	text, first := eval.Constant(e).Reveal(), e.Range().Start.Line
	lines := []string{text}
	if e.Range().End.Line > first {
		lines = strings.Split(text, "\n")
	}
	for i, line := range lines {
		if slices.Contains(hidden, strings.TrimSpace(line)) || !d.export.showsInClear(model.StringValue(line)) {
			d.showable[first-1+i] = false
		}
	}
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
	if text, _, isDocument := v.WithoutCredentials(); isDocument {
		v = model.StringValue(text)
	}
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

// exposure is how much the plan shows of a member of a block. The zero exposure is nothing.
type exposure struct {
	shown bool
	// hidden has the lines of the parts that are secret all the same.
	hidden []string
}

// showsAll reports whether no part of a member's expression is secret.
func (x *draft) showsAll(e exposure, expr hclsyntax.Expression) bool {
	return e.shown && len(e.hidden) == 0 && !tfconfig.AnyNode(expr, x.spellsSecret)
}

// markLines marks a block whose own members the plan may show.
func (d patchRedactor) markLines(b *tfconfig.Block, exposureOf func(member string) exposure) {
	for name, a := range b.Attributes {
		switch e := exposureOf(name); {
		case !e.shown || !holdsLiteral(a.Expr):
			d.mark(a.Written().Range(), !holdsLiteral(a.Expr))
		case !d.export.showsAll(e, a.Expr):
			d.markValue(a, false, e.hidden...)
		default:
			d.mark(a.Written().Range(), true)
		}
	}
	for _, child := range b.Blocks {
		d.markLines(child, func(string) exposure { return exposureOf(child.Produces()) })
	}
}

// exposureOf returns how much the plan shows in clear of a member of a file's block.
func (x *draft) exposureOf(b *tfconfig.Block, member string) (e exposure) {
	if member == "lifecycle" || member == "count" || member == "for_each" {
		return exposure{shown: true}
	}
	for _, address := range x.instancesOf(b) {
		change, shape := x.changes[address], x.schemas[address.Type()].Member(model.Step{Name: member})
		bySchema := shape != nil && shape.Sensitive
		if change == nil || bySchema || slices.Contains(tfconfig.MetaArguments, member) {
			return exposure{}
		}
		live, desired := credential.Mark("", change.Live).Get(member), credential.Mark("", change.Desired).Get(member)
		isWriteOnly := live.Unset() && desired.Unset()
		if isWriteOnly || live.Sensitive() || desired.Sensitive() {
			return exposure{}
		}
		e = exposure{true, appendHidden(appendHidden(e.hidden, live), desired)}
	}
	return e
}

func appendHidden(lines []string, v model.Value) []string {
	if v.Sensitive() {
		// Even a secret that is empty or unknown may be written in the file.
		lines = append(lines, strings.Split(strings.TrimSpace(v.Reveal()), "\n")...)
	}
	for _, member := range v.Members() {
		lines = appendHidden(lines, member)
	}
	return append(lines, v.Credentials()...)
}

func holdsLiteral(expr hclsyntax.Expression) bool {
	return tfconfig.AnyNode(expr, func(node hclsyntax.Node) bool {
		literal, ok := node.(*hclsyntax.LiteralValueExpr)
		return ok && literal.Val.Type() != cty.Bool && !literal.Val.IsNull()
	})
}

// spellsSecret reports whether a node spells out a secret, in whatever escapes and over however many lines.
// A credential in a heredoc is left to the test of its own line.
func (x *draft) spellsSecret(node hclsyntax.Node) bool {
	var text string
	switch e := node.(type) {
	case *hclsyntax.FunctionCallExpr:
		return e.Name == "sensitive"
	case *hclsyntax.TemplateExpr:
		text = tfconfig.ConstantString(e)
	case *hclsyntax.LiteralValueExpr:
		text = eval.Constant(e).Reveal()
	}
	marked := x.plan.Secrets.Mark(model.StringValue(text))
	isOneLineCredential := marked.Hidden() && node.Range().Start.Line == node.Range().End.Line
	return marked.Sensitive() || isOneLineCredential
}

// printableSplices returns those of a file's splices that a patch may show. Splices that start on one line go together.
func (x *draft) printableSplices(splices []edit.Splice) (printable []edit.Splice) {
	f, hidden := splices[0].File, x.hiddenLines(splices[0].File)
	canShow := func(splices []edit.Splice) bool {
		edited, err := edit.Apply(f, splices)
		return err == nil && edit.NewPatch(string(f.Raw), string(edited.Raw), hidden).Showable(x.isShowable)
	}
	if canShow(splices) {
		return splices
	}
	for _, onLine := range groupBy(splices, edit.Splice.Line) {
		if more := slices.Concat(printable, onLine); canShow(more) {
			printable = more
		}
	}
	return printable
}

// isShowable reports whether a line has no known secret, and nothing that would steer a terminal.
func (x *draft) isShowable(line string) bool {
	text := strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\t", " ")
	return x.plan.Secrets.Redact(line) == line && len(credential.Find(model.StringValue(line))) == 0 && model.Printable(text) == text
}
