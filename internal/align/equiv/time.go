package equiv

import (
	"math/big"
	"regexp"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour
	// maxTimeLength is longer than any duration or timestamp.
	maxTimeLength = 64
)

var (
	bareNumber   = regexp.MustCompile(`^` + amount + `$`)
	durationPart = regexp.MustCompile(`^` + amount + ` ?([A-Za-zµ]+) ?`)
	isoDuration  = regexp.MustCompile(`^P(\d+Y)?(\d+M)?(\d+W)?(\d+D)?(?:T(\d+H)?(\d+M)?(\d+(?:\.\d+)?S)?)?$`)
	clockFormat  = regexp.MustCompile(`^(?:(\d+)\.)?(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$`)
	dateOpening  = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)

	durationUnits = map[string]time.Duration{
		"ns": time.Nanosecond, "us": time.Microsecond, "µs": time.Microsecond, "ms": time.Millisecond,
		"s": time.Second, "sec": time.Second, "second": time.Second, "seconds": time.Second,
		"m": time.Minute, "min": time.Minute, "minute": time.Minute, "minutes": time.Minute,
		"h": time.Hour, "hour": time.Hour, "hours": time.Hour,
		"d": day, "day": day, "days": day, "w": 7 * day, "week": 7 * day, "weeks": 7 * day,
	}

	zonedLayouts = []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07",
		"2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05 -0700 MST", "2006-01-02 15:04:05 -0700 -0700",
		"2006-01-02 15:04:05 UTC",
	}
	zonelessLayouts = []string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04", time.DateOnly}
)

func sameDuration(stored, asked, bareUnit string) Strength {
	bothBare := bareNumber.MatchString(stored) && bareNumber.MatchString(asked)
	if bothBare || max(len(stored), len(asked)) > maxTimeLength {
		return Different
	}
	// Months have no length in seconds, so they are compared apart.
	storedMonths, stored := splitMonths(stored)
	askedMonths, asked := splitMonths(asked)
	if storedMonths.Cmp(askedMonths) != 0 {
		return Different
	}
	return sameAmount(stored, asked, func(text string) *big.Rat { return nanoseconds(text, bareUnit) })
}

// splitMonths takes the years and months off an ISO 8601 duration, and writes the rest with Go's units.
func splitMonths(text string) (months *big.Rat, rest string) {
	parts := isoDuration.FindStringSubmatch(text)
	if parts == nil || strings.Join(parts[1:], "") == "" {
		return new(big.Rat), text
	}
	months = rational("0" + strings.TrimSuffix(parts[1], "Y") + ".0")
	months.Mul(months, big.NewRat(12, 1)).Add(months, rational("0"+strings.TrimSuffix(parts[2], "M")+".0"))
	return months, "0s" + foldCase(strings.Join(parts[3:], ""))
}

func nanoseconds(text, bareUnit string) *big.Rat {
	if clock := clockFormat.FindStringSubmatch(text); clock != nil {
		text = "0" + clock[1] + "d" + clock[2] + "h" + clock[3] + "m0" + clock[4] + "s"
	} else if text == "0" {
		text = "0s"
	} else if bareNumber.MatchString(text) {
		text += bareUnit
	}
	for total := new(big.Rat); ; {
		part := durationPart.FindStringSubmatch(text)
		if part == nil {
			return nil
		}
		count, unit := rational(part[1]), durationUnits[foldCase(part[2])]
		if unit == 0 || part[2] == "M" { // a month, or a million
			return nil
		}
		total.Add(total, count.Mul(count, big.NewRat(int64(unit), 1)))
		if text = text[len(part[0]):]; text == "" {
			return total
		}
	}
}

func sameInstant(stored, asked, rounding string) Strength {
	a, storedStrength := instant(stored)
	b, askedStrength := instant(asked)
	step, _ := time.ParseDuration(rounding) // none is zero, which rounds nothing
	return min(storedStrength, askedStrength, provenIf(a.Equal(b) || a.Equal(b.Truncate(step))))
}

// instant reads a time that has no zone as UTC, which is only likely.
func instant(text string) (time.Time, Strength) {
	if len(text) > maxTimeLength || !dateOpening.MatchString(text) {
		return time.Time{}, Different
	}
	for _, layout := range zonedLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, Proven
		}
	}
	for _, layout := range zonelessLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, Likely
		}
	}
	return time.Time{}, Different
}
