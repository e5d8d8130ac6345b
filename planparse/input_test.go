package planparse_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/tfsift/tfsift/planparse"
)

var smallPlan = planWith(`"timestamp":"now"`, changes(resource(`t.a["é😀"]`, "update", `"before":{"s":"{ü}"},"after":{"s":"\r\n"}`)))

func gzipped(text string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func utf16(text string, order unicode.Endianness, bom unicode.BOMPolicy) string {
	encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
	return encoded
}

// prettySorted indents text and sorts its keys, as `jq -S` does.
func prettySorted(t *testing.T, text string) string {
	t.Helper()
	pretty, err := json.MarshalIndent(decodeJSON(t, text), "", "\t")
	if err != nil {
		t.Fatal(err)
	}
	return string(pretty)
}

func TestPlansAsPeopleSaveThem(t *testing.T) {
	crlf := strings.ReplaceAll(prettySorted(t, smallPlan), "\n", "\r\n") + "\r\n"
	logLine := `{"timestamp":"now","level":"info","configuration":"release"}` + "\n"
	for name, text := range map[string]string{
		"BOM":                      "\ufeff" + smallPlan,
		"pretty, sorted and CRLF":  crlf,
		"PowerShell":               utf16(crlf, unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 big-endian":        utf16(smallPlan, unicode.BigEndian, unicode.UseBOM),
		"gzip":                     gzipped(smallPlan),
		"gzip of UTF-16":           gzipped(utf16(crlf, unicode.LittleEndian, unicode.UseBOM)),
		"GitHub's wrapper":         "[command]terraform show\n" + smallPlan + "\n::debug::stdout: " + smallPlan + "%0A\n::debug::exitcode: 0\n",
		"lines with braces":        "${HOME} {ok}\n{ group\n{\n" + crlf + "}\n{done} {\"q\n",
		"JSON log lines":           logLine + smallPlan + "\n" + logLine,
		"a log line that breaks":   `{"message":` + "\n" + smallPlan + "\nend\n",
		"validate's JSON first":    `{"format_version":"1.0","valid":true,"diagnostics":[]}` + smallPlan,
		"time and colour in front": "12:00:01 \x1b[32mSTDOUT\x1b[0m " + smallPlan + "\x1b[0m\n",
		"long lines around":        strings.Repeat("x", 1<<20) + "\n::" + strings.Repeat("{", 1<<20) + "\n" + smallPlan + strings.Repeat(" ", 1<<20),
		"a long new key first":     `{"notes":"` + strings.Repeat("x", 1<<20) + `",` + smallPlan[1:],
	} {
		t.Run(name, func(t *testing.T) { expect(t, describe(read(t, text)), describe(read(t, smallPlan))) })
	}
}

// The window's edge may fall within any token.
func TestEveryPlaceOfTheWindowsEdge(t *testing.T) {
	const window = 256 << 10
	sections := changes(resource("t.a", "update", `"before" : {"n":-12.5e+3, "s":"\u00e9\\"},"after":null,"after_unknown":{"b":[true]}`)) +
		`,"variables":{"v":{"value":1234567}},"skipped":[{"a":[10,false]},"\n"],"errored":true`
	want := describe(read(t, planWith(sections)))
	for shift := range len(sections) + 60 {
		padding := `"padding":"` + strings.Repeat("x", window-50-shift) + `"`
		expect(t, describe(read(t, planWith(padding, sections))), want)
	}
}

func TestSeveralDocuments(t *testing.T) {
	second := planWith(changes(resource("t.b", "create", `"after":{}`)))
	for _, between := range []string{"", "\n", "\r\n\ufeff", "\nINFO next {unit}\n"} {
		plans, err := planparse.Read(iotest.OneByteReader(strings.NewReader(smallPlan+between+second)), planparse.Options{})
		if err != nil || len(plans) != 2 {
			t.Fatalf("with %q between: %d plans, error %v", between, len(plans), err)
		}
		expect(t, lines(plans[1]), []string{"t.b create: (absent) | (absent) | {}"})
	}
}

func TestEveryCutIsAnError(t *testing.T) {
	for _, whole := range []string{smallPlan, prettySorted(t, smallPlan)} {
		for end := 1; end < len(whole); end++ {
			cut := whole[:end]
			texts := []string{cut, smallPlan + "\n" + cut, smallPlan + cut + "\n"}
			if len(strings.Join(strings.Fields(cut), "")) > len(`{"`) {
				texts = append(texts, smallPlan+"\n"+cut+"\nexit status 1\n", cut+"\n"+smallPlan)
			}
			for _, text := range texts {
				if _, err := planparse.Read(strings.NewReader(text), planparse.Options{}); err == nil || !strings.Contains(err.Error(), "cut off") {
					t.Fatalf("%q gave the error %v", text, err)
				}
			}
		}
	}
}

func TestWhatIsNotAPlan(t *testing.T) {
	const state = `{"format_version":"1.0","terraform_version":"1.9.0","values":{"root_module":{}}}`
	nested := strings.Repeat("[", 2000) + strings.Repeat("]", 2000)
	for name, test := range map[string]struct {
		text, cause string
		is          error
	}{
		"empty":             {" \r\n", "empty", planparse.ErrNotPlan},
		"state":             {state, "state JSON", planparse.ErrNotPlan},
		"empty state":       {`{"format_version":"1.0"}`, "state JSON", planparse.ErrNotPlan},
		"state after plan":  {smallPlan + state, "after plan 1", planparse.ErrNotPlan},
		"state file":        {`{"version":4,"serial":1,"lineage":"x","resources":[]}`, "state file", planparse.ErrNotPlan},
		"events":            {"init\n" + strings.Repeat(`{"@level":"info","@module":"terraform.ui","type":"version"}`+"\n", 3), "event stream", planparse.ErrNotPlan},
		"the plan's text":   {"Terraform will perform the following actions:\n  + resource \"t\" \"a\" {\n  }\n", "text that a plan prints", planparse.ErrNotPlan},
		"schemas":           {`{"format_version":"1.0","provider_schemas":{}}`, "schemas", planparse.ErrNotPlan},
		"our own report":    {`{"format_version":"1","errored":false,"diffs":[]}`, "no resource_changes", planparse.ErrNotPlan},
		"other JSON":        {`{}`, "no resource_changes", planparse.ErrNotPlan},
		"no version":        {`{"resource_changes":[]}`, "no format_version", planparse.ErrNotPlan},
		"one of two is odd": {smallPlan + "\n" + `{"resource_changes":[]}`, "no format_version", planparse.ErrNotPlan},
		"words":             {"hello", "no JSON plan", planparse.ErrNotPlan},
		"saved plan":        {"PK\x03\x04", "saved plan", planparse.ErrSavedPlan},
		"encrypted plan":    {encryptedPlan, "saved plan", planparse.ErrSavedPlan},
		"newer format":      {`{"format_version":"2.0","resource_changes":{}}`, "version 2.0", nil},
		"wrong type":        {planWith(`"resource_changes":{}`), "wrong type at byte 63", nil},
		"damage in passing": {planWith(`"skipped":[1,]`), "unexpected character at byte 57", nil},
		"cut-off gzip":      {gzipped(smallPlan)[:60], "gzip data is damaged", nil},
		"deep and skipped":  {planWith(`"skipped":` + nested), "1000 levels", nil},
		"deep and kept":     {planWith(`"variables":{"v":` + nested + `}`), "1000 levels", nil},
		"deep and no plan":  {strings.Repeat(`{"a":`, 2000), "1000 levels", nil},
		"gzip bomb":         {gzipped(`{"format_version":`) + strings.Repeat(gzipped(strings.Repeat(" ", 4<<20)), 20), "500-fold", nil},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := planparse.Read(strings.NewReader(test.text), planparse.Options{})
			if message := fmt.Sprint(err); !strings.Contains(message, test.cause) || !strings.Contains(message, "show -json") && !strings.Contains(message, "gunzip") {
				t.Errorf("got %q, want the cause %q and a command", message, test.cause)
			}
			expect(t, errors.Is(err, planparse.ErrNotPlan), errors.Is(test.is, planparse.ErrNotPlan))
			expect(t, errors.Is(err, planparse.ErrSavedPlan), errors.Is(test.is, planparse.ErrSavedPlan))
		})
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	_, err := planparse.Read(endless(0), planparse.Options{})
	expect(t, strings.Contains(fmt.Sprint(err), "binary"), true)
	_, err = planparse.Read(endless('x'), planparse.Options{})
	expect(t, strings.Contains(fmt.Sprint(err), "64 MiB"), true)
	if testing.Short() {
		return
	}
	_, err = planparse.Read(io.MultiReader(strings.NewReader(`{"format_version":"1.2","x":"`), endless('x')), planparse.Options{})
	expect(t, strings.Contains(fmt.Sprint(err), "128 MiB"), true)
}

func TestUTF16WithoutAByteOrderMarkIsRefused(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		_, err := planparse.Read(strings.NewReader(utf16(smallPlan, order, unicode.IgnoreBOM)), planparse.Options{})
		expect(t, strings.Contains(fmt.Sprint(err), "byte order mark"), true)
	}
}

func TestReadErrorIsPassedOn(t *testing.T) {
	broken := errors.New("the disk is gone")
	_, err := planparse.Read(io.MultiReader(strings.NewReader(smallPlan+strings.Repeat(" ", 5000)), iotest.ErrReader(broken)), planparse.Options{})
	expect(t, errors.Is(err, broken), true)
}
