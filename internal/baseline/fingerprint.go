package baseline

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"sync"

	"github.com/tfsift/tfsift/model"
)

// fingerprint stands for a value in the baseline: one of the constants, a hash, or SCHEME$SALT$HASH for a secret.
type fingerprint string

const (
	// unsettled is the fingerprint of a value that nobody knows. It matches nothing.
	unsettled fingerprint = ""
	absent    fingerprint = "a"
	null      fingerprint = "n"
	// empty is a string, list or map with nothing in it.
	empty fingerprint = "e"
	// mixed stands for a value that is known to be none of those at hand, such as a map in which only some edits were applied.
	mixed fingerprint = "m"
	// anyValue is what is stored of a list whose order alone is recorded. The attribute's fingerprint holds it.
	// It is also the prior value of edits that are not listed.
	anyValue fingerprint = "p"
	// packed stands for a fingerprint that is part of a column.
	packed fingerprint = "*"
)

const (
	// hashLength is 36 bits in base64. State has room for little more, and an edit goes unseen once in 68 billion.
	hashLength = 6

	// A secret's fingerprint names the scheme that made it. Format 1 stretched a longer hash.
	currentScheme, format1Scheme = "2", "1"
	format1HashBytes             = 10
	slowRounds                   = 200_000
)

// The values that providers built on the plugin SDK store for null, besides the empty ones.
var falsePrint, zeroPrint = quickPrint(model.BoolValue(false)), quickPrint(model.NumberValue("0"))

// quickPrint must not be stored for a secret: see [fingerprint.concealed].
func quickPrint(v model.Value) fingerprint {
	if v.HoldsUnknown() {
		return unsettled
	}
	return printWithUnknowns(v)
}

func printWithUnknowns(v model.Value) fingerprint {
	switch {
	case v.Kind() == model.Absent:
		return absent
	case v.Kind() == model.Null:
		return null
	case v.Empty():
		return empty
	}
	digest := v.Digest()
	return shorten(digest[:])
}

func shorten(hash []byte) fingerprint {
	return fingerprint(base64.RawURLEncoding.EncodeToString(hash[:hashLength])[:hashLength])
}

// askedPrint is quickPrint for a desired value. An object or element that is
// missing has one although its computed parts are unknown, as they always will be.
func askedPrint(live, desired model.Value) fingerprint {
	if isMissing(live, desired) {
		return printWithUnknowns(desired)
	}
	return quickPrint(desired)
}

func isMissing(live, desired model.Value) bool { return live.Unset() && desired.Len() > 0 }

func (f fingerprint) blank() bool { return f == absent || f == null || f == empty }

func (f fingerprint) zero() bool { return f.blank() || f == falsePrint || f == zeroPrint }

func (f fingerprint) slow() bool { return strings.Contains(string(f), "$") }

// is reports whether f was made from v.
func (f fingerprint) is(v model.Value) bool { return !v.HoldsUnknown() && f.isWithUnknowns(v) }

// isAsked reports whether f is the [askedPrint] of the two values.
func (f fingerprint) isAsked(live, desired model.Value) bool {
	hasFingerprint := isMissing(live, desired) || !desired.HoldsUnknown()
	return hasFingerprint && f.isWithUnknowns(desired)
}

func (f fingerprint) isWithUnknowns(v model.Value) bool {
	scheme, rest, slow := strings.Cut(string(f), "$")
	salt, _, _ := strings.Cut(rest, "$")
	switch {
	case f == unsettled:
		return false
	case !slow || v.Empty():
		return f == printWithUnknowns(v)
	case scheme == format1Scheme:
		digest := v.Digest()
		return f == stretch(slowInput{format1Scheme, salt, hex.EncodeToString(digest[:format1HashBytes])})
	}
	return f == printWithUnknowns(v).concealed(salt)
}

// concealed returns a fingerprint that is salted, and too slow to guess a secret from.
func (f fingerprint) concealed(salt string) fingerprint {
	if isHash := len(f) == hashLength; !isHash {
		return f
	}
	return stretch(slowInput{currentScheme, salt, string(f)})
}

type slowInput struct{ scheme, salt, hash string }

// stretched has a function for each slowInput, so that the process pays once for each secret.
var stretched sync.Map

func stretch(in slowInput) fingerprint {
	result, _ := stretched.LoadOrStore(in, sync.OnceValue(func() fingerprint {
		key, err := pbkdf2.Key(sha256.New, in.hash, []byte(in.salt), slowRounds, sha256.Size)
		if err != nil {
			return unsettled
		}
		return slowPrint(in.scheme, in.salt, key)
	}))
	return result.(func() fingerprint)()
}

func slowPrint(scheme, salt string, key []byte) fingerprint {
	return fingerprint(scheme+"$"+salt+"$") + shorten(key)
}

// textPrint identifies stored records.
func textPrint(text string) fingerprint { return quickPrint(model.StringValue(text)) }
