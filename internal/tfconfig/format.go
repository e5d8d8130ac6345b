package tfconfig

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfsift/tfsift/model"
)

// formatBlock writes a block that starts after the given indentation. An empty member is a blank line.
func (f *file) formatBlock(header, indent string, members []string) string {
	if len(members) == 0 {
		return header + " {}"
	}
	text := header + " {\n"
	for _, member := range members {
		if member != "" {
			text += indent + f.indentUnit() + member
		}
		text += "\n"
	}
	return text + indent + "}"
}

// aligned pads arguments so that their equals signs line up, as `terraform fmt` has them.
func aligned(arguments []string) []string {
	width := 0
	for _, argument := range arguments {
		width = max(width, strings.Index(argument, " = "))
	}
	padded := make([]string, len(arguments))
	for i, argument := range arguments {
		padded[i] = argument
		if at := strings.Index(argument, " = "); at >= 0 {
			padded[i] = argument[:at] + strings.Repeat(" ", width-at) + argument[at:]
		}
	}
	return padded
}

// formatValue writes a value that holds no secret, for a line with the given indentation.
func (f *file) formatValue(v model.Value, indent string) string {
	switch {
	case v.Kind() == model.Map && v.Len() > 0:
		var members []string
		for _, e := range v.Entries() {
			members = append(members, formatKey(e.Key)+" = "+f.formatValue(e.Value, indent+f.indentUnit()))
		}
		return strings.TrimPrefix(f.formatBlock("", indent, aligned(members)), " ")
	case v.Kind() == model.List:
		items := make([]string, v.Len())
		for i, item := range v.Items() {
			items[i] = f.formatValue(item, indent)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case v.Kind() == model.Number:
		return v.Reveal()
	}
	return string(hclwrite.TokensForValue(toCty(v)).Bytes())
}

func formatKey(key string) string {
	if hclsyntax.ValidIdentifier(key) && key != "for" {
		return key
	}
	return strings.ReplaceAll(quoted(key), " = ", ` \u003d `) // aligned looks for the first " = "
}

var sequenceEscaper = strings.NewReplacer("${", "$${", "%{", "%%{")

// formatHeredoc writes text in place of a heredoc, with the same marker and indentation.
// It fails where a heredoc cannot hold the text.
func formatHeredoc(old, text string) (string, bool) {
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
	for line := range strings.Lines(sequenceEscaper.Replace(text)) {
		if strings.TrimSpace(line) != "" {
			line = indent + line
		}
		heredoc += line
	}
	heredoc += closing
	expr, diags := hclsyntax.ParseExpression([]byte(heredoc+"\n"), "", hcl.InitialPos)
	return heredoc, !diags.HasErrors() && constantString(expr) == text
}

func commonIndent(lines []string) string {
	common, found := "", false
	for _, line := range lines {
		if rest := strings.TrimLeft(line, " \t"); rest != "" && (!found || len(line)-len(rest) < len(common)) {
			common, found = line[:len(line)-len(rest)], true
		}
	}
	return common
}
