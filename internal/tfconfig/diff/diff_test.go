package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/diff"
)

// pieceOf returns a text as a block if it is one, and else as lines.
func pieceOf(text string) diff.Piece {
	file, diags := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	if body, _ := file.Body.(*hclsyntax.Body); !diags.HasErrors() && len(body.Blocks) == 1 {
		return diff.PieceOf([]byte(text), 0, len(text), body.Blocks[0])
	}
	return diff.PieceOf([]byte(text), 0, len(text), nil)
}

// smallest returns the edits that have no parts, or add something whole.
func smallest(e *diff.Edit) (edits []*diff.Edit) {
	if e.IsAddition() || len(e.Parts()) == 0 {
		return []*diff.Edit{e}
	}
	for _, part := range e.Parts() {
		edits = append(edits, smallest(part)...)
	}
	return edits
}

func TestEachEditIsTakenBackAlone(t *testing.T) {
	for _, test := range []struct {
		why, older, newer string
		// want has each edit's line, and the code without that edit.
		want []string
	}{
		{"arguments pair by name", "b {\nx = 1\ny = 2\nz = 3\n}", "b {\n# why\nz   = 3\nx   = 4\n}", []string{"4 b{z=3x=1}", "5 b{z=3x=4y=2}"}},
		{"an item after one that gained a comma", "b {\nl = [\n1\n]\n}", "b {\nl = [\n1,\n2\n]\n}", []string{"4 b{l=[1]}"}},
		{"a new block before an edited one", "b {\nr {\nn = 1\np = 1\n}\n}", "b {\nr {\nq = 9\n}\nr {\nn = 1\np = 2\n}\n}", []string{"2 b{r{n=1p=2}}", "7 b{r{q=9}r{n=1p=1}}"}},
		{"JSON has syntax too", "[\n{\"a\": 1}\n]", "[\n{\"a\": 1},\n{\n\"b\": 2\n}\n]", []string{`3 [{"a":1}]`}},
		{"lines pair by their first word", "a: 1\nb: 1\n", "c: 2\na: 2\nb: 1\n", []string{"1 a:2b:1", "2 c:2a:1b:1"}},
	} {
		var got []string
		for _, e := range smallest(diff.Between(pieceOf(test.older), pieceOf(test.newer))) {
			got = append(got, fmt.Sprint(e.Line(), " ", strings.ReplaceAll(tfconfig.CodeOf(e.Undone()), "\x00", "")))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.why, got, test.want)
		}
	}
}

func FuzzEditsStayWithinTheFile(f *testing.F) {
	f.Add("b {\nl = [\n1,\n2]\nm = <<E\n{\"a\":\n1}\nE\n}", "b {\nl = f(\n2)\nm = <<E\n{\n}\nE\n}")
	f.Add("a\nb\nc", "b\nd\n\n")
	f.Fuzz(func(t *testing.T, older, newer string) {
		for _, e := range smallest(diff.Between(pieceOf(older), pieceOf(newer))) {
			if e.Line() > strings.Count(newer, "\n")+1 || len(e.Undone()) > len(older)+len(newer)+len("\n,") {
				t.Errorf("line %d: %q", e.Line(), e.Undone())
			}
		}
	})
}
