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

// lines writes each form of record once, after the addresses that have it, with tabs between them.
// The count indexes of one block are written as one address, such as aws_instance.web[0..49,51].
func (r records) lines() string {
	byForm, hashes := map[string][]string{}, map[string][][]string{}
	var order []string
	for _, address := range slices.Sorted(maps.Keys(r)) {
		form, own := r[address].form()
		if byForm[form] == nil {
			order = append(order, form)
		}
		byForm[form], hashes[form] = append(byForm[form], address), append(hashes[form], own)
	}
	var text strings.Builder
	for _, form := range order {
		fmt.Fprintf(&text, "%s\t%s\n", strings.Join(withRuns(byForm[form]), "\t"), withHashes(form, hashes[form]))
	}
	return text.String()
}

var countIndexes = regexp.MustCompile(`^(\d{1,7}(\.\.\d{1,7})?,?)+]$`)

// cutIndexes splits an address that ends in count indexes, or in runs of them.
func cutIndexes(address string) (block, indexes string, found bool) {
	open := strings.LastIndexByte(address, '[')
	if open < 1 || !countIndexes.MatchString(address[open+1:]) {
		return "", "", false
	}
	return address[:open], address[open+1 : len(address)-1], true
}

func withRuns(addresses []string) (written []string) {
	indexes := map[string][]int{}
	for _, address := range addresses {
		if block, digits, found := cutIndexes(address); found {
			index, _ := strconv.Atoi(digits) // it is a few digits
			indexes[block] = append(indexes[block], index)
		} else {
			written = append(written, address)
		}
	}
	for _, block := range slices.Sorted(maps.Keys(indexes)) {
		written = append(written, block+"["+runsOf(indexes[block])+"]")
	}
	return written
}

func runsOf(indexes []int) string {
	slices.Sort(indexes)
	var runs []string
	var first int
	for i, index := range indexes {
		if continuesRun := i > 0 && index == indexes[i-1]+1; continuesRun {
			runs[len(runs)-1] = fmt.Sprintf("%d..%d", first, index)
		} else {
			first, runs = index, append(runs, strconv.Itoa(index))
		}
	}
	return strings.Join(runs, ",")
}

func (r records) addLines(lines string) {
	for line := range strings.Lines(lines) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		addresses := withoutRuns(fields[:len(fields)-1])
		form, hashes, _ := strings.Cut(fields[len(fields)-1], hashesSign)
		slices.Sort(addresses)
		for i, address := range addresses {
			width := len(hashes) / len(addresses)
			r[address] = record(fillForm(form, func(number int) string {
				own := hashes[i*width:][:width]
				return own[min(number*hashLength, width):min((number+1)*hashLength, width)] // a damaged number matches no value
			}))
		}
	}
}

func withoutRuns(written []string) (addresses []string) {
	for _, address := range written {
		block, runs, found := cutIndexes(address)
		if !found {
			addresses = append(addresses, address)
			continue
		}
		for run := range strings.SplitSeq(runs, ",") {
			from, to, _ := strings.Cut(run, "..")
			first, _ := strconv.Atoi(from) // they are a few digits
			last, _ := strconv.Atoi(cmp.Or(to, from))
			for index := first; index <= last; index++ {
				addresses = append(addresses, block+"["+strconv.Itoa(index)+"]")
			}
		}
	}
	return addresses
}
