package rules

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/model"
)

const preamble = `# Each rule keeps the outside changes that its selector covers, and lets your own edits through.
# Commit this file. See: tfsift rule --help
`

// Content returns the file as it is saved, in the encoding that it came in.
func (f *File) Content() []byte { return f.source.Raw }

// Add appends a rule, and returns it as saved. A rule without a name gets one
// that neither the file nor others has. If the file already has a rule with the
// same terms, that one takes the new arguments instead.
func (f *File) Add(rule model.Rule, others []model.Rule) (model.Rule, error) {
	if err := checkComplete(rule); err != nil {
		return rule, err
	}
	at := slices.IndexFunc(f.rules, func(r ruleBlock) bool { return r.Selector.Same(rule.Selector) })
	var splices []edit.Splice
	if at >= 0 {
		splices = f.amend(&f.rules[at], rule)
	} else {
		if rule.Name == "" {
			rule.Name = freeName(rule.Selector, slices.Concat(f.Rules(), others))
		}
		at, splices = len(f.rules), []edit.Splice{f.append(rule)}
	}
	if err := f.apply(splices); err != nil {
		return rule, err
	}
	return f.rules[at].Rule, nil
}

var errEditTerm = errors.New("a rule cannot have an edit: or is: term, which means something only in one run")

func usesEdit(selector model.Selector) bool {
	return !selector.Only(model.EditFacet, model.IsFacet).IsZero()
}

func checkComplete(rule model.Rule) error {
	switch {
	case rule.Selector.IsZero():
		return errors.New("a rule needs a selector, such as 'address:aws_instance.app path:ami'")
	case usesEdit(rule.Selector):
		return errEditTerm
	case strings.TrimSpace(rule.Reason) == "":
		return errors.New("a rule needs a reason, which tells the next reader why the change is kept")
	case rule.Name != "" && !isName(rule.Name):
		return fmt.Errorf("%q cannot name a rule; use a few words on one line", rule.Name)
	}
	return nil
}

// Edit gives the rule of the same name new arguments. Its place in the file and its comments stay.
func (f *File) Edit(rule model.Rule) error {
	if err := checkComplete(rule); err != nil {
		return err
	}
	at := slices.IndexFunc(f.rules, func(r ruleBlock) bool { return r.Name == rule.Name })
	duplicate := slices.IndexFunc(f.rules, func(r ruleBlock) bool { return r.Name != rule.Name && r.Selector.Same(rule.Selector) })
	switch {
	case at < 0:
		return fmt.Errorf("%s no longer has the rule %q", f.source.Name, rule.Name)
	case duplicate >= 0:
		return fmt.Errorf("the rule %q has that selector already", f.rules[duplicate].Name)
	}
	return f.apply(f.amend(&f.rules[at], rule))
}

// Remove deletes the rules that pass a test, each with the comments that touch it, and returns them.
func (f *File) Remove(test func(*model.Rule) bool) (removed []model.Rule, err error) {
	var splices []edit.Splice
	for i := range f.rules {
		if block := &f.rules[i]; test(&block.Rule) {
			removed, splices = append(removed, block.Rule), append(splices, edit.RemoveBlock(f.source, block.syntax.Range()))
		}
	}
	return removed, f.apply(splices)
}

// apply edits the file, provided that it is still a rules file afterwards.
func (f *File) apply(splices []edit.Splice) error {
	source, err := edit.Apply(f.source, splices)
	edited := &File{source: source}
	if err == nil {
		err = edited.read()
	}
	if err != nil {
		return fmt.Errorf("the file was left as it was, because this would have been wrong with it: %w", err)
	}
	*f = *edited
	return nil
}

func (f *File) append(rule model.Rule) edit.Splice {
	var text strings.Builder
	if len(bytes.TrimSpace(f.source.Text)) == 0 {
		text.WriteString(preamble)
	}
	if !f.versioned {
		fmt.Fprintf(&text, "%s = %d\n\n", versionArgument, formatVersion)
	}
	fmt.Fprintf(&text, "rule %s {\n", tfconfig.QuoteLiteral(rule.Name))
	for _, a := range argumentsOf(rule) {
		text.WriteString(a.line())
	}
	return edit.Append(f.source, text.String()+"}")
}

// amend returns the splices that give a block the rule's arguments. Only those that differ are touched.
func (f *File) amend(block *ruleBlock, rule model.Rule) (splices []edit.Splice) {
	if rule.Selector.Same(block.Selector) {
		rule.Selector = block.Selector
	}
	old := argumentsOf(block.Rule)
	for i, a := range argumentsOf(rule) {
		switch written := block.syntax.Body.Attributes[a.name]; {
		case a == old[i]:
		case written == nil:
			splices = append(splices, edit.InsertLines(f.source, block.syntax.CloseBraceRange.Start.Byte, a.line()))
		case a.value == "":
			splices = append(splices, edit.RemoveLines(f.source, written.SrcRange))
		default:
			splices = append(splices, edit.Replace(f.source, written.Expr.Range(), a.value))
		}
	}
	if rule.Name != "" && rule.Name != block.Name {
		splices = append(splices, edit.Replace(f.source, block.syntax.LabelRanges[0], tfconfig.QuoteLiteral(rule.Name)))
	}
	return splices
}

// argument is one argument of a rule as it is written. One with no value is left out.
type argument struct{ name, value string }

func argumentsOf(rule model.Rule) [4]argument {
	expires, always := "", ""
	if !rule.Expires.IsZero() {
		expires = tfconfig.QuoteLiteral(rule.Expires.Format(time.DateOnly))
	}
	if rule.Always {
		always = "true"
	}
	return [...]argument{
		{"selector", tfconfig.QuoteLiteral(rule.Selector.String())}, {"reason", tfconfig.QuoteLiteral(strings.TrimSpace(rule.Reason))},
		{"expires", expires}, {"always", always},
	}
}

func (a argument) line() string {
	if a.value == "" {
		return ""
	}
	return fmt.Sprintf("  %-8s = %s\n", a.name, a.value)
}

var (
	termPrefix = regexp.MustCompile(`(^| )(address|type|path|origin|action|value):|\bmodule\.`)
	nameWord   = regexp.MustCompile(`[\pL\pN]+(_[\pL\pN]+)*`)
)

// freeName makes a name of the selector's last few words, which are the most specific.
func freeName(selector model.Selector, taken []model.Rule) string {
	const maxWords, maxLength = 5, 60
	text := strings.ReplaceAll(strings.ToLower(selector.String()), "!", " not ")
	words := nameWord.FindAllString(termPrefix.ReplaceAllString(text, " "), -1)
	base := "rule"
	if len(words) > 0 {
		base = fmt.Sprintf("%.*s", maxLength, strings.Join(words[max(len(words)-maxWords, 0):], "-"))
	}
	names := map[string]bool{}
	for i := range taken {
		names[taken[i].Name] = true
	}
	name := base
	for n := 2; names[name]; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}
