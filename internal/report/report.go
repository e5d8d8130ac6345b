// Package report writes a review as text, Markdown, JSON or SARIF.
//
// Whatever a plan or a rule says stays text in every format: it cannot steer a
// terminal, a Markdown renderer or the CI runner whose log it lands in.
package report

import (
	"fmt"
	"io"
	"iter"

	"github.com/tfsift/tfsift/model"
)

// Format is a kind of report.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	SARIF    Format = "sarif"
)

var writers = map[Format]func(*output, Report){
	Text: writeText, JSON: writeJSON, Markdown: writeMarkdown, SARIF: writeSARIF,
}

// ParseFormat reads a format's name.
func ParseFormat(name string) (Format, error) {
	if writers[Format(name)] == nil {
		return "", fmt.Errorf("%q is not a report format; use text, json, markdown or sarif", name)
	}
	return Format(name), nil
}

// Report is what to write.
type Report struct {
	Review *model.Review
	// Decisions has one for each diff. If it is nil, the rules alone decide.
	Decisions []model.Decision
	// Filter picks the diffs to show. Warnings are always shown.
	Filter model.Selector
	// Anchor is the file that SARIF names for a diff whose source is not known, such as the plan.
	Anchor string
	// Version is tfsift's own.
	Version string
}

// Write writes r to w.
func Write(w io.Writer, f Format, r Report) error {
	if _, err := ParseFormat(string(f)); err != nil {
		return err
	}
	if r.Decisions == nil {
		r.Decisions = r.Review.Decide(nil)
	}
	out := newOutput(w)
	writers[f](out, r)
	if err := out.Flush(); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}

// entry is a diff with the decision on it.
type entry struct {
	*model.Diff
	decision model.Decision
}

// entries yields the diffs that pass the filter.
func (r Report) entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for i := range r.Review.Diffs {
			if d := &r.Review.Diffs[i]; r.Filter.Matches(d) && !yield(entry{d, r.Decisions[i]}) {
				return
			}
		}
	}
}

// applied reports whether an apply would make the change.
func (e entry) applied() bool { return e.Planned && e.decision != model.Ignore }

// ruled reports whether a rule made the decision.
func (e entry) ruled() bool { return e.Ruling.Standing == model.Holds && e.decision == model.Ignore }
