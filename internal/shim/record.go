package shim

import (
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// recordAddress is the resource that holds the baseline in state. The operator did not ask to change it, so it is neither shown nor counted.
var recordAddress = model.BaselineAddress.String()

// tally is one of the numbers in a summary, such as "Plan: 1 to add, 0 to change, 0 to destroy."
type tally struct {
	// counts matches what the engine says of a resource that adds to the number.
	counts *regexp.Regexp
	// number matches it in the text and in the JSON of a summary.
	number *regexp.Regexp
}

var (
	summaryMessage = regexp.MustCompile(`^(Plan:|\w+ complete! Resources:) \d`)
	tallies        = []tally{
		{regexp.MustCompile(`^(Creation complete|Plan to (create|replace))`), regexp.MustCompile(`\d+ (to add|added)|"add":\d+`)},
		{regexp.MustCompile(`^(Modifications complete|Plan to update)`), regexp.MustCompile(`\d+ (to change|changed)|"change":\d+`)},
		{regexp.MustCompile(`^(Destruction complete|Plan to (delete|replace))`), regexp.MustCompile(`\d+ (to destroy|destroyed)|"remove":\d+`)},
	}
	digits = regexp.MustCompile(`\d+`)
)

// recordFilter takes whole lines. It drops those about the record, and takes it out of the next summary.
type recordFilter struct {
	to      io.Writer
	dialect dialect
	counted map[tally]bool
}

func (f *recordFilter) Write(lines []byte) (int, error) {
	var kept strings.Builder
	for line := range strings.Lines(string(lines)) {
		kept.WriteString(f.filter(line))
	}
	_, err := io.WriteString(f.to, kept.String())
	return len(lines), err
}

func (f *recordFilter) filter(line string) string {
	message := f.dialect.message(line)
	if news, aboutRecord := strings.CutPrefix(message, recordAddress+": "); aboutRecord {
		f.count(news)
		return ""
	}
	if summaryMessage.MatchString(message) {
		for t := range f.counted {
			line = t.number.ReplaceAllStringFunc(line, oneLess)
		}
		f.counted = nil
	}
	return line
}

func (f *recordFilter) count(news string) {
	if f.counted == nil {
		f.counted = map[tally]bool{}
	}
	for _, t := range tallies {
		if t.counts.MatchString(news) {
			f.counted[t] = true
		}
	}
}

func oneLess(text string) string {
	return digits.ReplaceAllStringFunc(text, func(number string) string {
		n, _ := strconv.Atoi(number) // it is all digits
		return strconv.Itoa(n - 1)
	})
}
