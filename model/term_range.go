package model

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// numberRange is the argument of a term such as live:2..20. It includes both ends.
type numberRange struct{ low, high float64 }

// isRange tells 2..20 from a pattern. Text that has two dots in it goes in quotes.
func isRange(argument string) bool { return argument[0] != '"' && strings.Contains(argument, "..") }

func parseRange(argument string) (*numberRange, error) {
	low, high, _ := strings.Cut(argument, "..")
	var r numberRange
	var lowErr, highErr error
	r.low, lowErr = strconv.ParseFloat(cmp.Or(low, "-inf"), 64)
	r.high, highErr = strconv.ParseFloat(cmp.Or(high, "+inf"), 64)
	if lowErr != nil || highErr != nil || argument == ".." || strings.HasPrefix(high, ".") || !(r.low <= r.high) {
		return nil, fmt.Errorf("live:%s is not a range; write the lower number first, as in live:2..20, live:2.. or live:..20, "+
			"or put text in double quotes", argument)
	}
	return &r, nil
}

// includes reads strings too, because tags, annotations and some providers' counts are numbers in strings.
func (r *numberRange) includes(text string) bool {
	number, err := strconv.ParseFloat(text, 64)
	return err == nil && r.low <= number && number <= r.high
}
