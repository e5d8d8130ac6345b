package credential

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// nameKind is what a name says about the strings that stand under it, from least to most.
type nameKind uint8

const (
	ordinary     nameKind = iota
	someKey               // such as STRIPE_KEY or partition_key, where only the value can tell
	secretOrName          // such as tls_secret, which as often has the name of a secret
	secretName            // such as db_password
	secretStore           // such as secrets, a map in which each value is a credential
)

var (
	// endings are written in lower case and without punctuation, so that PGPASSWORD and apiKey have one.
	endings = []string{
		"password", "passwd", "pwd", "passphrase", "passcode", "secret", "token", "tokens", "credential", "credentials", "authorization", "psk",
		"requirepass", "masterauth",
		"privatekey", "secretkey", "accesskey", "accountkey", "apikey", "apikeys", "clientkey", "masterkey", "primarykey", "secondarykey",
		"sharedkey", "signingkey", "encryptionkey", "licensekey", "connectionstring", "kubeconfig", "sensitivecontent", "dockerconfigjson",
	}
	// lastWords count only as whole words: bypass and oauth are no credentials.
	lastWords = []string{"pass", "pw", "auth", "creds", "salt", "sig"}
	// qualifiers may follow a credential's name, as in SECRET_KEY_BASE or api_token_prod.
	qualifiers = []string{
		"value", "string", "data", "binary", "raw", "plain", "plaintext", "hash", "base", "base64", "b64", "pem", "openssh", "json",
		"old", "new", "primary", "secondary", "ro", "rw", "prod", "production", "staging", "dev", "test",
	}
	// otherBeginnings start a name that counts credentials or points to one, as max_tokens and existingSecret do.
	otherBeginnings = []string{"existing", "max", "min", "maximum", "minimum", "num", "creation", "idempotency"}
	// keptByName are the kinds of secret that Kubernetes refers to by name.
	keptByName = []string{"tls", "cert", "certificate", "ca", "pull"}
	// descriptions end a name that is about a credential, as password_file is.
	descriptions = []string{
		"name", "id", "arn", "ref", "key", "path", "file", "from", "url", "uri", "endpoint", "type", "version", "policy", "length", "age",
		"enabled", "required", "mode", "method", "algorithm", "encryption", "authentication", "format", "description", "namespace",
		"date", "time", "at", "updated", "days", "subject", "message", "template", "parameter", "user", "username",
		"seconds", "minutes", "hours", "ttl", "timeout", "interval", "period", "count", "attempts",
	}
)

// Named reports whether a name says that its value is a credential.
func Named(name string) bool { return nameOf(name) >= secretOrName }

func nameOf(name string) nameKind {
	if !stems.anyIn(strings.ToLower(name)) {
		return ordinary
	}
	words := wordsOf(name)
	for len(words) > 1 && isQualifier(words[len(words)-1]) && !hasEnding(words) {
		words = words[:len(words)-1]
	}
	last := words[len(words)-1]
	switch {
	case slices.Contains(otherBeginnings, words[0]):
		return ordinary
	case slices.Equal(words, []string{"secrets"}), last == "passwords":
		return secretStore
	case last == "secret" && len(words) > 1 && slices.Contains(keptByName, words[len(words)-2]):
		return secretOrName
	case slices.Contains(lastWords, last), hasEnding(words):
		return secretName
	case slices.Contains(words, "password") && !slices.Contains(descriptions, last):
		return secretName
	case last == "key" && len(words) > 1 && !slices.Contains(words, "public") && !slices.Contains(words, "kms"):
		return someKey
	}
	return ordinary
}

func hasEnding(words []string) bool {
	joined := strings.Join(words, "")
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(joined, ending) })
}

func isQualifier(word string) bool {
	return slices.Contains(qualifiers, word) || strings.Trim(word, "v0123456789") == ""
}

// describes reports whether a key says something about a secret, as the name and valueFrom of an ECS secret do.
func describes(key string) bool {
	words := wordsOf(key)
	return len(words) > 0 && len(words) <= 2 && slices.Contains(descriptions, words[len(words)-1])
}

// wordsOf cuts dbPassword, DB_PASSWORD and app/db-password into words in lower case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range name {
		if unicode.IsUpper(r) && afterLower {
			spaced.WriteByte(' ')
		}
		afterLower = unicode.IsLower(r)
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// stems are a quick test that every credential's name passes, and most other text fails.
var stems = newSigns("pass", "pw", "secret", "token", "cred", "auth", "psk", "key", "connection", "kube", "sensitive", "docker", "salt", "sig")

var (
	// setting matches the values that switch something, or say where a credential is kept.
	setting = regexp.MustCompile(`^(?i:true|false|yes|no|on|off|none|null|enabled|disabled|required|optional|[|>][+-]?|\d{1,3})$|` +
		`^(seconds|minutes|hours|days|AWS_IAM|CUSTOM|JWT|COGNITO_USER_POOLS|API_KEY)$|` +
		`^(\(sensitive|\(known|arn:aws|/subscriptions/|projects/|/(run|var|etc|mnt|srv|opt|home|usr|tmp)/|@Microsoft\.KeyVault\(|\$[{(]|\$[A-Z_]+$|\{\{|https://[\w.-]+\.vault\.azure\.net/)`)
	randomText = regexp.MustCompile(`^[\w+/=.~-]{16,}$`)
	fileName   = regexp.MustCompile(`\.(zip|[jwt]ar|t?gz|json|ya?ml|tfstate|html|css|js)$`)
	objectName = regexp.MustCompile(`^[a-z]+([.-][a-z\d]+)+$`)
)

// fits reports whether text is a credential, given that it stands under such a name.
func (n nameKind) fits(text string) bool {
	switch n {
	case ordinary:
		return false
	case someKey:
		return looksRandom(text) && !setting.MatchString(text) && !fileName.MatchString(text)
	case secretOrName:
		if objectName.MatchString(text) && !hasRandomPart(text, "") {
			return false
		}
	}
	return strings.TrimSpace(text) != "" && !setting.MatchString(text)
}

// looksRandom tells 9f8e7d6c5b4a3210 from releases/app-2024.zip by how often letters and digits take turns.
func looksRandom(text string) bool {
	const leastTurns = 5
	turns := 0
	for i := 1; i < len(text); i++ {
		a, b := rune(text[i-1]), rune(text[i])
		digitMeetsLetter := unicode.IsDigit(a) != unicode.IsDigit(b) && unicode.IsLetter(max(a, b))
		startsCapital := unicode.IsLower(a) && unicode.IsUpper(b)
		if digitMeetsLetter || startsCapital {
			turns++
		}
	}
	return turns >= leastTurns && randomText.MatchString(text)
}
