package credential

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// shape is a form of text that has a credential in it, as its pattern's first group.
type shape struct {
	// signs are quicker to look for than the pattern, and every match has one of them.
	signs   []string
	pattern *regexp.Regexp
}

func newShape(pattern string, signs ...string) shape {
	return shape{signs, regexp.MustCompile(pattern)}
}

var shapes = []shape{
	// The password in a URL, and in a MySQL data source name.
	newShape(`://[^\s/:@"']*:([^\s/"']+)@`, "@"),
	newShape(`:([^\s:"']+)@(?:tcp|unix)\(`, "@tcp(", "@unix("),
	newShape(`PRIVATE KEY(?: BLOCK)?-----([^"]+?)(?:-----END|"|$)`, "PRIVATE KEY"),
	newShape(`\b(?:Bearer|Basic) ([\w+/=.~-]*[\d=][\w+/=.~-]{8,}|[\w+/=.~-]{20,})`, "Bearer ", "Basic "),
	// A JSON web token, and a password's hash.
	newShape(`\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`, "eyJ"),
	newShape(`(\$(?:2[aby]|[156y]|apr1|argon2id?)\$[\w./$=,+]{20,})`, "$"),
	// Whoever knows a webhook's address can post to it.
	newShape(`(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|webhook\.office\.com/webhookb2)/([\w/@-]{16,})`, "hooks.slack", "webhook"),
	tokensThatStartWith("ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "glrt-", "xoxb-", "xoxp-", "xapp-", "sk_live_",
		"rk_live_", "sk_test_", "whsec_", "sk-ant-", "sk-proj-", "hvs.", "AIza", "GOCSPX-", "ya29.", "dop_v1_", "glsa_", "dckr_pat_", "pypi-AgE"),
}

func tokensThatStartWith(prefixes ...string) shape {
	quoted := make([]string, len(prefixes))
	for i, prefix := range prefixes {
		quoted[i] = regexp.QuoteMeta(prefix)
	}
	return newShape(`\b((?:`+strings.Join(quoted, "|")+`)[\w.-]{16,})`, prefixes...)
}

// assignments match a name, then its value in one of the later groups.
var assignments = []*regexp.Regexp{
	// NAME=value and NAME: value, in a script, a query string or a file of settings. An ARN's secret:name has no space.
	regexp.MustCompile(`([\w.-]+)["']?(?:[ \t]*=>?[ \t]*|[ \t]*:[ \t]+|["']:)` + assignedValue),
	// A flag, and the settings of Redis and netrc, which have only a space before the value.
	regexp.MustCompile(`(?:\s--|^--)([\w-]+)[ \t]+` + assignedValue),
	regexp.MustCompile(`(?:^\s*|login \S+ )(requirepass|masterauth|password)[ \t]+` + assignedValue + `\s*$`),
	regexp.MustCompile(`<([\w.-]+)>([^<]+)</`),
	regexp.MustCompile(`\b(?:key|name)="([^"]+)"\s+value="([^"]+)"`),
}

const assignedValue = `(?:"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|([^\s"'{\[=:-][^\s"';&]*))`

// shortestText is the length of pw=x.
const shortestText = 4

// inText returns the credentials that stand anywhere in a text of any format.
func inText(text string) (found []string) {
	if len(text) < shortestText {
		return nil
	}
	for _, s := range shapes {
		if slices.ContainsFunc(s.signs, func(sign string) bool { return strings.Contains(text, sign) }) {
			for _, match := range s.pattern.FindAllStringSubmatch(text, -1) {
				if secretName.fits(match[1]) {
					found = append(found, match[1])
				}
			}
		}
	}
	if strings.ContainsAny(text, "= <\"") {
		for line := range strings.Lines(text) {
			found = append(found, assigned(line, maxNesting)...)
		}
	}
	return append(found, inBase64(text)...)
}

// maxNesting bounds assignments in the values of assignments, each of which is searched again.
const maxNesting = 3

func assigned(line string, levels int) (found []string) {
	if levels == 0 || !mentionsCredential(line) {
		return nil
	}
	for _, pattern := range assignments {
		for _, match := range pattern.FindAllStringSubmatch(line, -1) {
			value := strings.Join(match[2:], "")
			if nameOf(match[1]).fits(value) {
				found = append(found, value)
			} else {
				found = append(found, assigned(value, levels-1)...) // url = "https://host/?token=x"
			}
		}
	}
	return found
}

// inBase64 looks into encoded text, such as a machine's user data.
func inBase64(text string) []string {
	const shortest = 24
	if len(text) < shortest || len(text)%4 != 0 {
		return nil
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil || !utf8.Valid(decoded) {
		return nil
	}
	return inString(ordinary, string(decoded))
}
