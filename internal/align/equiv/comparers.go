package equiv

// The comparers that the walk over values asks for.
var (
	jsonLayout = &comparer{name: "json", about: "Layout and key order of a JSON document", why: "The JSON is the same, apart from whitespace and the order of keys."}
	yamlLayout = &comparer{name: "yaml", about: "Layout, quoting, comments and anchors of YAML", why: "The YAML has the same data, formatted differently."}
	anyOrder   = &comparer{name: "unordered", about: "Order of a list", why: "The items are the same, in another order."}
	asSet      = &comparer{name: "set", about: "Order and repeats in a list", why: "The items are the same, apart from order and repeats."}
	oneOrList  = &comparer{name: "one-or-list", about: "A list of one against its item", why: "A list of one item is written as that item."}
	keyCase    = &comparer{name: "key-case", about: "Letter case of a map's keys", why: "The keys differ only in letter case."}
	dottedKeys = &comparer{name: "dotted-keys", about: "`{\"a.b\": 1}` against `{\"a\": {\"b\": 1}}`", why: "The keys are the same, nested or joined with dots."}
	ordered    = &comparer{name: "ordered", about: "Nothing: the list's order has a meaning", reachesBytes: true}
	rawBytes   = &comparer{name: "bytes", about: "Nothing: every byte counts, here and below"}
	rawEscapes = &comparer{name: "escapes", about: "Nothing: the reader tells `\\u003e` from `>`"}
	unsetValue = &comparer{name: "unset", about: "Nothing by itself: here a [default](concepts.md#normalization) may be taken for unset", reachesBytes: true}
	defaulted  = &comparer{
		name: "default", parameter: parameter{example: "30"}, test: serverDefault,
		about: "The server stores this value, or one of `a\\|b`, where the configuration sets none", why: "The server filled in its default.",
	}
	implied = &comparer{
		name: "implied", parameter: parameter{example: "true"}, test: impliedValue,
		about: "Unset against this value, on either side", why: "Leaving it unset means the same as this value.",
	}
)

var comparers = byName(
	jsonLayout, yamlLayout, anyOrder, asSet, oneOrList, keyCase, dottedKeys, ordered, rawBytes, rawEscapes, unsetValue, defaulted, implied,

	&comparer{name: "empty", parameter: parameter{choices: []string{"", "stored", "asked"}}, test: nullAgainstEmpty, reachesBytes: true,
		about: "Null against an empty string, list or map; the argument names the side that is empty", why: "One is null and the other is empty."},
	&comparer{name: "zero", test: nullAgainstZero,
		about: "Null against 0 or false", why: "One is not set, and the other is 0 or false."},
	&comparer{name: "off", test: switchedOff,
		about: "False stored for an argument that is null", why: "The server reports false for an argument that the configuration does not set."},
	&comparer{name: "generated", test: serverOwned,
		about: "The server stores a value of its own where the configuration sets none", why: "The server sets this value itself."},
	&comparer{name: "added", parameter: parameter{example: "name=sys*"}, test: addedItem,
		about: "The server adds list items that match this pattern, or whose field does. Always a guess", why: "The server adds this item itself."},
	&comparer{name: "all", parameter: parameter{example: "SELECT INSERT"}, test: expandedAll,
		about: "A list with at least these items stored for `[\"ALL\"]`. Always a guess", why: "The server lists all that ALL stands for."},
	&comparer{name: "disabled", test: droppedWhileOff,
		about: "Nothing stored for a block that is switched off. Always a guess", why: "The server keeps no settings for what is switched off."},
	&comparer{name: "echoes", parameter: parameter{example: "port"}, test: echoedSibling,
		about: "The server stores a copy of this neighbour where the configuration sets nothing", why: "The server copied the value from the field beside it."},
	&comparer{name: "filled", parameter: parameter{choices: []string{"", "asked"}}, test: filledBlock,
		about: "The server stores a block of defaults (by guess, zeros) where the configuration sets none; with `asked`, it drops one", why: "A block that holds only defaults means the same as none."},

	&comparer{name: "case", test: inOneForm(lowered), about: "Letter case", why: "They differ only in letter case."},
	&comparer{name: "lower-case", parameter: parameter{choices: []string{"", "no-spaces"}}, test: texts(storedInLowerCase),
		about: "The server stores the text in lower case; with `no-spaces`, also without spaces", why: "The server stores this text in lower case."},
	&comparer{name: "keyword", test: texts(sameKeyword),
		about: "Case of a common keyword, or of a word that one side writes in capitals: `PERMIT`, `permit`. Always a guess", why: "It is the same keyword, in another letter case."},
	&comparer{name: "label", test: inOneForm(bareLabel),
		about: "Case, spaces, `-` and `_` in a name: `West Europe`, `westeurope`", why: "It is the same name, apart from letter case, spaces, hyphens and underscores."},
	&comparer{name: "trim", test: inOneForm(trimmed),
		about: "Whitespace at the ends, and CRLF against LF", why: "They differ only in line endings or in whitespace at the ends."},
	&comparer{name: "final-newline", test: texts(finalNewline),
		about: "The newline that ends a heredoc of several words", why: "They differ only in the final newline."},
	&comparer{name: "whitespace", test: inOneForm(collapsed), about: "Length and kind of every gap", why: "They differ only in whitespace."},
	&comparer{name: "spacing", test: inOneForm(respaced),
		about: "Whitespace in SQL or an expression, outside quotes and comments", why: "They differ only in the spacing between tokens."},
	&comparer{name: "prefix", parameter: parameter{example: "v"}, test: texts(optionalPrefix),
		about: "An optional prefix", why: "They differ only in an optional prefix."},
	&comparer{name: "suffix", parameter: parameter{example: "/"}, test: texts(optionalSuffix),
		about: "An optional suffix", why: "They differ only in an optional suffix."},
	&comparer{name: "joined", parameter: parameter{example: ","}, test: inOneForm(sortedParts),
		about: "Order of the parts between separators", why: "The parts are the same, in another order or spacing."},
	&comparer{name: "synonyms", parameter: parameter{example: "tcp=6,udp=17"}, test: texts(synonymous),
		about: "Words that mean the same, in any case", why: "The server accepts both words for the same setting."},
	&comparer{name: "sql-type", parameter: parameter{choices: sqlDialects()}, test: inOneForm(sqlType),
		about: "A database's names for one type", why: "They are two names for one SQL type."},
	&comparer{name: "postgres-signature", test: sameSignature,
		about: "As `sql-type(postgres)`, with `SETOF` and `TABLE`, and by guess without lengths", why: "They are two names for one SQL type."},
	&comparer{name: "sql-cast", test: texts(addedCast),
		about: "`'a'::text` stored for `'a'`. Always a guess", why: "The database added a cast to the value."},
	&comparer{name: "identifier", test: inOneForm(sqlIdentifier),
		about: "Quotes around an upper-case SQL name", why: "It is the same SQL name, with and without quotes."},
	&comparer{name: "code", test: inOneForm(isoCode),
		about: "Case of a country, language or currency code", why: "It is the same country, language or currency code."},

	&comparer{name: "number", test: sameNumber, about: "`90`, `\"90\"`, `\"90.0\"`", why: "It is the same number, written differently."},
	&comparer{name: "float32", test: texts(widenedFloat),
		about: "`0.10000000149011612` stored for `0.1`", why: "The server keeps the number with less precision."},
	&comparer{name: "boolean", test: sameBoolean, about: "`true`, `\"true\"`, `\"True\"`", why: "It is the same boolean, written differently."},
	&comparer{name: "quoted", test: sameText, about: "A number or boolean against exactly its text", why: "The value is the same, with and without quotes."},
	&comparer{name: "yaml-boolean", test: sameYAMLBoolean,
		about: "Bare `yes`, `no`, `on` and `off`, as Helm reads them", why: "It is the same boolean, written differently."},
	&comparer{name: "duration", parameter: parameter{choices: []string{"", "ms", "s", "m", "h", "d"}}, test: texts(sameDuration),
		about: "`90m`, `1h30m0s`, `PT1H30M`, `01:30:00`, `2w`; the argument is a bare number's unit", why: "It is the same duration, written differently."},
	&comparer{name: "quantity", parameter: parameter{choices: []string{"", "binary"}}, test: texts(sameQuantity),
		about: "Kubernetes quantities: `500m`, `0.5`; `1Gi`, `1024Mi`; with `binary`, not `1G`, which may be either", why: "It is the same quantity, in another unit."},
	&comparer{name: "size", parameter: parameter{choices: []string{"", "b", "k", "m", "g"}}, test: texts(sameSize),
		about: "`1GB`, `1024mb`; given a bare number's unit, also `1g`", why: "It is the same size, in another unit."},
	&comparer{name: "timestamp", parameter: parameter{choices: []string{"", "1s", "1m"}}, test: texts(sameInstant),
		about: "Zone and format of an instant; the argument is what the server rounds down to", why: "It is the same time, written differently."},
	&comparer{name: "version-prefix", test: texts(versionPrefix),
		about: "`15.8` stored for `15`. Always a guess", why: "The configuration gives the start of a version, and the server stores all of it."},

	&comparer{name: "ip", test: inOneForm(ipRange), about: "Forms of an IPv6 address; an address against its `/32`; a netmask against its length", why: "It is the same IP address or range."},
	&comparer{name: "cidr", test: inOneForm(maskedRange), about: "As `ip`, and a range's host bits", why: "It is the same IP range."},
	&comparer{name: "mac", test: inOneForm(macAddress), about: "Case and separators of a MAC address", why: "It is the same MAC address."},
	&comparer{name: "port-range", test: inOneForm(portRange), about: "`80`, `80-80`", why: "It is the same range of ports."},
	&comparer{name: "dns-name", test: sameDNSName,
		about: "Case, final dot and `\\052` in a DNS name; by guess, Punycode", why: "It is the same DNS name."},
	&comparer{name: "root-dot", test: texts(rootDot), about: "As `dns-name`, where one has the final dot", why: "It is the same DNS name, with and without the final dot."},
	&comparer{name: "relative-name", test: texts(relativeName),
		about: "`www.example.com` stored for `www`. Always a guess", why: "The stored name is the configured one with a zone added."},
	&comparer{name: "txt", parameter: parameter{choices: []string{"", "bare"}}, test: texts(sameTXT),
		about: "Quotes and 255-byte pieces of TXT data; with `bare`, unquoted text is one string", why: "It is the same TXT value, quoted or split differently."},
	&comparer{name: "caa", test: inOneForm(caaRecord), about: "Quotes in a CAA record", why: "It is the same CAA record, with and without quotes."},
	&comparer{name: "url", test: inOneForm(webAddress), about: "Case of scheme and host, default port, `/` for no path", why: "It is the same URL."},
	&comparer{name: "email", test: inOneForm(emailAddress), about: "Case of an e-mail address", why: "It is the same e-mail address, in another letter case."},
	&comparer{name: "ldap-dn", test: inOneForm(distinguishedName), about: "Case and spaces in a distinguished name", why: "It is the same distinguished name."},

	&comparer{name: "json-comments", test: inOneForm(withoutComments), about: "Layout, comments and final commas of JSON", why: "The JSON has the same data, apart from comments and layout."},
	&comparer{name: "xml", test: inOneForm(xmlTokens), about: "Indentation, quotes and attribute order of XML", why: "The XML is the same, apart from formatting."},
	&comparer{name: "pem", test: texts(samePEM), about: "Wrapping of PEM text; by guess, its missing header", why: "It is the same key or certificate, with other line breaks."},
	&comparer{name: "ssh-key", test: texts(sameSSHKey), about: "Whitespace around a public key; by guess, its dropped comment", why: "It is the same SSH key."},
	&comparer{name: "base64", parameter: parameter{choices: []string{"", "long"}}, test: inOneForm(base64Bytes),
		about: "Wrapping and padding of base64; with `long`, only from 60 characters", why: "It is the same base64, with other line breaks or padding."},
	&comparer{name: "encoded", test: texts(encodedForm), about: "Text against its base64", why: "One is the other in base64."},
	&comparer{name: "hashed", test: texts(hashedForm), about: "A SHA-1, SHA-256 or SHA-512 stored for the text", why: "The stored value is the hash of the configured one."},
	&comparer{name: "hex", test: inOneForm(hexDigits), about: "Case, colons and `#` in a fingerprint or colour", why: "They are the same hexadecimal digits."},
	&comparer{name: "uuid", test: inOneForm(uuid), about: "Case, hyphens and braces of a UUID", why: "It is the same UUID."},
	&comparer{name: "masked", test: texts(maskedForm), reachesBytes: true,
		about: "`****` stored for anything. Always a guess", why: "The server hides this value, so an edit cannot be told from none."},

	&comparer{name: "azure-id", test: texts(sameAzureID),
		about: "Case of an Azure resource id; by guess, of a resource's name in it", why: "It is the same Azure resource id, which ignores letter case."},
	&comparer{name: "self-link", test: sameSelfLink,
		about: "A Google link against its path; by guess, its name or project number", why: "Both name the same Google resource, in a longer and a shorter form."},
	&comparer{name: "image-family", test: texts(imageOfFamily),
		about: "A Google image stored for its family. Always a guess", why: "The stored image seems to belong to the configured image family."},
	&comparer{name: "arn", test: texts(arnAgainstName), about: "An ARN against its UUID; by guess, its name", why: "One is an ARN that ends in the other."},
	&comparer{name: "execute-api", test: texts(apiShorthand),
		about: "An API's ARN stored for `execute-api:/`. Always a guess", why: "API Gateway stores its own ARN for the short form."},
	&comparer{name: "account-root", test: texts(accountRoot), about: "An account's root ARN stored for its id; by guess, the reverse", why: "An account id stands for the account's root ARN."},
	&comparer{name: "origin-identity", test: inOneForm(originIdentity),
		about: "Spaces against `_` in a CloudFront identity's ARN", why: "Both name the same CloudFront origin access identity."},
	&comparer{name: "any-principal", test: anyPrincipal, about: "`\"*\"` against `{\"AWS\": \"*\"}`. Always a guess", why: "Both principals stand for everyone."},
	&comparer{name: "last-segment", test: texts(lastSegment),
		about: "A path or URL against its last segment. Always a guess", why: "One is a full name that ends in the other."},
	&comparer{name: "image", test: inOneForm(imageName), about: "`nginx`, `docker.io/library/nginx:latest`", why: "Both name the same container image."},
	&comparer{name: "image-digest", test: texts(imageDigest),
		about: "A digest stored for a tag. Always a guess", why: "A tag is read back as a digest, so an edit of the tag looks the same."},
)

func byName(all ...*comparer) map[string]*comparer {
	named := make(map[string]*comparer, len(all))
	for _, c := range all {
		named[c.name] = c
	}
	return named
}
