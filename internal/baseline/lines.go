package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// lines writes each distinct record once, after the addresses that have it, with tabs between them.
// A run of count indexes is written as one address, such as aws_instance.web[0..49].
func (r records) lines() string {
	byRecord := map[record][]string{}
	var order []record
	byLength := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b)) }
	for _, address := range slices.Sorted(maps.Keys(r)) {
		if byRecord[r[address]] == nil {
			order = append(order, r[address])
		}
		byRecord[r[address]] = append(byRecord[r[address]], address)
	}
	var text strings.Builder
	for _, shared := range order {
		slices.SortFunc(byRecord[shared], byLength) // so that [9] comes before [10]
		fmt.Fprintf(&text, "%s\t%s\n", strings.Join(withRuns(byRecord[shared]), "\t"), shared)
	}
	return text.String()
}

var countIndexes = regexp.MustCompile(`^(\d{1,7})(?:\.\.(\d{1,7}))?]$`)

// runOf returns the indexes that an address or a run stands for. Its block is empty if it has none.
func runOf(address string) (block string, first, last int) {
	open := strings.LastIndexByte(address, '[')
	match := countIndexes.FindStringSubmatch(address[open+1:])
	if open < 0 || match == nil {
		return "", 0, 0
	}
	first, _ = strconv.Atoi(match[1]) // they are a few digits
	last, _ = strconv.Atoi(cmp.Or(match[2], match[1]))
	return address[:open], first, last
}

func withRuns(addresses []string) (written []string) {
	var block string
	var first, last int
	for _, address := range addresses {
		next, index, _ := runOf(address)
		if next != "" && next == block && index == last+1 {
			last, written[len(written)-1] = index, fmt.Sprintf("%s[%d..%d]", block, first, index)
			continue
		}
		block, first, last, written = next, index, index, append(written, address)
	}
	return written
}

func (r records) addLines(lines string) {
	for line := range strings.Lines(lines) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		shared := record(fields[len(fields)-1])
		for _, address := range fields[:len(fields)-1] {
			block, first, last := runOf(address)
			if block == "" {
				r[address] = shared
				continue
			}
			for index := first; index <= last; index++ {
				r[block+"["+strconv.Itoa(index)+"]"] = shared
			}
		}
	}
}
