package cli_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestReportHasEveryValueOfTheEnginesText compares the text report of each recorded plan with what `terraform show` printed for it.
func TestReportHasEveryValueOfTheEnginesText(t *testing.T) {
	plans, _ := filepath.Glob("../../testdata/cases/*/plan.json")
	checked := 0
	for _, plan := range plans {
		dir := filepath.Dir(plan)
		engineText, err := os.ReadFile(filepath.Join(dir, "plan.txt"))
		if err != nil {
			t.Errorf("record the engine's text beside the plan: %v", err)
			continue
		}
		cmd := exec.Command("tfsift", "report", plan, "-C", filepath.Join(dir, "config"))
		cmd.Env = []string{"TFSIFT_CACHE_DIR=" + t.TempDir()}
		report, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v", plan, err)
		}
		var truth struct{ Secrets []string }
		if content, err := os.ReadFile(filepath.Join(dir, "truth.json")); err != nil || json.Unmarshal(content, &truth) != nil {
			t.Fatalf("%s: cannot read the truth: %v", dir, err)
		}
		for _, v := range changedValues(string(engineText)) {
			if checked++; !slices.Contains(truth.Secrets, v.text) && !v.pattern().Match(report) {
				t.Errorf("%s: the report lacks %s = %s", filepath.Base(dir), v.name, v.text)
			}
		}
		if totals := engineTotals.Find(engineText); !bytes.Contains(report, totals) {
			t.Errorf("%s: the report lacks %q", filepath.Base(dir), totals)
		}
	}
	if checked < 500 {
		t.Errorf("only %d values were found in the engine's text", checked)
	}
}

// changedValue is one side of a line that the engine marks with + - or ~. A list's item and a line of text have no name.
type changedValue struct{ name, text string }

var (
	engineTotals = regexp.MustCompile(`(?m)^Plan: .* to destroy`)
	// blankChange matches a value that is blank before and after, of which the report gives only the name.
	blankChange = regexp.MustCompile(`^(0|false|""|\[\]|\{\}) -> (null|\(known after apply\))$|^\(known after apply\)$`)
	markedLine  = regexp.MustCompile(`^ {2,}[-+~] (?:("[^"]*"|[\w-]+) += )?(.*?)(?: # forces replacement)?,?$`)
	scalar      = regexp.MustCompile(`"(?:\\.|[^"\\])*"|\(known after apply\)|\btrue\b|\bfalse\b|-?\b\d[\d.]*`)
	// opensBlock matches what has its values on the lines below.
	opensBlock = regexp.MustCompile(`[{\[(]$|<<-EOT$|^\(sensitive value\)|^(create|destroy|update in-place)`)
)

func changedValues(engineText string) (values []changedValue) {
	inText := false
	for line := range strings.Lines(engineText) {
		line = strings.TrimRight(line, "\r\n")
		match := markedLine.FindStringSubmatch(line)
		switch {
		case inText:
			if inText = !strings.HasPrefix(strings.TrimSpace(line), "EOT"); match != nil {
				values = append(values, changedValue{text: strings.TrimSpace(strings.TrimSpace(line)[1:])})
			}
		case match == nil || opensBlock.MatchString(match[2]):
			inText = strings.HasSuffix(line, "<<-EOT")
		case blankChange.MatchString(match[2]):
			values = append(values, changedValue{text: strings.Trim(match[1], `"`)})
		default:
			for _, text := range scalar.FindAllString(match[2], -1) {
				values = append(values, changedValue{strings.Trim(match[1], `"`), strings.Trim(text, `"`)})
			}
		}
	}
	return slices.DeleteFunc(values, func(v changedValue) bool { return v.text == "" })
}

// pattern finds the value as a whole word, on its name's line or, as an item of a list, shortly below.
func (v changedValue) pattern() *regexp.Regexp {
	return regexp.MustCompile(regexp.QuoteMeta(v.name) + `(.*\n){0,2}.*\W` + regexp.QuoteMeta(v.text) + `\W`)
}
