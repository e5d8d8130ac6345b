package shim

import (
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// baselineAddress is the resource that holds the baseline in state. The operator did not ask to change it, so it is neither shown nor counted.
var baselineAddress = model.BaselineAddress.String()

// summaryCount is one of the numbers in a summary, such as "Plan: 1 to add, 0 to change, 0 to destroy."
type summaryCount struct {
	// counts matches what the engine says of a resource that adds to the number.
	counts *regexp.Regexp
	// number matches it in the text and in the JSON of a summary.
	number *regexp.Regexp
}

var (
	summaryMessage = regexp.MustCompile(`^(Plan:|\w+ complete! Resources:) \d`)
	summaryCounts  = []summaryCount{
		{regexp.MustCompile(`^(Creation complete|Plan to (create|replace))`), regexp.MustCompile(`\d+ (to add|added)|"add":\d+`)},
		{regexp.MustCompile(`^(Modifications complete|Plan to update)`), regexp.MustCompile(`\d+ (to change|changed)|"change":\d+`)},
		{regexp.MustCompile(`^(Destruction complete|Plan to (delete|replace))`), regexp.MustCompile(`\d+ (to destroy|destroyed)|"remove":\d+`)},
	}
	digits = regexp.MustCompile(`\d+`)
)

// baselineFilter takes whole lines. It drops those about the baseline's resource, and takes that out of the next summary.
type baselineFilter struct {
	to      io.Writer
	dialect dialect
	counted map[summaryCount]bool
}

func (f *baselineFilter) Write(lines []byte) (int, error) {
	var kept strings.Builder
	for line := range strings.Lines(string(lines)) {
		kept.WriteString(f.filter(line))
	}
	_, err := io.WriteString(f.to, kept.String())
	return len(lines), err
}

func (f *baselineFilter) filter(line string) string {
	message := f.dialect.message(line)
	if report, aboutBaseline := strings.CutPrefix(message, baselineAddress+": "); aboutBaseline {
		f.count(report)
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

func (f *baselineFilter) count(report string) {
	if f.counted == nil {
		f.counted = map[summaryCount]bool{}
	}
	for _, t := range summaryCounts {
		if t.counts.MatchString(report) {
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
