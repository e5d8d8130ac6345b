package credential

import (
	"regexp"
	"slices"
	"strings"
)

const anyValue = `(?:"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|([^\s"'{\[=:-][^\s"';&]*))`

// These match what follows a name, with its value in one of their groups.
var (
	// NAME=value and NAME: value, in a script, a query string or a file of settings, and two forms of XML.
	assignedValue = regexp.MustCompile(`^(?:["']?(?:[ \t]*=>?|[ \t]*:[ \t]|["']:)[ \t]*` + anyValue + `|>([^<]+)</|"\s+value="([^"]+)")`)
	flagValue     = regexp.MustCompile(`^[ \t]+` + anyValue)
	// Redis and netrc have only a space before the value. Prose has that too, so the value must end the line.
	lastValue = regexp.MustCompile(`^[ \t]+` + anyValue + `[ \t\r]*(?:\n|$)`)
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
		pattern := valuePattern(before, word, rest)
		kind := ordinary
		if pattern != nil {
			kind = nameAfter(before, word)
		}
		if before = word; kind == ordinary {
			continue
		}
		hasName = true
		if match := pattern.FindStringSubmatch(rest); match != nil {
			if value := strings.Join(match[1:], ""); kind.fits(value) {
				found = append(found, value)
			}
			rest = rest[len(match[0]):]
		}
	}
	return found, hasName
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
	// The secret:name of an ARN assigns nothing.
	withinName := len(rest) > 1 && rest[0] == ':' && isWordByte(rest[1])
	switch {
	case next != "" && strings.IndexByte("=:>", next[0]) >= 0 && !withinName:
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
