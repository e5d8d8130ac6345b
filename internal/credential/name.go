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
	mention               // such as GITHUB_TOKEN_CI or auth_domain, where only a generated value is a credential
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
	// openWords, anywhere in a name, say that a random value is no secret.
	openWords = []string{"public", "kms", "checksum"}
	// labels say so after a credential's word, as in token_sha256.
	labels = []string{
		"digest", "hash", "sha", "md", "etag", "fingerprint", "thumbprint", "serial",
		"image", "tag", "commit", "revision", "uuid", "guid", "uid", "identifier", "accessor", "prefix", "suffix", "tenant", "audience",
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
	case mentionsCredential(words) && !looksGenerated(name):
		return mention
	}
	return ordinary
}

// mentionsCredential reports whether a name has a credential's word anywhere, and does not go on to describe it, as token_id_ci does.
func mentionsCredential(words []string) bool {
	isLabel := func(word string) bool {
		word = strings.TrimRight(word, "0123456789")
		isWord := func(label string) bool { return word == label || word == label+"s" }
		return slices.ContainsFunc(descriptions, isWord) || slices.ContainsFunc(labels, isWord)
	}
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(openWords, word) }) {
		return false
	}
	for i, word := range slices.Backward(words) {
		word = strings.TrimRight(word, "0123456789")
		endsWith := func(ending string) bool { return strings.HasSuffix(word, ending) }
		isKey := word == "key" && i > 0
		if isKey || slices.ContainsFunc(endings, endsWith) || slices.ContainsFunc(lastWords, endsWith) {
			after := words[i+1:]
			isDescribed := len(after) > 0 && (isLabel(after[0]) || isLabel(after[len(after)-1]))
			return !isDescribed || vaultLogin.MatchString(strings.Join(words, ""))
		}
	}
	return false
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
	// vaultLogin matches the one id that is a password: the secret id of a role in Vault.
	vaultLogin = regexp.MustCompile(`(vault|role)secretid`)
	// identifier matches what is no secret, however random it looks.
	identifier = regexp.MustCompile(`://|\w\.[a-z]{2,}$|^[a-z\d._:-]*/[a-z\d._:/-]+$|sha\d+:|` + // a URL, a host, a path or an image, a digest
		`^(arn:|urn:|ocid1\.|[a-z]{2}-[a-z]+-\d)|^[a-z-]+-[0-9a-f]{17}$|` + // a cloud's ids
		`[\s"]|^[a-z]*([A-Z][a-z]+)+$`) // words, also in camel case
)

// fits reports whether text is a credential, given that it stands under such a name.
func (n nameKind) fits(text string) bool {
	switch n {
	case ordinary:
		return false
	case mention, someKey:
		isRandom := n == someKey && looksRandom(text) || looksGenerated(text)
		return isRandom && !setting.MatchString(text) && !fileName.MatchString(text)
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
	return turnsIn(text) >= leastTurns && randomText.MatchString(text)
}

// looksGenerated allows symbols, unlike [looksRandom], but no names: neither AllowReadOfDbSecretInProd nor db-password-4f9a01bc.
func looksGenerated(text string) bool {
	const shortest, leastTurns, bytesPerTurn = 12, 4, 6
	// Symbols cut a password into parts so short that each may be readable.
	symbols := 0
	for _, symbol := range "!#$%&*+?^" {
		symbols += strings.Count(text, string(symbol))
	}
	if len(text) < shortest || turnsIn(text)+symbols < max(leastTurns, len(text)/bytesPerTurn) {
		return false
	}
	isUnreadable := symbols > 0 || hasRandomPart(text, "")
	return isUnreadable && !plainName.MatchString(text) && !identifier.MatchString(text)
}

func turnsIn(text string) (turns int) {
	for i := 1; i < len(text); i++ {
		a, b := rune(text[i-1]), rune(text[i])
		digitMeetsLetter := unicode.IsDigit(a) != unicode.IsDigit(b) && unicode.IsLetter(max(a, b))
		startsCapital := unicode.IsLower(a) && unicode.IsUpper(b)
		if digitMeetsLetter || startsCapital {
			turns++
		}
	}
	return turns
}
