// Package report writes a review as text, Markdown, JSON or SARIF.
//
// Whatever a plan or a rule says stays text in every format: it cannot steer a
// terminal, a Markdown renderer or the CI runner whose log it lands in.
package report

import (
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tfsift/tfsift/internal/view"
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

// writers has every format. A new one needs a file with its function, and a line here.
var writers = map[Format]func(*output, Report){
	Text:     writeText,
	JSON:     writeJSON,
	Markdown: writeMarkdown,
	SARIF:    writeSARIF,
}

// Formats returns the names of all formats, in alphabetical order.
func Formats() (names []string) {
	for _, format := range slices.Sorted(maps.Keys(writers)) {
		names = append(names, string(format))
	}
	return names
}

// ParseFormat reads a format's name.
func ParseFormat(name string) (Format, error) {
	if writers[Format(name)] == nil {
		return "", fmt.Errorf("%q is not a report format; use one of %s", name, strings.Join(Formats(), ", "))
	}
	return Format(name), nil
}

// Report is what to write.
type Report struct {
	Review *model.Review
	// Aligners supply the unchanged lines of documents. Without them a document shows only its diffs.
	Aligners view.Aligners
	// ObeyCommand is the command that makes a plan which obeys the rules.
	ObeyCommand string
	// Filter picks the diffs to show. Warnings are always shown.
	Filter model.Selector
	// Sites has the site of each root, by its name.
	Sites map[string]Site
	// Version is tfsift's own.
	Version string
	// Now is the time from which ages are counted.
	Now time.Time
	// Width is that of the terminal which shows a text report, or 0. Colour asks for colours there.
	Width  int
	Colour bool
}

// Site says where a root is in its repository, for the formats that a git host shows.
type Site interface {
	// Name tells the root from all others, the same in every run.
	Name() string
	// Dir names the root module's directory for people.
	Dir() string
	// Source returns the committed line behind a diff, from the top of the repository, or else nowhere.
	Source(*model.Diff) model.Location
	// Anchor returns the file that stands for the whole root.
	Anchor() string
}

// Write writes r to w.
func Write(w io.Writer, f Format, r Report) error {
	if _, err := ParseFormat(string(f)); err != nil {
		return err
	}
	out := newOutput(w)
	writers[f](out, r)
	if err := out.Flush(); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}

// entry is a diff with the rules' decision on it.
type entry struct {
	*model.Diff
	decision model.Decision
}

// entries yields the diffs that pass the filter.
func (r Report) entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for i, decision := range r.Review.Decide(nil) {
			if d := &r.Review.Diffs[i]; r.Filter.Matches(d) && !yield(entry{d, decision}) {
				return
			}
		}
	}
}
