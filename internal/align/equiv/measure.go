package equiv

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// amount matches a decimal number. Its length is bounded because exact arithmetic is not linear.
const amount = `(\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})`

var (
	// A leading zero marks a code or an octal number.
	numberFormat   = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]\d{1,3})?$`)
	quantityFormat = regexp.MustCompile(`^(-?)` + amount + `(?:([KMGTPE]i)B?|([numkMGTPE])|([eE][-+]?\d{1,2}))?$`)
	sizeFormat     = regexp.MustCompile(`^` + amount + ` ?([kmgtp]?)(b?)$`)
	versionFormat  = regexp.MustCompile(`^v?\d+(\.\d+)*$`)

	decimalExponents = map[string]string{"n": "e-9", "u": "e-6", "m": "e-3", "k": "e3", "M": "e6", "G": "e9", "T": "e12", "P": "e15", "E": "e18"}
)

func sameNumber(p pair) Strength {
	a, b := p.stored.Reveal(), p.asked.Reveal()
	return provenIf(numberFormat.MatchString(a) && numberFormat.MatchString(b) && model.NumberValue(a).Equal(model.NumberValue(b)))
}

// widenedFloat recognises the digits that a short fraction gains on its way through 32 bits.
func widenedFloat(stored, asked, _ string) Strength {
	const exactDigits = 7
	if len(asked) > exactDigits+len("0.") || !strings.Contains(asked, ".") || len(stored) < 2*exactDigits {
		return Different
	}
	narrow, err := strconv.ParseFloat(asked, 32)
	return provenIf(err == nil && stored == strconv.FormatFloat(narrow, 'f', -1, 64))
}

func sameBoolean(p pair) Strength {
	a, b := p.stored.Reveal(), p.asked.Reveal()
	isBoolean := strings.EqualFold(a, "true") || strings.EqualFold(a, "false")
	return provenIf(isBoolean && foldCase(a) == foldCase(b))
}

func sameText(p pair) Strength {
	return provenIf(p.stored.Reveal() != "" && p.stored.Reveal() == p.asked.Reveal())
}

func sameYAMLBoolean(p pair) Strength {
	read := func(v model.Value) model.Value {
		if truth, ok := document.OldBoolean(v); ok {
			return model.BoolValue(truth)
		}
		return v
	}
	return provenIf(read(p.stored).Equal(read(p.asked)))
}

// rational reads a number that one of this package's patterns has matched.
func rational(number string) *big.Rat {
	r, _ := new(big.Rat).SetString(number)
	return r
}

// timesBinary multiplies r by the power of 1024 that a lower-case unit's first letter names.
func timesBinary(r *big.Rat, unit byte) *big.Rat {
	return r.Mul(r, big.NewRat(1<<(10*strings.IndexByte("bkmgtpe", unit)), 1))
}

// sameAmount compares two texts as a reader of one kind of measure reads them. It gives nil for any other text.
func sameAmount(stored, asked string, read func(string) *big.Rat) Strength {
	a := read(stored)
	if a == nil {
		return Different
	}
	b := read(asked)
	return provenIf(b != nil && a.Cmp(b) == 0)
}

func sameQuantity(stored, asked, units string) Strength {
	return sameAmount(stored, asked, func(text string) *big.Rat {
		parts := quantityFormat.FindStringSubmatch(text)
		isAmbiguous := parts != nil && units == "binary" && strings.ContainsAny(parts[4], "kMGTPE")
		if parts == nil || isAmbiguous {
			return nil
		}
		r := rational(parts[1] + parts[2] + decimalExponents[parts[4]] + parts[5])
		if binary := foldCase(parts[3]); binary != "" {
			return timesBinary(r, binary[0])
		}
		return r
	})
}

func sameSize(stored, asked, bareUnit string) Strength {
	return sameAmount(stored, asked, func(text string) *big.Rat {
		parts := sizeFormat.FindStringSubmatch(foldCase(text))
		if parts == nil || parts[3]+bareUnit == "" {
			return nil
		}
		return timesBinary(rational(parts[1]), (parts[2] + parts[3] + bareUnit)[0])
	})
}

func versionPrefix(stored, asked, _ string) Strength {
	for _, wildcard := range []string{".x", ".*", "."} {
		asked = strings.TrimSuffix(asked, wildcard)
	}
	rest, found := strings.CutPrefix(strings.TrimPrefix(stored, "v"), strings.TrimPrefix(asked, "v"))
	if !found || !versionFormat.MatchString(asked) {
		return Different
	}
	return likelyIf(strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "+") || buildSuffix.MatchString(rest))
}

// buildSuffix matches a vendor's build, as in 1.29.1-gke.100, but not a pre-release.
var buildSuffix = regexp.MustCompile(`^-(gke|eksbuild|do|aliyun|lke)\.?\d+$`)
