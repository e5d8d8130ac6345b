package report

import (
	"regexp"
	"strings"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// longestText bounds a name or a sentence, so that one cannot crowd out the rest.
const longestText = 1000

var (
	// tagOpening is harmless in a code span, but bots look for HTML comments in a comment's source.
	tagOpening = regexp.MustCompile(`<([!/?\pL])`)
	// activeTag leaves a document's own tags readable in a code block.
	activeTag = regexp.MustCompile(`<(!--|/?(?i:details|summary|script|img)\b)`)
	// token is a phrase in backticks, or a word with whatever it quotes or is set to.
	token        = regexp.MustCompile("\\(?`[^`]+`[.,;:)]*|" + `(?:"(?:\\.|[^"\\])*"| = |[^ ])+`)
	quotedPhrase = regexp.MustCompile("^(\\(?)`([^`]+)`([.,;:)]*)$")
	plainWord    = regexp.MustCompile(`^(?:→|·|\(?[\pL\pN][\pL\pM\pN'’-]*\??\)?)$`)
	// spanJoiner makes one span of a value that has several words.
	spanJoiner = strings.NewReplacer("` `", " ", "`, `", ", ")
	listMarker = regexp.MustCompile(`^\d+[.)]$`)
	ticketName = regexp.MustCompile(`\pL-\d`) // GH-12, and a repository's own autolinks
)

func codeSpan(text string) string {
	text = strings.ReplaceAll(model.Printable(view.Shorten(text, longestText)), "`", `\u0060`)
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return "`" + tagOpening.ReplaceAllString(text, `\u003c$1`) + "`"
}

// fenced makes a line fit for a code block, which it must not end.
func fenced(line string) string {
	return activeTag.ReplaceAllString(strings.ReplaceAll(line, "```", `\u0060\u0060\u0060`), `\u003c$1`)
}

// markdownProse puts all but plain words into code spans. Backslashes would not stop a forge from linking a mention, an issue or a URL.
func markdownProse(text string) string {
	words := token.FindAllString(model.Printable(view.Shorten(text, longestText)), -1)
	for i, word := range words {
		core := strings.TrimRight(word, ".,;:?!")
		punctuation := word[len(core):]
		switch quoted := quotedPhrase.FindStringSubmatch(word); {
		case core == "", i == 0 && listMarker.MatchString(word):
			words[i] = codeSpan(word)
		case quoted != nil:
			words[i] = quoted[1] + codeSpan(quoted[2]) + quoted[3]
		case !plainWord.MatchString(core) || ticketName.MatchString(core):
			words[i] = codeSpan(core) + punctuation
		}
	}
	return spanJoiner.Replace(strings.Join(words, " "))
}
