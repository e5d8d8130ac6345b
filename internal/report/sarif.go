package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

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
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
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
		RuleID       string             `json:"ruleId"`
		Level        sarifLevel         `json:"level"`
		Message      sarifText          `json:"message"`
		Locations    []sarifLocation    `json:"locations"`
		Fingerprints map[string]string  `json:"partialFingerprints"`
		Suppressions []sarifSuppression `json:"suppressions,omitempty"`
	}
	sarifLocation struct {
		Physical sarifPhysical  `json:"physicalLocation,omitzero"`
		Logical  []sarifLogical `json:"logicalLocations"`
	}
	sarifPhysical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	}
	sarifLogical struct {
		Name string `json:"fullyQualifiedName"`
	}
	sarifSuppression struct {
		Kind          string `json:"kind"`
		Justification string `json:"justification,omitempty"`
	}
)

const (
	levelError   sarifLevel = "error"
	levelWarning sarifLevel = "warning"
	levelNote    sarifLevel = "note"
	levelNone    sarifLevel = "none"
)

var originDescriptions = map[model.Origin]string{
	model.Conflict:      "Changed outside and in the configuration, to different values.",
	model.Edit:          "Asked for in the configuration, a variable or an option.",
	model.Drift:         "Changed outside, whether or not the plan undoes it.",
	model.Normalization: "The same value, written another way.",
}

// writeSARIF writes one result on each line.
func writeSARIF(out *output, r Report) {
	line := fmt.Appendf(nil, `{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0",`+
		`"runs":[{"tool":{"driver":%s},"invocations":[%s],"results":[`, marshal(newDriver(r.Version)), marshal(newInvocation(r.Review)))
	writeArray(out, r, line, "]}]}", func(line jsonLine, e entry) jsonLine {
		return append(line, marshal(newResult(e, r.Anchor))...)
	})
}

func marshal[T sarifDriver | sarifInvocation | sarifResult](part T) []byte {
	data, _ := json.Marshal(part) // these types always marshal
	return data
}

func newDriver(version string) sarifDriver {
	driver := sarifDriver{Name: "tfsift", Version: version}
	for _, origin := range model.Origins() {
		driver.Rules = append(driver.Rules, sarifRule{origin.String(), sarifText{origin.Heading()}, sarifText{originDescriptions[origin]}})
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
	return invocation
}

func newResult(e entry, anchor string) sarifResult {
	sentences := append([]string{view.Name(e.Diff) + ": " + e.Effect(e.decision, briefWidth) + "."}, plain.reasons(e.Diff)...)
	result := sarifResult{
		RuleID:       e.Origin.String(),
		Level:        e.level(),
		Message:      newMessage(strings.Join(sentences, " ")),
		Locations:    []sarifLocation{{newPhysical(e.Source, anchor), []sarifLogical{{e.Address.String()}}}},
		Fingerprints: map[string]string{"tfsiftDiff/v1": fmt.Sprintf("%x", sha256.Sum256([]byte(e.ID)))},
	}
	if e.ruled() {
		result.Suppressions = []sarifSuppression{{"external", model.Printable(e.Ruling.Rule.Reason)}}
	}
	return result
}

func (e entry) level() sarifLevel {
	switch {
	case e.applied() && (e.Origin == model.Conflict || e.Destroys() && e.Origin != model.Edit):
		return levelError
	case e.applied() && (e.Destroys() || e.Reverts()):
		return levelWarning
	case e.Noise() || e.decision == model.Ignore:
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

func newPhysical(source model.Location, anchor string) (p sarifPhysical) {
	if source.File = cmp.Or(source.File, anchor); source.File != "" {
		p.Artifact.URI = (&url.URL{Path: path.Clean(relative(source).File)}).String()
		p.Region.StartLine = max(source.Line, 1)
	}
	return p
}
