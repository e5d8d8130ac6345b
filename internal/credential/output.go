package credential

import (
	"regexp"
	"slices"
	"strings"
)

const placeholder = "(sensitive)"

var (
	colours = regexp.MustCompile("\x1b\\[[0-9;]*m")
	// stated matches how a diagnostic gives a value: var.db_password is "x".
	stated = regexp.MustCompile(`([\w.-]+)(?:"\])? is "((?:[^"\\]|\\.)+)"`)
	// reference matches an expression such as aws_ssm_parameter.v2.value, in the line of source that a diagnostic quotes.
	reference = regexp.MustCompile(`^(var|local|module|data|each|[a-z]+_\w+)\.[a-z_][\w.\[\]-]*,?$`)
	// privateKey matches the lines between a key's first and last.
	privateKey = regexp.MustCompile(`(PRIVATE KEY(?: BLOCK)?-----[^\n"]*\n)((?:[^\w\n]*(?:\d+:\s+)?[\w+/=]{2,}\s*\n)+)`)
	keyLine    = regexp.MustCompile(`[\w+/=]{2,}(\s*\n)`)
)

// Hide hides what looks like a credential in the engine's output, or in any other text that is no value.
func (guesser) Hide(text string) string {
	if plain := strings.ReplaceAll(colours.ReplaceAllString(text, ""), "\n", " "); !stems.anyIn(strings.ToLower(plain)) && !signsOfShapes.anyIn(plain) {
		return text
	}
	text = privateKey.ReplaceAllStringFunc(text, func(key string) string {
		first, body, _ := strings.Cut(key, "\n")
		return first + "\n" + keyLine.ReplaceAllString(body, placeholder+"$1")
	})
	var out strings.Builder
	before := ""
	for line := range strings.Lines(text) {
		// A diagnostic may underline any part of a name or a value, so a line with a credential loses its colours.
		plain := colours.ReplaceAllString(line, "")
		if hidden := hideInLine(before, plain); hidden != plain {
			line = hidden
		}
		before = plain
		out.WriteString(line)
	}
	return out.String()
}

// hideInLine is stricter than the search in a value. In "aws_ssm_parameter.token: Creating..." and "bad password: access denied",
// a credential's name is followed by prose. So a plain word counts only in quotes, after an equals sign, or in a telling shape.
func hideInLine(before, line string) string {
	found := inString(ordinary, strings.TrimSpace(line))
	// The engine wraps a diagnostic, so that "Bearer" may end one line and its token start the next.
	if rest := strings.TrimPrefix(line, "│ "); before != "" && !strings.HasPrefix(rest, " ") {
		joined := inString(ordinary, strings.TrimSpace(before)+" "+strings.TrimSpace(rest))
		found = append(found, slices.DeleteFunc(joined, func(text string) bool { return !isDistinctive(text) })...)
	}
	for _, match := range stated.FindAllStringSubmatch(line, -1) {
		if nameOf(match[1]).fits(match[2]) {
			found = append(found, match[2])
		}
	}
	slices.SortFunc(found, func(a, b string) int { return len(b) - len(a) })
	for _, text := range found {
		if number := strings.TrimRight(text, ",)]}"); isNumber(number) {
			line = strings.ReplaceAll(line, number, placeholder)
			continue
		}
		if isDistinctive(text) && !reference.MatchString(text) {
			line = strings.ReplaceAll(line, text, placeholder)
			continue
		}
		for _, around := range [...][2]string{{`"`, `"`}, {"'", "'"}, {"=", ""}, {":", "@"}, {">", "</"}} {
			line = strings.ReplaceAll(line, around[0]+text+around[1], around[0]+placeholder+around[1])
		}
	}
	return line
}
