package report

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"github.com/tfsift/tfsift/model"
)

const rounds = 150

var hostileText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	"::", ":", "error", " ", "::set-output name=a::", "##", "#", "[", "]", "vso", "##[group]", "##vso[task.complete]",
	"\n", "\r", "\x1b[2J", "\u009b", "\u202e", "\xff", "`", "```", "\\", `"`, "|", "<", ">", "<img src=x>", "</details>", "<!--",
	"@someone", "#12", "GH-12", "https://example.com", "www.example.com", "[a](b)", "![a](b)", "**", "_", "~~", "$", "&amp;",
	"(", ")", ".", "!", "- ", "1. ", "é",
}), 1, 8), func(parts []string) string { return strings.Join(parts, "") })

// hostileReview has the text in every place that a plan or a rule can fill.
func hostileReview(evil string) *model.Review {
	printable := model.Printable(evil)
	plant := func(d *model.Diff) {
		d.Root, d.Deposed, d.Path = evil, evil, model.NewPath(model.Step{Kind: model.KeyStep, Name: evil})
		d.Live, d.Desired = str(evil), model.MapValue(model.Entry{Key: evil, Value: str(evil)})
		d.Evidence, d.Hint, d.Fix, d.Action = printable, printable, printable, model.Action(evil)
		d.Source, d.ForcesReplacement = model.Location{File: evil, Line: 1}, true
		d.Ruling = model.Ruling{Standing: model.Lapsed, Rule: &model.Rule{Name: evil, Reason: evil}, Why: printable}
	}
	address := "x_vm.a[" + str(evil).String() + "]"
	cause := drift(address, "", plant)
	return &model.Review{Warnings: []string{printable}, Diffs: []model.Diff{
		cause,
		drift("module.twin."+address, "", plant),
		drift("x_vm.follower", "", plant, func(d *model.Diff) { d.CausedBy = []model.DiffID{cause.ID} }),
		drift("x_vm.ruled", "", plant, func(d *model.Diff) { d.Ruling.Standing = model.Holds }),
		drift("x_vm.event", "", plant, func(d *model.Diff) { d.Path = model.Path{} }),
	}}
}

var ciCommand = regexp.MustCompile(`(?m)^\s*::|::[a-z][a-z-]*( .*)?::|##[a-zA-Z]*\[`)

func TestTextStaysText(t *testing.T) {
	for seed := range rounds {
		evil := hostileText.Example(seed)
		for format := range writers {
			got := render(t, format, Report{Review: hostileReview(evil)})
			if command := ciCommand.FindString(got); command != "" {
				t.Fatalf("%s has the CI command %q:\n%s", format, command, got)
			}
			if strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
				t.Fatalf("%s has a control character: %q", format, got)
			}
			if (format == JSON || format == SARIF) && !json.Valid([]byte(got)) {
				t.Fatalf("%s is not JSON:\n%s", format, got)
			}
		}
	}
}

func TestJSONLosesNothingToEscaping(t *testing.T) {
	for seed := range rounds {
		evil := hostileText.Example(seed)
		var got struct{ Diffs []struct{ Live string } }
		if err := json.Unmarshal([]byte(render(t, JSON, Report{Review: hostileReview(evil)})), &got); err != nil {
			t.Fatal(err)
		}
		if want := string([]rune(evil)); got.Diffs[0].Live != want {
			t.Fatalf("got %q, want %q", got.Diffs[0].Live, want)
		}
	}
}

var (
	linkedByForges = regexp.MustCompile(`[@#$|&<]|GH-\d|://|www\.\w`)
	notLineBreak   = regexp.MustCompile(`[^\n]`)
)

// outline lists the elements that a GitHub-flavoured parser finds, and returns the text outside code spans.
func outline(source string) (elements, prose string) {
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader([]byte(source)))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			if entering {
				prose += string(node.Value([]byte(source)))
			}
		default:
			elements += node.Kind().String() + " "
		}
		return ast.WalkContinue, nil
	})
	return elements, prose
}

func TestMarkdownKeepsItsShape(t *testing.T) {
	// The padding keeps every value past the width at which it gets a line of its own.
	padded := func(text string) string {
		return render(t, Markdown, Report{Review: hostileReview(text + " " + strings.Repeat("x", briefWidth))})
	}
	for seed := range rounds {
		evil := hostileText.Example(seed)
		// Text of several lines is laid out as a document, so the harmless twin keeps the line breaks.
		want, _ := outline(padded(notLineBreak.ReplaceAllString(evil, "a")))
		source := padded(evil)
		got, prose := outline(source)
		if got != want {
			t.Fatalf("got  %s\nwant %s\nfrom:\n%s", got, want, source)
		}
		if found := linkedByForges.FindString(prose); found != "" {
			t.Fatalf("%q is outside a code span in:\n%s", found, source)
		}
	}
}

func TestDefuseSparesOrdinaryNames(t *testing.T) {
	line := `  "arn:aws:iam::123456789012:role/a" "arn:aws:s3:::logs" AWS::Lambda::Function ["2001:db8::/32", "::/0"] ## a`
	if got := string(defuse([]byte(line))); got != line {
		t.Errorf("got %s", got)
	}
}
