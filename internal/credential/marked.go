package credential

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

var (
	// besideSecrets matches the keys that a sensitive map or document has only to say where its secret is used.
	besideSecrets = regexp.MustCompile(`(?i)(^|[_.-])(user(name)?|host|port|db|(db)?name|database|engine|region|zone|env(ironment)?|level|mode|namespace|type|version|protocol|scheme)$`)
	// identifies matches the keys of values that look random and stand openly elsewhere.
	identifies = regexp.MustCompile(`(^|[_.-])(?i:ids?|arn|ami|image)$|[a-z]I[dD]s?$`)
	// plainName matches a name with a version or a random suffix, such as /ecs/app-v2beta1 and logs-4f9a01bc.
	plainName = regexp.MustCompile(`^/?[a-z]+([-_./][a-z0-9]{1,16})+$`)
)

// RememberMarked adds the sensitive parts of v to secrets, unless they are commonplace.
func RememberMarked(secrets *model.Secrets, v model.Value) {
	markedSearch{secrets, true}.whole(v)
}

// RememberFields adds the random-looking fields of a secret in JSON, which jsondecode may take from an unmarked copy of it.
func RememberFields(secrets *model.Secrets, secret string) {
	if !strings.HasPrefix(secret, "{") {
		return
	}
	parsed, _, _ := document.Parse(secret)
	for _, field := range parsed.Entries() {
		text := field.Value.Reveal()
		isRandom := kindOfPart(field.Key, text) == model.TellingPart && isDistinctive(text)
		if field.Value.Scalar() && isRandom && !plainName.MatchString(text) {
			secrets.AddCredential(text)
		}
	}
}

// RememberOutput is [RememberMarked] without short members. One secret makes a whole output sensitive, so those are mostly sizes and names.
func RememberOutput(secrets *model.Secrets, v model.Value) {
	markedSearch{secrets, false}.whole(v)
}

type markedSearch struct {
	secrets    *model.Secrets
	takesShort bool
}

func (s markedSearch) whole(v model.Value) {
	if v.Scalar() {
		s.secrets.Add(v)
	} else {
		s.member(v, ordinary, false)
	}
}

// member takes a value that stands under such a name. isBeside is set where its key only says where a secret is used.
func (s markedSearch) member(v model.Value, n nameKind, isBeside bool) {
	if !v.HoldsSecret() {
		return
	}
	for _, item := range v.Items() {
		s.member(item, n, isBeside)
	}
	hasCredential := v.Sensitive() && slices.ContainsFunc(v.Entries(), func(e model.Entry) bool { return Named(e.Key) })
	for _, entry := range v.Entries() {
		name := nameOfEntry(n, v, entry.Key)
		isBeside := v.Sensitive() && name == ordinary && besideSecrets.MatchString(entry.Key)
		// Only beside a password is "user" a user's name. Elsewhere it may be whose password that is, as "db" may be anywhere.
		isSetting := isBeside && hasCredential && !slices.Contains([]string{"db", "database"}, strings.ToLower(entry.Key))
		if text := entry.Value.Reveal(); isSetting && isWord(text) {
			s.secrets.AddWord(text)
			s.secrets.Publish(text)
		}
		s.member(entry.Value, name, isBeside)
	}
	text := v.Reveal()
	isPlainSetting := isBeside && !hasRandomPart(text, "")
	switch skipsShort := isPlainSetting || !s.takesShort; {
	case !v.Scalar(), skipsShort && model.IsShortSecret(text):
	case n == ordinary && isWord(text), isBeside && plainName.MatchString(text):
		s.secrets.AddWord(text)
	default:
		s.secrets.Add(v)
	}
}

var word = regexp.MustCompile(`^[A-Za-z][\w-]{0,15}$`)

// isWord reports whether a text is an ordinary word or name, such as production or eu-west-1.
func isWord(text string) bool { return word.MatchString(text) && !hasRandomPart(text, "") }

func (guesser) Parts(secret string, visit func(string, model.PartKind)) {
	visitParts("", model.StringValue(secret), visit)
	for _, found := range inString(ordinary, secret) {
		visit(found, model.CredentialPart)
	}
}

// visitParts visits a field with that key, and the lines and fields in it.
func visitParts(key string, v model.Value, visit func(string, model.PartKind)) {
	for _, item := range v.Items() {
		visitParts(key, item, visit)
	}
	for _, entry := range v.Entries() {
		visitParts(entry.Key, entry.Value, visit)
	}
	if !v.Scalar() {
		return
	}
	text := v.Reveal()
	visit(text, kindOfPart(key, text))
	if strings.Contains(text, "\n") {
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			visit(line, kindOfPart(key, line))
		}
	}
	if parsed, _, isDocument := document.Parse(text); isDocument {
		visitParts(key, parsed, visit)
	}
}

func kindOfPart(key, text string) model.PartKind {
	switch {
	case besideSecrets.MatchString(key):
		return model.CommonPart
	case !identifies.MatchString(key) && isTelling(text):
		return model.TellingPart
	}
	return model.PlainPart
}

// isTelling tells Zq7x4 and a passphrase from t3.micro and an ARN.
func isTelling(text string) bool {
	const shortest = 4
	isUnusual := isPhrase(text) || hasRandomPart(text, "")
	return len(text) >= shortest && isUnusual && !setting.MatchString(text)
}
