package rules

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

const preamble = `# Each rule keeps the outside changes that its selector covers, and lets your own edits through.
# Commit this file. See: tfsift rule --help
`

// Content returns the file as it is saved, in the encoding that it came in.
func (f *File) Content() ([]byte, error) { return userfile.EncodeLike(f.stored, f.text) }

// Add appends a rule, and returns it as saved. A rule without a name gets one
// that neither the file nor others has. If the file already has a rule with the
// same terms, that one takes the new arguments instead.
func (f *File) Add(rule model.Rule, others []model.Rule) (model.Rule, error) {
	if err := checkComplete(rule); err != nil {
		return rule, err
	}
	at := slices.IndexFunc(f.rules, func(r ruleBlock) bool { return r.Selector.Same(rule.Selector) })
	var text []byte
	if at >= 0 {
		text = f.amended(&f.rules[at], rule)
	} else {
		if rule.Name == "" {
			rule.Name = freeName(rule.Selector, slices.Concat(f.Rules(), others))
		}
		at, text = len(f.rules), f.appended(rule)
	}
	if err := f.become(text); err != nil {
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
	twin := slices.IndexFunc(f.rules, func(r ruleBlock) bool { return r.Name != rule.Name && r.Selector.Same(rule.Selector) })
	switch {
	case at < 0:
		return fmt.Errorf("%s no longer has the rule %q", f.name, rule.Name)
	case twin >= 0:
		return fmt.Errorf("the rule %q has that selector already", f.rules[twin].Name)
	}
	return f.become(f.amended(&f.rules[at], rule))
}

// Remove deletes the rules that doomed picks, each with the comments that touch it, and returns them.
func (f *File) Remove(doomed func(*model.Rule) bool) ([]model.Rule, error) {
	var removed []model.Rule
	var text []byte
	from := 0
	for i := range f.rules {
		if block := &f.rules[i]; doomed(&block.Rule) {
			start, end := f.extent(block)
			text = append(text, f.text[from:max(start, from)]...)
			removed, from = append(removed, block.Rule), end
		}
	}
	return removed, f.become(append(text, f.text[from:]...))
}

// become takes the new text, provided that it parses.
func (f *File) become(text []byte) error {
	edited := &File{name: f.name, stored: f.stored, text: text}
	if err := edited.read(); err != nil {
		return fmt.Errorf("the file was left as it was, because this would have been wrong with it: %w", err)
	}
	*f = *edited
	return nil
}

// extent returns the bytes that go with a block: its lines, the line comments
// right above it, and the empty line before those. A comment that opens the file is about all of it.
func (f *File) extent(block *ruleBlock) (start, end int) {
	start, end = f.ownLines(block.syntax.Range().Start.Byte, block.syntax.Range().End.Byte)
	top := start
	for f.lineComments[top] {
		above := lineStart(f.text, top-1)
		if line := bytes.TrimSpace(f.text[above:top]); !bytes.HasPrefix(line, []byte("#")) && !bytes.HasPrefix(line, []byte("//")) {
			break
		}
		top = above
	}
	if top == 0 {
		return start, end
	}
	if above := lineStart(f.text, top-1); isBlank(f.text[above:top]) && isBlank(f.text[end:lineEnd(f.text, end)]) {
		return above, end
	}
	return top, end
}

// ownLines widens a range to whole lines, unless it shares them with more than a line comment.
func (f *File) ownLines(start, end int) (from, to int) {
	from, to = lineStart(f.text, start), lineEnd(f.text, end)
	rest := bytes.TrimSpace(f.text[end:to])
	if isBlank(f.text[from:start]) && (len(rest) == 0 || rest[0] == '#' || bytes.HasPrefix(rest, []byte("//"))) {
		return from, to
	}
	return start, end
}

func lineStart(text []byte, at int) int { return bytes.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text []byte, at int) int {
	if n := bytes.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n + 1
	}
	return len(text)
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

// lines gives text the file's line ends.
func (f *File) lines(text string) []byte {
	if bytes.HasSuffix(f.text[:lineEnd(f.text, 0)], []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(text)
}

func (f *File) appended(rule model.Rule) []byte {
	var added strings.Builder
	if isBlank(f.text) {
		added.WriteString(preamble)
	} else if !bytes.HasSuffix(f.text, []byte("\n")) {
		added.WriteString("\n")
	}
	if !f.versioned {
		fmt.Fprintf(&added, "%s = %d\n", versionArgument, formatVersion)
	}
	fmt.Fprintf(&added, "\nrule %s {\n", quote(rule.Name))
	for _, a := range argumentsOf(rule) {
		added.WriteString(a.line())
	}
	return slices.Concat(f.text, f.lines(added.String()+"}\n"))
}

// amended returns the text in which a block has the rule's arguments. Only those that differ are touched.
func (f *File) amended(block *ruleBlock, rule model.Rule) []byte {
	type splice struct {
		start, end int
		text       []byte
	}
	var splices []splice
	if rule.Selector.Same(block.Selector) {
		rule.Selector = block.Selector
	}
	closing := lineStart(f.text, block.syntax.CloseBraceRange.Start.Byte)
	old := argumentsOf(block.Rule)
	for i, a := range argumentsOf(rule) {
		switch written := block.syntax.Body.Attributes[a.name]; {
		case a == old[i]:
		case written == nil:
			splices = append(splices, splice{closing, closing, f.lines(a.line())})
		case a.value == "":
			start, end := f.ownLines(written.SrcRange.Start.Byte, written.SrcRange.End.Byte)
			splices = append(splices, splice{start, end, nil})
		default:
			splices = append(splices, splice{written.Expr.Range().Start.Byte, written.Expr.Range().End.Byte, []byte(a.value)})
		}
	}
	if label := block.syntax.LabelRanges[0]; rule.Name != "" && rule.Name != block.Name {
		splices = append(splices, splice{label.Start.Byte, label.End.Byte, []byte(quote(rule.Name))})
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return a.start - b.start })
	text := slices.Clone(f.text)
	for _, s := range slices.Backward(splices) {
		text = slices.Replace(text, s.start, s.end, s.text...)
	}
	return text
}

// argument is one argument of a rule as it is written. One with no value is left out.
type argument struct{ name, value string }

func argumentsOf(rule model.Rule) [4]argument {
	expires, always := "", ""
	if !rule.Expires.IsZero() {
		expires = quote(rule.Expires.Format(time.DateOnly))
	}
	if rule.Always {
		always = "true"
	}
	return [...]argument{
		{"selector", quote(rule.Selector.String())}, {"reason", quote(strings.TrimSpace(rule.Reason))},
		{"expires", expires}, {"always", always},
	}
}

func (a argument) line() string {
	if a.value == "" {
		return ""
	}
	return fmt.Sprintf("  %-8s = %s\n", a.name, a.value)
}

// doubledSigns spells out what would otherwise run into the escape of a template sequence.
var doubledSigns = regexp.MustCompile(`[$%]{3,}\{`)

func quote(text string) string {
	literal := hclwrite.TokensForValue(cty.StringVal(strings.ToValidUTF8(text, "\uFFFD"))).Bytes()
	return doubledSigns.ReplaceAllStringFunc(string(literal), func(run string) string {
		signs := run[:len(run)-1]
		if signs[len(signs)-1] == signs[len(signs)-2] {
			signs = signs[:len(signs)-1]
		}
		return strings.NewReplacer("$", `\u0024`, "%", `\u0025`).Replace(signs) + "{"
	})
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
