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
	// The password in a URL, and in a MySQL data source name. It may have a slash, unless it starts as host:8443/a@b does.
	newShape(`://[^\s/:@"']*:([^\s/"']+|(?:/|\d*[^\s\d/:@"'])[^\s:@"']*)@`, "@"),
	newShape(`:([^\s:"']+)@(?:tcp|unix)\(`, "@tcp(", "@unix("),
	newShape(`jdbc:oracle:\w+:\w+/([^\s"']+)@`, "jdbc:oracle"),
	// A token that stands for the user, as in a Sentry address or a git remote.
	newShape(`https?://([A-Za-z0-9_-]{20,})@`, "@"),
	// Commands and statements that take a password with no name beside it.
	newShape(`\bcurl\b[^\n|;]* (?:-u ?|--user[ =])["']?[^\s:"']+:([^\s"']+)`, "curl "),
	newShape(`\b(?:mysql|mysqldump|mysqladmin|mariadb)\b[^\n|;]* -p["']?([^\s"']+)`, "mysql", "mariadb"),
	newShape(`\b(?:sshpass|(?:docker|podman|az) login\b[^\n|;]*) -p ?["']?([^\s"']+)`, "sshpass", " login"),
	newShape(`\w:([^\s"']+)["']? *\| *(?:sudo )?chpasswd`, "chpasswd"),
	newShape(`\b(?:echo|printf) (?:-n |["']?%s\S* )?["']?([^\s"'$][^\s"']*)["']? *\|[^\n|;&]*(?:(?:password-|passwd --)stdin|--with-token)`, "-stdin", "--with-token"),
	newShape(`(?i:identified by|\bpassword) '([^'\n]+)'`, "BY '", "by '", "WORD '", "word '"),
	newShape(`X-(?:Amz|Goog)-Signature=(\w{16,})`, "-Signature="),
	newShape(`PRIVATE KEY(?: BLOCK)?-----([^"]+?)(?:-----END|"|$)`, "PRIVATE KEY"),
	newShape(`\b(?:Bearer|Basic) ([\w+/=.~-]*[\d=][\w+/=.~-]{8,}|[\w+/=.~-]{20,})`, "Bearer ", "Basic "),
	// A JSON web token, and a password's hash.
	newShape(`\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`, "eyJ"),
	newShape(`(\$(?:2[aby]|[156y]|apr1|argon2id?)\$[\w./$=,+]{20,})`, "$"),
	// Whoever knows a webhook's address can post to it.
	newShape(`(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|webhook\.office\.com/webhookb2)/([\w/@-]{16,})`, "hooks.slack", "webhook"),
	tokensThatStartWith("ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "glrt-", "xoxb-", "xoxp-", "xapp-", "sk_live_",
		"rk_live_", "sk_test_", "whsec_", "sk-ant-", "sk-proj-", "hvs.", "AIza", "GOCSPX-", "ya29.", "dop_v1_", "glsa_", "dckr_pat_", "pypi-AgE",
		"xoxa-", "xoxs-", "hvb.", "shpat_", "tskey-", "lin_api_", "AGE-SECRET-KEY-", "NRAK-", "PMAK-", "gldt-"),
	// These prefixes also start ordinary names, so the length must fit.
	newShape(`\b(npm_[A-Za-z0-9]{36}|hf_[A-Za-z]{34}|dapi[0-9a-f]{32}|sk-[A-Za-z0-9]{32,}|SG\.[\w-]{22}\.[\w-]{43}|\w{14}\.atlasv1\.[\w=-]{40,})`,
		"npm_", "hf_", "dapi", "sk-", "SG.", ".atlasv1."),
}

var signsOfShapes = func() *signs {
	var all []string
	for _, s := range shapes {
		all = append(all, s.signs...)
	}
	return newSigns(all...)
}()

func tokensThatStartWith(prefixes ...string) shape {
	quoted := make([]string, len(prefixes))
	for i, prefix := range prefixes {
		quoted[i] = regexp.QuoteMeta(prefix)
	}
	return newShape(`\b((?:`+strings.Join(quoted, "|")+`)[\w.-]{16,})`, prefixes...)
}

// inShapes returns the credentials that a text's form gives away.
func inShapes(text string) (found []string) {
	const shortest = len("a://:b@")
	if len(text) < shortest || !signsOfShapes.anyIn(text) {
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
