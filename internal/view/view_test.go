package view

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

var str = model.StringValue

// update returns the index of a plan that takes one resource from before to after, which are JSON objects.
func update(t *testing.T, before, after string) *Index {
	t.Helper()
	plans, err := planparse.Read(strings.NewReader(fmt.Sprintf(`{"format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": [
		{"address": "x_app.a", "mode": "managed", "type": "x_app", "name": "a", "provider_name": "x",
		"change": {"actions": ["update"], "before": %s, "after": %s}}]}`, before, after)), planparse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	classifier, err := origin.New(origin.Input{Plan: plans[0]})
	if err != nil {
		t.Fatal(err)
	}
	return NewIndex(&model.Review{Diffs: classifier.Diffs()}, Aligners{"": classifier.Aligner})
}

func body(text string) string { return `{"body": ` + str(text).String() + `}` }

func printed(lines []Line) (text string) {
	for _, l := range lines {
		text += strings.Join(strings.Fields(l.String()), " ") + "\n"
	}
	return text
}

func randomText(random *rand.Rand, parts ...string) (text string) {
	for range random.IntN(30) {
		text += parts[random.IntN(len(parts))]
	}
	return text
}

// sidesOf reads both texts back from a document's diff, by the lines' numbers.
func sidesOf(t *testing.T, lines []Line) (before, after string) {
	t.Helper()
	var old, next []string
	for _, l := range lines {
		if l.Number == 0 {
			continue
		}
		if l.Sign != Add {
			old = append(old, l.Text)
		}
		if l.Sign != Remove {
			next = append(next, l.Text)
		}
		if want := map[bool]int{true: len(old), false: len(next)}[l.Sign == Remove]; l.Number != want {
			t.Fatalf("line %d has the number %d in:\n%s", want, l.Number, printed(lines))
		}
	}
	return strings.Join(old, "\n"), strings.Join(next, "\n")
}

func TestADocumentsDiffHoldsBothTextsInFull(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		text := func() string { return "run\n" + randomText(random, "a", "bc", " ", "\n", "=\n", "x=1\n") + "\nend" }
		old, next := text(), text()
		x := update(t, body(old), body(next))
		if len(x.Diffs) == 0 {
			continue
		}
		lines := x.Resource(0, false)
		if before, after := sidesOf(t, lines); before != old || after != next {
			t.Fatalf("%q against %q reads:\n%s", old, next, printed(lines))
		}
		for _, l := range lines {
			if l.Differs() && l.Diff == None {
				t.Fatalf("no diff has the line %q in:\n%s", l, printed(lines))
			}
		}
	}
}

func TestDocumentsReadInOneNotation(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"JSON, minified against indented", `{"b":[1,2],"a":"x"}`, "{\n  \"a\": \"y\",\n  \"b\": [1, 2]\n}", "- \"a\": \"x\",\n+ \"a\": \"y\",\n\"b\": [1, 2]\n"},
		{"YAML keeps its comments and order", "z: 1 # last\nimage:\n  tag: v1\n", "z: 1 # last\nimage:\n  tag: v2\n", "1 z: 1 # last\n2 image:\n- 3 tag: v1\n+ 3 tag: v2\n"},
		{"YAML that a provider rewrote", "b: 1\na:\n  c: x\n", "\"a\":\n  \"c\": \"z\"\n\"b\": 1\n", "- \"c\": \"x\"\n+ \"c\": \"z\"\n"},
		{"XML, on one line against many", `<policy><in><limit calls="1" /></in></policy>`, "<policy>\n\t<in>\n\t\t<limit calls=\"2\" />\n\t</in>\n</policy>", "2 <in>\n- 3 <limit calls=\"1\" />\n+ 3 <limit calls=\"2\" />\n"},
		{"a tab against spaces", "all:\n\tmake\nend", "all:\n    make\nend", "- 2 \\tmake\n+ 2 make\n"},
		{"line ends, beside an edit", "one\r\ntwo\r\n", "one\nthree\n", "tabs or line ends differ"},
		{"layout alone", `{"a":1}`, `{"a": 1}`, "- 1 {\"a\":1}\n+ 1 {\"a\": 1}\n"},
	} {
		x := update(t, body(c.before), body(c.after))
		var got string
		for _, row := range x.Rows(x.All()) {
			got += printed(x.ChangeLines(row, ContextLines, 30))
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: want\n%s\nin\n%s", c.name, c.want, got)
		}
	}
}

func TestEachHunkOfYAMLBelongsToItsDiff(t *testing.T) {
	const values = "pods:\n  - name: web\n    size: %s\n  - name: job\n    size: %s\n---\nlevel: %s\n"
	x := update(t, body(fmt.Sprintf(values, "1", "2", "info")), body(fmt.Sprintf(values, "5", "6", "debug")))
	var got []string
	for _, l := range x.Document(0) {
		if l.Sign == Add {
			got = append(got, fmt.Sprint(l.Number, " ", x.Diffs[l.Diff].Desired))
		}
	}
	if want := []string{"3 5", "5 6", `7 "debug"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnchangedCredentialsStayHidden(t *testing.T) {
	const secret = "s3cr3t-Passw0rd"
	resource := func(size string) string {
		return fmt.Sprintf(`{"size": %s, "admin_password": "%sA", "url": "postgres://app:%[2]sB@db/x",
			"rule": [{"name": "a", "port": %[1]s, "token": "%[2]sC"}, {"name": "b"}], "json": %[3]q, "yaml": %[4]q, "script": %[5]q, "still": %[6]q}`,
			size, secret, `{"password": "`+secret+`D", "size": `+size+`}`, "db:\n  password: "+secret+"E\n  size: "+size+"\n",
			"#!/bin/sh\nexport API_TOKEN="+secret+"F\nsleep "+size+"\n", "db:\n  password: "+secret+"G\n  size: 1\n")
	}
	x := update(t, resource("1"), resource("2"))
	got := printed(x.Resource(0, false))
	for _, row := range x.Rows(x.All()) {
		_, unchanged := x.Element(row[0].Diffs[0])
		got += printed(x.ChangeLines(row, ContextLines, 30)) + unchanged
	}
	if strings.Contains(got, secret) || !strings.Contains(got, "admin_password = (sensitive)") || !strings.Contains(got, "+ 3 sleep 2") {
		t.Errorf("got:\n%s", got)
	}
	revealed := printed(x.Resource(0, true))
	// This plan has no masks, so an attribute with a credential's name counts as marked.
	for suffix, isGuess := range map[string]bool{"A": false, "B": true, "C": false, "D": true, "E": true, "F": true, "G": true} {
		if strings.Contains(revealed, secret+suffix) != isGuess {
			t.Errorf("%s is wrong in:\n%s", suffix, revealed)
		}
	}
}

func TestAFieldOfAnElementComesWithTheOthers(t *testing.T) {
	const rules = `{"rule": [{"name": "db", "port": 5432, "from": [%q], "note": ""}, {"name": "web", "port": 80}]}`
	x := update(t, fmt.Sprintf(rules, "10.0.0.0/8"), fmt.Sprintf(rules, "0.0.0.0/0"))
	if path, unchanged := x.Element(0); path.String() != `rule["db"]` || unchanged != `name = "db", port = 5432` {
		t.Errorf("got %s with %s", path, unchanged)
	}
}

func TestValuesThatDifferNeverReadAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	parts := []string{"/subscriptions", "/", "images", "0", "1", " ", "東京", "-", "aaaaaaaaaaaaaaaaaaaa"}
	for range 5000 {
		head, tail, width := randomText(random, parts...), randomText(random, parts...), 12+random.IntN(40)
		a, b := head+"X"+tail, head+"Y"+tail
		shortA, shortB := Shorten(a, width, b), Shorten(b, width, a)
		if !strings.Contains(shortA, "X") || !strings.Contains(shortB, "Y") || ansi.StringWidth(shortA) > width {
			t.Fatalf("%q in %d cells reads %q, and its rival %q", a, width, shortA, shortB)
		}
	}
}

func TestBlankAttributesFoldAway(t *testing.T) {
	object := model.MapValue([]model.Entry{
		{Key: "arn", Value: model.UnknownValue()}, {Key: "id", Value: model.UnknownValue()}, {Key: "key", Value: str("k").MarkSensitive()},
		{Key: "note", Value: str("")}, {Key: "port", Value: model.NumberValue("0")}, {Key: "public", Value: model.BoolValue(false)},
		{Key: "tags", Value: model.MapValue(model.Entry{Key: "Team", Value: str("")})}, {Key: "zone", Value: model.NullValue()},
	}...)
	const want = "+ key = (sensitive)\n+ port = 0\n+ tags = {Team = \"\"}\n+ public = false\n+ arn, id = (known after apply)\n# empty: note\n"
	if got := printed(objectLines(Add, object, 0)); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestADiffOfAWholeDocumentIsListedOnce(t *testing.T) {
	x := update(t, body(`{"host": "a", "ttl": 300}`), body(`{"host": "a", "ttl": "300"}`))
	lines := x.Resource(0, false)
	if got := printed(lines); strings.Count(got, "body") != 1 || slices.ContainsFunc(lines, func(l Line) bool { return l.Differs() && l.Diff == None }) {
		t.Errorf("got:\n%s", got)
	}
}

func TestChangesAreOtherOnlyAfterAHeading(t *testing.T) {
	diffs := []*model.Diff{{}, {}}
	for want, outcome := range map[string]model.Outcome{
		"Makes 2 changes, Ignores 2 changes":                 {Changes: diffs, Left: diffs},
		"Makes 2 changes, Also changes 1 dependent resource": {Changes: diffs, KnockOns: []*model.Diff{{}, {Address: address("x_dns.a")}, {Address: address("x_dns.a")}}},
		"Undoes 2 outside changes, Makes 2 other changes":    {Reverts: diffs, Changes: diffs},
	} {
		var titles []string
		for _, list := range OutcomeLists(outcome) {
			titles = append(titles, list.Title)
		}
		if got := strings.Join(titles, ", "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
