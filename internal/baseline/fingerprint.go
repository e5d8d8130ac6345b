package baseline

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"sync"

	"github.com/tfsift/tfsift/model"
)

// fingerprint stands for a value in the baseline.
type fingerprint string

const (
	// unsettled is the fingerprint of a value that nobody knows. It matches nothing.
	unsettled fingerprint = ""
	absent    fingerprint = "absent"
	null      fingerprint = "null"
	// empty is a string, list or map with nothing in it.
	empty fingerprint = "empty"
	// mixed is what was asked of a branch in which only some edits were applied. It is no value's fingerprint.
	mixed fingerprint = "mixed"

	slowPrefix       = "pbkdf2:"
	slowRounds       = 200_000
	fingerprintBytes = 10
)

// The values that providers built on the plugin SDK store for null, besides the empty ones.
var falsePrint, zeroPrint = quickPrint(model.BoolValue(false)), quickPrint(model.NumberValue("0"))

// quickPrint must not be stored for a secret: see [hasher.conceal].
func quickPrint(v model.Value) fingerprint {
	switch {
	case v.HoldsUnknown():
		return unsettled
	case v.Kind() == model.Absent:
		return absent
	case v.Kind() == model.Null:
		return null
	case v.Empty():
		return empty
	}
	return digestPrint(v)
}

// askedPrint is quickPrint for a desired value. An object or element that is
// missing has one although its computed parts are unknown, as they always will be.
func askedPrint(live, desired model.Value) fingerprint {
	if live.Unset() && desired.Len() > 0 {
		return digestPrint(desired)
	}
	return quickPrint(desired)
}

func digestPrint(v model.Value) fingerprint {
	digest := v.Digest()
	return fingerprint(hex.EncodeToString(digest[:fingerprintBytes]))
}

func (f fingerprint) blank() bool { return f == absent || f == null || f == empty }

func (f fingerprint) zero() bool { return f.blank() || f == falsePrint || f == zeroPrint }

func (f fingerprint) slow() bool { return strings.HasPrefix(string(f), slowPrefix) }

// hasher makes the fingerprints of secrets, each once and only when it is needed. It is safe for concurrent use.
type hasher struct {
	salt string
	done sync.Map // from a quick fingerprint to the function that gives its slow one
}

// conceal turns a fingerprint into one that is salted, and too slow to guess a secret from.
func (h *hasher) conceal(quick fingerprint) fingerprint {
	if quick == unsettled || quick == mixed || quick.blank() || quick.slow() {
		return quick
	}
	slow, _ := h.done.LoadOrStore(quick, sync.OnceValue(func() fingerprint {
		key, err := pbkdf2.Key(sha256.New, string(quick), []byte(h.salt), slowRounds, sha256.Size)
		if err != nil {
			return unsettled
		}
		return fingerprint(slowPrefix + hex.EncodeToString(key[:fingerprintBytes]))
	}))
	return slow.(func() fingerprint)()
}

// is reports whether a recorded fingerprint is of the value that has the given quick one.
func (h *hasher) is(recorded, quick fingerprint) bool {
	if recorded.slow() {
		quick = h.conceal(quick)
	}
	return recorded == quick && recorded != unsettled
}
