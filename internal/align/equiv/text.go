package equiv

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
)

const asciiSpace = " \t\r\n"

var (
	labelMarks    = strings.NewReplacer(" ", "", "-", "", "_", "")
	labelFormat   = regexp.MustCompile(`^[A-Za-z][\w -]{0,80}$`)
	keywordFormat = regexp.MustCompile(`^([A-Za-z][a-z][a-z0-9]*[_-]?){1,6}$`)
	// A comment or a final comma is looked for outside strings, which the first alternative passes over.
	jsonComment    = regexp.MustCompile(`("(?:[^"\\]|\\.)*")|//.*|/\*(?s:.*?)\*/`)
	finalComma     = regexp.MustCompile(`("(?:[^"\\]|\\.)*")|,\s*([\]}])`)
	commonKeywords = strings.Fields(`allow deny accept reject drop block enabled disabled active inactive on off yes no none all any auto
		automatic manual default basic standard premium free public private internal external static dynamic inbound outbound
		low medium high critical error warning info debug hourly daily weekly monthly linux windows ipv4 ipv6 required optional`)
	codeFormat = regexp.MustCompile(`^[A-Za-z]{2,3}([-_][A-Za-z]{2})?$`)
)

func lowered(text, _ string) (string, bool) { return foldCase(text), true }

// storedInLowerCase holds one way. A stored capital shows that the server keeps the case.
func storedInLowerCase(stored, asked, spaces string) Strength {
	if spaces == "no-spaces" {
		asked = strings.ReplaceAll(asked, " ", "")
	}
	return provenIf(stored == foldCase(asked))
}

func sameKeyword(stored, asked, _ string) Strength {
	isUpperCaseOf := func(a, b string) bool { return a == strings.ToUpper(b) && keywordFormat.MatchString(b) }
	isCommon := foldCase(stored) == foldCase(asked) && slices.Contains(commonKeywords, foldCase(asked))
	return likelyIf(isCommon || isUpperCaseOf(stored, asked) || isUpperCaseOf(asked, stored))
}

func bareLabel(text, _ string) (string, bool) {
	if !labelFormat.MatchString(text) {
		return "", false
	}
	return foldCase(labelMarks.Replace(text)), true
}

func isoCode(text, _ string) (string, bool) {
	if !codeFormat.MatchString(text) {
		return "", false
	}
	return bareLabel(text, "")
}

func trimmed(text, _ string) (string, bool) {
	return strings.ReplaceAll(strings.Trim(text, asciiSpace), "\r\n", "\n"), true
}

// finalNewline leaves out single words, which may be keys or passwords.
func finalNewline(stored, asked, _ string) Strength {
	text := strings.TrimRight(asked, "\r\n")
	return provenIf(strings.ContainsAny(text, asciiSpace+"(") && strings.TrimRight(stored, "\r\n") == text)
}

func collapsed(text, _ string) (string, bool) { return strings.Join(strings.Fields(text), " "), true }

func optionalPrefix(stored, asked, prefix string) Strength {
	long, short := longerFirst(stored, asked)
	return provenIf(short != "" && long == prefix+short)
}

func optionalSuffix(stored, asked, suffix string) Strength {
	long, short := longerFirst(stored, asked)
	return provenIf(short != "" && long == short+suffix)
}

func sortedParts(text, separator string) (string, bool) {
	if separator == ";" {
		text = strings.TrimSuffix(text, separator)
	}
	parts := strings.Split(text, separator)
	if separator == "," || separator == ";" {
		for i := 1; i < len(parts); i++ {
			parts[i] = strings.TrimLeft(parts[i], " ")
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, separator), true
}

func synonymous(stored, asked, groups string) Strength {
	for group := range strings.SplitSeq(foldCase(groups), ",") {
		words := strings.Split(group, "=")
		if slices.Contains(words, foldCase(stored)) && slices.Contains(words, foldCase(asked)) {
			return Proven
		}
	}
	return Different
}

func withoutComments(text, _ string) (string, bool) {
	v, format, ok := document.Parse(finalComma.ReplaceAllString(jsonComment.ReplaceAllString(text, "$1 "), "$1$2"))
	return v.RevealJSON(), ok && format == document.JSON
}
