package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

// File is one rules file, with the text that it was read from.
type File struct {
	source *tfconfig.File
	// versioned is set where the file has a format_version.
	versioned    bool
	rules        []ruleBlock
	equivalences []model.Equivalence
}

type ruleBlock struct {
	model.Rule
	syntax *hclsyntax.Block
}

// Parse reads the content of the rules file with the given name.
func Parse(name string, content []byte) (*File, error) {
	f := &File{source: &tfconfig.File{Name: name, Raw: content, Text: userfile.Decode(content)}}
	if err := f.read(); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) read() error {
	body, err := f.syntax()
	if err != nil {
		return err
	}
	top := arguments{file: f, body: body, line: 1}
	if top.allow(versionArgument); top.err != nil {
		return top.err
	}
	lines := map[string]int{}
	for _, block := range body.Blocks {
		if err := f.readBlock(block, lines); err != nil {
			return err
		}
	}
	return nil
}

// Rules returns the file's rules, in order.
func (f *File) Rules() []model.Rule {
	rules := make([]model.Rule, len(f.rules))
	for i := range f.rules {
		rules[i] = f.rules[i].Rule
	}
	return rules
}

// readBlock adds a block to f. lines has the line of each rule so far, by name.
func (f *File) readBlock(block *hclsyntax.Block, lines map[string]int) error {
	args := arguments{file: f, body: block.Body, line: block.TypeRange.Start.Line}
	source := model.Location{File: f.source.Name, Line: args.line}
	switch {
	case block.Type == "equivalence":
		args.allow("selector", "comparer", "reason")
		f.equivalences = append(f.equivalences, model.Equivalence{Selector: args.selector(), Comparer: args.required("comparer"), Source: source})
	case block.Type != "rule":
		return f.errorAt(args.line, "%q is not a kind of block; use rule or equivalence", block.Type)
	case len(block.Labels) != 1 || !isName(block.Labels[0]):
		return f.errorAt(args.line, `a rule needs one name, on one line; write it as rule "rolled-image" { ... }`)
	case lines[block.Labels[0]] != 0:
		return f.errorAt(args.line, "line %d already has a rule named %q; rename one of them", lines[block.Labels[0]], block.Labels[0])
	default:
		args.allow("selector", "reason", "expires", "always")
		rule := model.Rule{
			Name: block.Labels[0], Selector: args.selector(), Reason: args.required("reason"),
			Expires: args.date("expires"), Always: args.flag("always"), Source: source,
		}
		f.rules, lines[rule.Name] = append(f.rules, ruleBlock{rule, block}), args.line
	}
	return args.err
}

func isName(name string) bool { return strings.TrimSpace(name) != "" && name == model.Printable(name) }

func (f *File) errorAt(line int, format string, values ...any) error {
	return fmt.Errorf("%s: %s", model.Location{File: f.source.Name, Line: line}, model.Printable(fmt.Sprintf(format, values...)))
}

// ParseDate reads a rule's last day.
func ParseDate(text string) (time.Time, error) {
	date, err := time.Parse(time.DateOnly, strings.TrimSpace(text))
	if err != nil || date.IsZero() {
		return time.Time{}, fmt.Errorf("%q is not a date; write the year, month and day, as in 2030-01-31", text)
	}
	return date, nil
}

// arguments reads the arguments of one body, and keeps the first error.
type arguments struct {
	file *File
	body *hclsyntax.Body
	line int
	err  error
}

func (a *arguments) fail(name, problem string) {
	line := a.line
	if argument := a.body.Attributes[name]; argument != nil {
		line = argument.NameRange.Start.Line
	}
	a.err = cmp.Or(a.err, a.file.errorAt(line, "%s", problem))
}

func (a *arguments) allow(names ...string) {
	for _, name := range slices.Sorted(maps.Keys(a.body.Attributes)) {
		if !slices.Contains(names, name) {
			a.fail(name, fmt.Sprintf("%s is not an argument here; use %s", name, strings.Join(names, ", ")))
		}
	}
}

// constant returns an argument's value, which is null where it is missing or wrong.
func (a *arguments) constant(name string, kind cty.Type, remedy string) cty.Value {
	if argument := a.body.Attributes[name]; argument != nil {
		value, problems := argument.Expr.Value(nil)
		if !problems.HasErrors() && value.Type() == kind {
			return value
		}
		a.fail(name, name+" must be "+remedy)
	}
	return cty.NullVal(kind)
}

func (a *arguments) flag(name string) bool {
	return a.constant(name, cty.Bool, "true or false, without quotes").RawEquals(cty.True)
}

func (a *arguments) required(name string) string {
	value := a.constant(name, cty.String, "text in double quotes")
	if value.IsNull() || strings.TrimSpace(value.AsString()) == "" {
		a.fail(name, fmt.Sprintf(`this block has no %s; give it one, as %[1]s = "..."`, name))
		return ""
	}
	return strings.TrimSpace(value.AsString())
}

func (a *arguments) selector() model.Selector {
	selector, err := model.ParseSelector(a.required("selector"))
	if usesEdit(selector) {
		err = errEditTerm
	}
	if err != nil {
		a.fail("selector", err.Error())
	}
	return selector.AsStored()
}

func (a *arguments) date(name string) time.Time {
	value := a.constant(name, cty.String, `a date in double quotes, such as "2030-01-31"`)
	if value.IsNull() {
		return time.Time{}
	}
	date, err := ParseDate(value.AsString())
	if err != nil {
		a.fail(name, err.Error())
	}
	return date
}
