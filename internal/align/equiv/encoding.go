package equiv

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
)

// longBase64 is the length from which text of base64's letters is unlikely to be a word or a name.
const longBase64 = 60

var (
	// A parser needs the line ends around the body. Text in which they became spaces is broken.
	pemBlock   = regexp.MustCompile(`^\s*-----BEGIN ([A-Z0-9 ]+)-----[ \t\r]*\n([A-Za-z0-9+/=\s]+)\n-----END ([A-Z0-9 ]+)-----\s*`)
	sshKey     = regexp.MustCompile(`^\s*((?:ssh|ecdsa|sk)-[\w@.-]+)[ \t]+([A-Za-z0-9+/=\r\n]+)(?:[ \t]+([^\r\n]*?))?\s*$`)
	hexFormat  = regexp.MustCompile(`^(#|0x)?[0-9A-Fa-f]{2}(:?[0-9A-Fa-f]{2})+$`)
	uuidFormat = regexp.MustCompile(`^\{?[0-9A-Fa-f]{8}(-?[0-9A-Fa-f]{4}){3}-?[0-9A-Fa-f]{12}\}?$`)
	maskFormat = regexp.MustCompile(`^(\*{3,}|[<\[(_*]*(?i:redacted|masked|sensitive|hidden)[>\])_*]+|REDACTED)$`)
	hexMarks   = strings.NewReplacer("#", "", "0x", "", ":", "", "-", "", "{", "", "}", "")
)

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// pemBlocks returns the type and the body of each block. Text beside the blocks makes it fail.
func pemBlocks(text string) (blocks [][2]string) {
	for text != "" {
		block := pemBlock.FindStringSubmatch(text)
		if block == nil || block[1] != block[3] {
			return nil
		}
		blocks, text = append(blocks, [2]string{block[1], withoutSpace(block[2])}), text[len(block[0]):]
	}
	return blocks
}

func samePEM(stored, asked, _ string) Strength {
	a, b := pemBlocks(stored), pemBlocks(asked)
	switch {
	case len(a) == 0 && len(b) == 1:
		return likelyIf(stored != "" && withoutSpace(stored) == b[0][1])
	case len(a) == 1 && len(b) == 0:
		return likelyIf(asked != "" && withoutSpace(asked) == a[0][1])
	}
	return provenIf(len(a) > 0 && slices.Equal(a, b))
}

func sameSSHKey(stored, asked, _ string) Strength {
	a, b := sshKey.FindStringSubmatch(stored), sshKey.FindStringSubmatch(asked)
	if a == nil || b == nil || a[1] != b[1] || withoutSpace(a[2]) != withoutSpace(b[2]) {
		return Different
	}
	return max(provenIf(a[3] == b[3]), likelyIf(a[3] == ""))
}

func base64Bytes(text, length string) (string, bool) {
	if length == "long" && len(text) < longBase64 {
		return "", false
	}
	decoded, err := base64.RawStdEncoding.Strict().DecodeString(strings.TrimRight(text, "=\r\n"))
	return string(decoded), err == nil && len(decoded) > 0
}

func encodedForm(stored, asked, _ string) Strength {
	a, storedDecodes := base64Bytes(stored, "")
	b, askedDecodes := base64Bytes(asked, "")
	// Where both are base64, one was encoded twice, which is a real change.
	storedEncodes, askedEncodes := storedDecodes && !askedDecodes && a == asked, askedDecodes && !storedDecodes && b == stored
	return provenIf(storedEncodes || askedEncodes)
}

func hashedForm(stored, asked, _ string) Strength {
	sum, err := hex.DecodeString(stored)
	if err != nil {
		sum, err = base64.StdEncoding.DecodeString(stored)
	}
	if err != nil {
		return Different
	}
	one, two, five := sha1.Sum([]byte(asked)), sha256.Sum256([]byte(asked)), sha512.Sum512([]byte(asked))
	return provenIf(slices.Equal(sum, one[:]) || slices.Equal(sum, two[:]) || slices.Equal(sum, five[:]))
}

func maskedForm(stored, asked, _ string) Strength {
	return likelyIf(asked != "" && maskFormat.MatchString(stored))
}

func hexDigits(text, _ string) (string, bool) { return digitsIf(hexFormat, text) }

func uuid(text, _ string) (string, bool) { return digitsIf(uuidFormat, text) }

func digitsIf(format *regexp.Regexp, text string) (string, bool) {
	if !format.MatchString(text) {
		return "", false
	}
	return foldCase(hexMarks.Replace(text)), true
}
