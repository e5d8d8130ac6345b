package credential

import (
	"regexp"
	"slices"
	"strings"
)

const anyValue = `(?:"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|([^\s"'{\[=:-][^\s"';&]*))`

// gap is a space or a punctuation mark between two words. A dash may start a value, unless it is part of an operator.
const gap = `(?::-|->|- |[^\w\n\\/+.~-]|\\["'])`

// These match what follows a name, with its value in one of their groups.
var (
	// NAME=value, NAME: value and ${NAME:-value}, in a script, a query string or a file of settings, and two forms of XML.
	assignedValue = regexp.MustCompile(`^(?:["']?(?:[ \t]*=>?|[ \t]*:[ \t]|["']:)[ \t]*` + anyValue + `|:[-=]([^\s"'}]+)}|>([^<]+)</|"\s+value="([^"]+)")`)
	flagValue     = regexp.MustCompile(`^[ \t]+` + anyValue)
	// Redis and netrc have only a space before the value. Prose has that too, so the value must end the line.
	lastValue = regexp.MustCompile(`^[ \t]+` + anyValue + `[ \t\r]*(?:\n|$)`)
	// nearValue is the next word on the line, past any punctuation and a word such as "is". It fits prose too, so the value must look generated.
	nearValue = regexp.MustCompile(`^(?:` + gap + `+(?:is|to|default|-*value|--body|CDATA))?` +
		`(?:` + gap + `*?["']([^\s"'\\]{12,})["'\\]|` + gap + `+([\w/+.~-][\w/+.~!@#$%^*?-]*=*))`)
)

var spacedSettings = []string{"requirepass", "masterauth", "password"}

// assignedIn returns the values that a text of any format gives to a credential's name,
// and whether it has such a name at all.
func assignedIn(text string) (found []string, hasName bool) {
	if !stems.anyIn(strings.ToLower(text)) {
		return nil, false
	}
	for before, rest := "", text; rest != ""; {
		var word string
		word, rest = nextWord(rest)
		if kind := nameAfter(before, word); kind != ordinary {
			pattern := valuePattern(before, word, rest)
			hasName = hasName || pattern != nil
			value, length := valueIn(rest, pattern, kind)
			if value == "" && !isPartOfAddress(before, word, rest) {
				value, length = valueIn(rest, nearValue, mention)
			}
			if value != "" {
				found, rest = append(found, value), rest[length:]
			}
		}
		before = word
	}
	return found, hasName
}

// valueIn returns the credential that a pattern, if any, finds at the start of a text, and the length of the match.
func valueIn(text string, pattern *regexp.Regexp, kind nameKind) (value string, length int) {
	if pattern == nil {
		return "", 0
	}
	if match := pattern.FindStringSubmatch(text); match != nil {
		if value = strings.Join(match[1:], ""); kind.fits(value) {
			return value, len(match[0])
		}
	}
	return "", 0
}

// isPartOfAddress reports whether a word is the secret of an ARN's secret:name, or an image before its tag, as in acme/auth:9f8e7d6c5b4a.
func isPartOfAddress(before, word, rest string) bool {
	return isJoined(rest) && (word == "secret" || before == "image" || strings.Contains(word, "/"))
}

// isJoined reports whether only a colon stands between a word and the next one, which starts rest.
func isJoined(rest string) bool {
	return len(rest) > 1 && rest[0] == ':' && rest[1] != '-' && isWordByte(rest[1])
}

// nameAfter is [nameOf] for a word in a text, which may be a log: "--- PASS: TestLogin2", or "Waiting for secret: app-db-v2".
func nameAfter(before, word string) nameKind {
	switch {
	case before == "---" && word == "PASS":
		return ordinary
	case before == "for" && word == "secret":
		return secretOrName
	}
	return nameOf(word)
}

// valuePattern returns how a value would follow a word, or nil if the word does not stand where a name does.
func valuePattern(before, word, rest string) *regexp.Regexp {
	next := strings.TrimLeft(rest, "\"' \t")
	switch {
	case next != "" && strings.IndexByte("=:>", next[0]) >= 0 && !isJoined(rest):
		return assignedValue
	case strings.HasPrefix(word, "--"):
		return flagValue
	case slices.Contains(spacedSettings, word):
		return lastValue
	case before == "kind" || slices.Contains(namingFields, before):
		return assignedValue
	}
	return nil
}

func nextWord(text string) (word, rest string) {
	start := 0
	for start < len(text) && !isWordByte(text[start]) {
		start++
	}
	end := start
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return text[start:end], text[end:]
}

func isWordByte(b byte) bool {
	isLetter, isDigit := 'a' <= b|0x20 && b|0x20 <= 'z', '0' <= b && b <= '9'
	return isLetter || isDigit || strings.IndexByte("_.-/", b) >= 0
}
