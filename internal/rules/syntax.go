package rules

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const (
	// formatVersion is the newest format that this release reads, and the one that it writes.
	formatVersion   = 1
	versionArgument = "format_version"
	maxFileSize     = 4 << 20
)

var loneReturn = regexp.MustCompile(`\r([^\n]|$)`)

// CheckVersion returns an error unless text, the format_version of a file, is newest or older.
func CheckVersion(text string, newest int) error {
	major, _, _ := strings.Cut(text, ".")
	version, err := strconv.Atoi(major)
	switch {
	case err != nil || version < 1:
		return fmt.Errorf("%s is not a version number; set it to %d", versionArgument, newest)
	case version > newest:
		return fmt.Errorf("%s %d is from a newer tfsift, and this one reads up to %d; upgrade tfsift", versionArgument, version, newest)
	}
	return nil
}

// syntax parses the text. It looks at the tokens first: a newer version may use
// syntax that this one lacks, and expressions could nest until the stack overflows.
func (f *File) syntax() (*hclsyntax.Body, error) {
	if len(f.source.Text) > maxFileSize {
		return nil, f.errorAt(0, "the file is larger than %d MB; cover more with fewer rules by using *", maxFileSize>>20)
	}
	if at := loneReturn.FindIndex(f.source.Text); at != nil {
		// A comment would silently run on to the next line feed.
		return nil, f.errorAt(1+bytes.Count(f.source.Text[:at[0]], []byte("\n")), "this line ends in a lone CR; save the file with LF or CRLF line ends")
	}
	tokens, _ := hclsyntax.LexConfig(f.source.Text, f.source.Name, hcl.InitialPos)
	if err := f.checkVersion(tokens); err != nil {
		return nil, err
	}
	depth := 0
	for _, token := range tokens {
		if err := checkToken(token, &depth); err != nil {
			return nil, f.errorAt(token.Range.Start.Line, "%v", err)
		}
	}
	parsed, problems := hclsyntax.ParseConfig(f.source.Text, f.source.Name, hcl.InitialPos)
	if problems.HasErrors() {
		line := 1
		if problems[0].Subject != nil {
			line = problems[0].Subject.Start.Line
		}
		return nil, f.errorAt(line, "%s. %s", problems[0].Summary, problems[0].Detail)
	}
	return parsed.Body.(*hclsyntax.Body), nil
}

func (f *File) checkVersion(tokens hclsyntax.Tokens) error {
	for i, token := range tokens {
		if token.Type != hclsyntax.TokenIdent || string(token.Bytes) != versionArgument || i+3 >= len(tokens) {
			continue
		}
		value := tokens[i+2]
		if value.Type == hclsyntax.TokenOQuote {
			value = tokens[i+3]
		}
		if err := CheckVersion(string(value.Bytes), formatVersion); err != nil {
			return f.errorAt(token.Range.Start.Line, "%v", err)
		}
		f.versioned = true
	}
	return nil
}

func checkToken(token hclsyntax.Token, depth *int) error {
	switch token.Type {
	case hclsyntax.TokenOBrace:
		if *depth++; *depth > 1 {
			return errors.New("a block starts inside another; close the one above with }")
		}
	case hclsyntax.TokenCBrace:
		*depth = 0
	case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
		return fmt.Errorf("a rules file has no templates; write %c%.2s for the text %.2[2]s", token.Bytes[0], token.Bytes)
	case hclsyntax.TokenBadUTF8:
		return errors.New("this line is not UTF-8; save the file as UTF-8")
	case hclsyntax.TokenQuotedNewline:
		return errors.New(`the text in quotes does not end on its line; close it, and write a quote inside it as \"`)
	case hclsyntax.TokenIdent, hclsyntax.TokenEqual, hclsyntax.TokenNumberLit, hclsyntax.TokenComment,
		hclsyntax.TokenOQuote, hclsyntax.TokenQuotedLit, hclsyntax.TokenCQuote,
		hclsyntax.TokenOHeredoc, hclsyntax.TokenStringLit, hclsyntax.TokenCHeredoc,
		hclsyntax.TokenNewline, hclsyntax.TokenEOF:
	default:
		return fmt.Errorf(`%.20q is not expected here; write each argument on a line of its own as name = "text", with \" for a quote inside the text`, token.Bytes)
	}
	return nil
}
