package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// The parts of SARIF 2.1.0 that tfsift writes.
type (
	sarifLevel string
	sarifText  struct {
		Text string `json:"text"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitempty"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		Name             string    `json:"name"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   sarifLevel `json:"level"`
		Message sarifText  `json:"message"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		Level        sarifLevel        `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints sarifFingerprints `json:"partialFingerprints"`
	}
	sarifFingerprints struct {
		// Alert is the only one that GitHub reads. Left to itself it hashes the line, and makes one alert of all the diffs there.
		Alert string `json:"primaryLocationLineHash"`
	}
	sarifLocation struct {
		Physical sarifPhysical  `json:"physicalLocation"`
		Logical  []sarifLogical `json:"logicalLocations"`
	}
	sarifPhysical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
			EndLine   int `json:"endLine"`
		} `json:"region"`
	}
	sarifLogical struct {
		Name string `json:"fullyQualifiedName"`
	}
)

const (
	levelError   sarifLevel = "error"
	levelWarning sarifLevel = "warning"
	levelNote    sarifLevel = "note"
	levelNone    sarifLevel = "none"
)

var levelsByUrgency = []sarifLevel{levelError, levelWarning, levelNote, levelNone}

// originTexts has what an origin means, and what to do about an alert of it.
var originTexts = map[model.Origin]struct{ description, help string }{
	model.Conflict: {
		"Changed outside and in the configuration, to different values.",
		"Decide which value is right. An apply sets the configuration's; `tfsift apply --ignore SELECTOR` keeps the live one.",
	},
	model.Edit: {
		"Asked for in the configuration, a variable or an option.",
		"The edit has not been applied. Apply it, or take it back.",
	},
	model.Input: {
		"The configuration is unedited, and something that it reads has changed.",
		"To take the new value, apply. To hold it back until you choose, add a rule with `tfsift rule add`.",
	},
	model.Drift: {
		"Changed outside, whether or not the plan undoes it.",
		"To keep the change, write it into the configuration, or add a rule with `tfsift rule add`. To undo it, apply.",
	},
	model.Normalization: {
		"The same value, written another way.",
		"Write the value as the provider returns it, or add a rule with `tfsift rule add`.",
	},
}

// maxResults is the most that GitHub takes in one run. It refuses the whole of a longer one.
const maxResults = 25_000

// writeSARIF writes one result on each line. What a rule keeps has none, because GitHub ignores suppressions.
func writeSARIF(out *output, r Report) {
	entries := slices.DeleteFunc(slices.Collect(r.entries()), func(e entry) bool { return e.decision == model.Ignore })
	invocation := newInvocation(r.Review)
	if over := len(entries) - maxResults; over > 0 {
		slices.SortStableFunc(entries, func(a, b entry) int {
			return cmp.Compare(slices.Index(levelsByUrgency, a.level()), slices.Index(levelsByUrgency, b.level()))
		})
		entries = entries[:maxResults]
		notice := fmt.Sprintf("GitHub takes %s results, so this report leaves out %s, the least urgent. `tfsift report` prints all.",
			phrase.Number(maxResults), phrase.Count(over, "change"))
		invocation.Notifications = append(invocation.Notifications, sarifNotification{levelWarning, newMessage(notice)})
	}
	line := fmt.Appendf(nil, `{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0",`+
		`"runs":[{"tool":{"driver":%s},"invocations":[%s],"results":[`, marshal(newDriver(r.Version)), marshal(invocation))
	writeArray(out, slices.Values(entries), line, "]}]}", func(line jsonLine, e entry) jsonLine {
		return append(line, marshal(newResult(e, r.Sites[e.Root]))...)
	})
}

func marshal[T sarifDriver | sarifInvocation | sarifResult](part T) []byte {
	data, _ := json.Marshal(part) // these types always marshal
	return data
}

func newDriver(version string) sarifDriver {
	driver := sarifDriver{Name: "tfsift", Version: version}
	for _, origin := range model.Origins() {
		texts := originTexts[origin]
		driver.Rules = append(driver.Rules, sarifRule{
			ID: origin.String(), Name: origin.Heading(),
			ShortDescription: sarifText{origin.Heading()}, FullDescription: sarifText{texts.description}, Help: sarifText{texts.help},
		})
	}
	return driver
}

func newInvocation(review *model.Review) sarifInvocation {
	invocation := sarifInvocation{Successful: !review.Errored}
	if review.Errored {
		invocation.Notifications = []sarifNotification{{levelError, newMessage(erroredNotice)}}
	}
	for _, warning := range review.Warnings {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{levelWarning, newMessage(warning)})
	}
	if review.LastApply != nil {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{levelNote, newMessage("Last applied " + review.LastApply.String() + ".")})
	}
	return invocation
}

func newResult(e entry, site Site) sarifResult {
	sentences := append([]string{view.Name(e.Diff) + ": " + e.Effect(e.decision, briefWidth) + "."}, reasons(e.Diff)...)
	return sarifResult{
		RuleID:       e.Origin.String(),
		Level:        e.level(),
		Message:      newMessage(strings.Join(sentences, " ")),
		Locations:    []sarifLocation{{newPhysical(e.Diff, site), []sarifLogical{{e.ShownAddress().String()}}}},
		Fingerprints: newFingerprints(e.Diff, site),
	}
}

func (e entry) level() sarifLevel {
	// What a rule keeps has no result, so a planned diff here is applied.
	destroysUnasked := e.Destroys() && e.Origin != model.Edit
	switch {
	case e.Planned && e.Origin == model.Conflict, e.Planned && destroysUnasked:
		return levelError
	case e.Planned && e.Destroys(), e.Planned && e.Reverts():
		return levelWarning
	case e.Noise():
		return levelNone
	}
	return levelNote
}

var placeholder = regexp.MustCompile(`\{\d+\}`)

// newMessage keeps viewers from reading a link or a placeholder into the text.
func newMessage(text string) sarifText {
	text = strings.ReplaceAll(model.Printable(text), "](", `]\u0028`)
	return sarifText{placeholder.ReplaceAllString(text, "{$0}")}
}

// newPhysical always names a place, because GitHub refuses a result that has none.
func newPhysical(d *model.Diff, site Site) (p sarifPhysical) {
	source := site.Source(d)
	if source.File == "" {
		source.File = site.Anchor()
	}
	p.Artifact.URI = (&url.URL{Path: source.File}).String()
	p.Region.StartLine, p.Region.EndLine = max(source.Line, 1), max(source.Line, 1)
	return p
}

// newFingerprints names an alert by its root and diff alone, so that it lasts while the values and lines around it change.
func newFingerprints(d *model.Diff, site Site) sarifFingerprints {
	withinRoot := strings.TrimPrefix(string(d.ID), model.Printable(d.Root)+":")
	alert := sha256.Sum256([]byte(site.Name() + "\n" + withinRoot))
	return sarifFingerprints{Alert: fmt.Sprintf("%x:1", alert[:8])}
}
