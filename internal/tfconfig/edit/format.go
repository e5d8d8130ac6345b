package edit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// FormatBlock writes a block that starts after the given indentation. An empty member is a blank line.
func FormatBlock(f *tfconfig.File, header, indent string, members []string) string {
	if len(members) == 0 {
		return header + " {}"
	}
	text := header + " {\n"
	for _, member := range aligned(members) {
		if member != "" {
			text += indent + IndentUnit(f) + member
		}
		text += "\n"
	}
	return text + indent + "}"
}

// aligned pads each run of one-line arguments so that their equals signs line up, as `terraform fmt` has them.
func aligned(members []string) []string {
	padded := slices.Clone(members)
	for start := 0; start < len(members); start++ {
		end, width := start, 0
		for ; end < len(members) && nameWidth(members[end]) >= 0; end++ {
			width = max(width, nameWidth(members[end]))
		}
		for ; start < end; start++ {
			padded[start] = strings.Replace(members[start], " = ", strings.Repeat(" ", width-nameWidth(members[start]))+" = ", 1)
		}
	}
	return padded
}

// nameWidth returns the width of what stands before the equals sign of a one-line argument, or -1 for any other member.
func nameWidth(member string) int {
	name, _, isArgument := strings.Cut(member, " = ")
	if !isArgument || strings.Contains(member, "\n") {
		return -1
	}
	return utf8.RuneCountInString(name)
}

// FormatValue writes a value that holds no secret, for a line with the given indentation.
func FormatValue(f *tfconfig.File, v model.Value, indent string) string {
	switch {
	case v.Kind() == model.Map && v.Len() > 0:
		var members []string
		for _, e := range v.Entries() {
			members = append(members, FormatKey(e.Key)+" = "+FormatValue(f, e.Value, indent+IndentUnit(f)))
		}
		return strings.TrimPrefix(FormatBlock(f, "", indent, members), " ")
	case v.Kind() == model.List:
		items := make([]string, v.Len())
		for i, item := range v.Items() {
			items[i] = FormatValue(f, item, indent)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case v.Kind() == model.String:
		return tfconfig.QuoteLiteral(v.Reveal())
	case v.Unset():
		return "null"
	}
	return v.RevealJSON()
}

// FormatKey writes a key of an object, in quotes only where it needs them.
func FormatKey(key string) string {
	if hclsyntax.ValidIdentifier(key) && key != "for" {
		return key
	}
	return strings.ReplaceAll(tfconfig.QuoteLiteral(key), " = ", ` \u003d `) // aligned looks for the first " = "
}

// TemplateEscaper keeps text in a heredoc or a JSON string from being read as a template.
var TemplateEscaper = strings.NewReplacer("${", "$${", "%{", "%%{")

// FormatHeredoc writes text in place of a heredoc, with the same marker and indentation.
// It fails where a heredoc cannot hold the text.
func FormatHeredoc(old, text string) (string, bool) {
	lines := strings.Split(strings.ReplaceAll(old, "\r\n", "\n"), "\n")
	opening, closing := lines[0], lines[len(lines)-1]
	if !strings.HasPrefix(opening, "<<") || !strings.HasSuffix(text, "\n") || strings.Contains(old, "\r") {
		return "", false
	}
	indent := ""
	if strings.HasPrefix(opening, "<<-") {
		indent = commonIndent(lines[1 : len(lines)-1])
	}
	heredoc := opening + "\n"
	for line := range strings.Lines(TemplateEscaper.Replace(text)) {
		if strings.TrimSpace(line) != "" {
			line = indent + line
		}
		heredoc += line
	}
	heredoc += closing
	expr, diags := hclsyntax.ParseExpression([]byte(heredoc+"\n"), "", hcl.InitialPos)
	return heredoc, !diags.HasErrors() && tfconfig.ConstantString(expr) == text
}

func commonIndent(lines []string) string {
	var indents []string
	for _, line := range lines {
		if rest := strings.TrimLeft(line, " \t"); rest != "" {
			indents = append(indents, line[:len(line)-len(rest)])
		}
	}
	if len(indents) == 0 {
		return ""
	}
	return slices.MinFunc(indents, func(a, b string) int { return len(a) - len(b) })
}
