package equiv

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/catalogue.md")

func TestCatalogueIsWellFormed(t *testing.T) {
	typeFormat := regexp.MustCompile(`^[a-z0-9_*]+$`)
	pathFormat := regexp.MustCompile(`^[a-z0-9_*.]+$`)
	used, manual := map[string]bool{}, readManual(t)
	for _, s := range builtInSections() {
		for _, pattern := range expandAll(s.types) {
			if !typeFormat.MatchString(pattern) {
				t.Errorf("%s: %q is not a type", s.file, pattern)
			}
		}
		if len(s.lines) == 0 {
			t.Errorf("%s: %v has no lines", s.file, s.types)
		}
		for _, l := range s.lines {
			used[l.name] = true
			if l.source != "" {
				checkCertainLine(t, s, l, manual)
			}
			if l.comparer == nil && (builtIn().shapes[l.name] == nil || l.when.attribute != "") {
				t.Errorf("%s: %q is no comparer, and no shape without a condition", s.file, l.name)
			}
			for _, pattern := range expandAll(l.paths) {
				if !pathFormat.MatchString(pattern) {
					t.Errorf("%s: %q is not a path in snake case", s.file, pattern)
				}
			}
		}
	}
	for name := range comparers {
		if !used[name] {
			t.Errorf("no line uses %s", name)
		}
	}
}

// checkCertainLine holds a line that can make `check` pass to a listed source, and to paths that are named.
func checkCertainLine(t *testing.T, s section, l line, manual string) {
	t.Helper()
	if l.strength != Proven || !strings.Contains(manual, "\n| `"+l.source+"` | ") {
		t.Errorf("%s: %s has a mark, or its source %s is not in docs/catalogue.md", s.file, l.name, l.source)
	}
	if slices.Contains(s.types, "*") || strings.Contains(strings.Join(l.paths, " "), "**") {
		t.Errorf("%s: %s is certain for any type or at any depth", s.file, l.name)
	}
}

const manualFile = "../../../docs/catalogue.md"

func readManual(t *testing.T) string {
	t.Helper()
	manual, err := os.ReadFile(manualFile)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(manual), "\r", "")
}

func TestNamesAreReadInSnakeCase(t *testing.T) {
	for _, name := range []string{"clusterIP", "ClusterIp", "cluster-ip", "CLUSTER_IP", "cluster.ip"} {
		if got := snakeCase(name); got != "cluster_ip" {
			t.Errorf("%s is read as %s", name, got)
		}
	}
}

// meanings has groups of equivalent texts. No two groups mean the same under any comparer that can prove.
var meanings = [][]string{
	{"1h", "60m", "PT1H"}, {"61m", "PT61M"}, {"P1M"}, {"1Gi", "1024Mi"}, {"1G", "1000M"}, {"Red", "red", "red\n"}, {"reds"},
	{"10.0.0.1", "10.0.0.1/32"}, {"10.0.0.0/8"}, {"a.example", "A.example."}, {"b.a.example"}, {"=7", "7", "7.0"}, {"=70"},
	{"2030-01-01T00:00:00Z"}, {"2030-01-01T00:00:00+01:00"}, {`{"k":[1,2]}`, `{ "k": [1, 2] }`}, {`{"k":[1,3]}`}, {"k: no\n"}, {"k: 'no'\n"},
	{someKey, someUUID}, {someGroup + "a", someGroup + "A"}, {someGroup + "b"}, {"projects/p/topics/t"}, {"projects/q/topics/t"},
	{"tcp", "6"}, {"udp"}, {"app:1"}, {"app:2"}, {"****"}, {someDigest}, {pemText("A", "QUJD")}, {pemText("A", "QUJE")},
}

// TestChangedLeafIsNeverProven visits every path of the catalogue. It wraps two different meanings in the
// lists, maps and documents that lead there, beside items that stay, and shuffles the lists.
func TestChangedLeafIsNeverProven(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 7))
	c, concrete := builtInCatalogue(t), strings.NewReplacer("**", "deep", "*", "x")
	pick := func(group int) model.Value { return value(t, meanings[group][random.IntN(len(meanings[group]))]) }
	for resourceType, pattern := range allPaths(builtInSections()) {
		names := strings.FieldsFunc(concrete.Replace(pattern), func(r rune) bool { return r == '.' })
		for range 10 {
			groups := random.Perm(len(meanings))
			stored, asked := pick(groups[0]), pick(groups[1])
			for i, name := range slices.Backward(names) {
				stored, asked = enclose(random, stored, asked, pick(groups[2]))
				if i > 0 {
					stored, asked = model.MapValue(model.Entry{Key: name, Value: stored}), model.MapValue(model.Entry{Key: name, Value: asked})
				}
			}
			at := Site{Type: concrete.Replace(resourceType), Steps: model.AttributePath(append(names, "x")[0]).Steps()}
			if got := c.Same(at, stored, asked); got.Strength == Proven {
				t.Fatalf("%s %s: %v against %v: %s", at.Type, pattern, stored, asked, got.Why)
			}
		}
	}
}

func enclose(random *rand.Rand, stored, asked, neighbour model.Value) (model.Value, model.Value) {
	switch random.IntN(5) {
	case 0:
		return model.ListValue(stored), model.ListValue(asked)
	case 1:
		return model.ListValue(stored, neighbour), model.ListValue(neighbour, asked)
	case 2:
		if stored.Collection() {
			return model.StringValue(stored.RevealJSON()), model.StringValue(" " + asked.RevealJSON())
		}
	}
	return stored, asked
}

// allPaths yields a type of each section with each of its paths, and those of the shapes that it names.
func allPaths(sections []section) func(yield func(resourceType, pattern string) bool) {
	var below func(s section) []string
	below = func(s section) (patterns []string) {
		for _, l := range s.lines {
			for _, pattern := range expandAll(l.paths) {
				patterns = append(patterns, pattern)
				if i := slices.IndexFunc(sections, func(s section) bool { return s.shape == l.name }); i >= 0 {
					for _, inner := range below(sections[i]) {
						patterns = append(patterns, pattern+"."+inner)
					}
				}
			}
		}
		return patterns
	}
	return func(yield func(string, string) bool) {
		for _, s := range sections {
			if s.shape != "" {
				continue
			}
			first := expandAll(s.types)[0]
			for _, pattern := range below(s) {
				if !yield(first, pattern) {
					return
				}
			}
		}
	}
}

func TestManualListsTheCatalogue(t *testing.T) {
	const marker = "<!-- Generated by: go test ./internal/align/equiv -update -->\n"
	prose, listed, _ := strings.Cut(readManual(t), marker)
	switch want := comparerTable() + certainTable(); {
	case *update:
		if err := os.WriteFile(manualFile, []byte(prose+marker+want), 0o600); err != nil {
			t.Fatal(err)
		}
	case listed != want:
		t.Error("docs/catalogue.md is out of date; run go test ./internal/align/equiv -update")
	}
}

func comparerTable() string {
	var table strings.Builder
	table.WriteString("\n## Comparers\n\n| Comparer | Sees through |\n|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(comparers)) {
		c := comparers[name]
		fmt.Fprintf(&table, "| `%s` | %s |\n", strings.ReplaceAll(c.parameter.usage(name), " or ", "`, `"), c.about)
	}
	return table.String()
}

func certainTable() string {
	var table strings.Builder
	table.WriteString("\n## What is proven\n\n| Types | Comparer and paths | Source |\n|---|---|---|\n")
	for _, s := range builtInSections() {
		heading := "`" + strings.Join(s.types, " ") + "`"
		if s.shape != "" {
			heading = "Shape " + s.shape
		}
		for _, l := range s.lines {
			if l.strength == Proven {
				fmt.Fprintf(&table, "| %s | %s | %s |\n", breakable(heading), breakable(describe(l)), l.source)
				heading = ""
			}
		}
	}
	return table.String()
}

func describe(l line) string {
	text := l.name
	if l.argument != "" {
		text += "(" + l.argument + ")"
	}
	text += " `" + strings.Join(l.paths, " ") + "`"
	if l.when.attribute != "" {
		text += " if " + l.when.attribute + " is " + strings.Join(l.when.values, ",")
	}
	return text
}

// breakable lets a long list wrap in a table's cell.
func breakable(cell string) string { return strings.ReplaceAll(cell, ",", ", ") }

// TestEachDefaultRefusesItsLookAlikes tries every line that names what a server fills in: with that value, with another
// one in state, and against a value that the configuration asks for.
func TestEachDefaultRefusesItsLookAlikes(t *testing.T) {
	c, concrete := builtInCatalogue(t), strings.NewReplacer("**", "deep", "*", "x")
	for _, s := range builtInSections() {
		for _, l := range s.lines {
			if s.file != "catalogue/defaults.txt" || !slices.Contains([]string{"default", "implied", "added"}, l.name) {
				continue
			}
			at := Site{Type: concrete.Replace(expandAll(s.types)[0])}
			for _, name := range strings.FieldsFunc(concrete.Replace(expandAll(l.paths)[0]), func(r rune) bool { return r == '.' }) {
				at.Steps = append(at.Steps, model.Step{Kind: model.FieldStep, Name: name})
			}
			first, _, _ := strings.Cut(l.argument, "|")
			filled, other := model.StringValue(first), model.StringValue("other")
			if l.name == "added" {
				at.Steps = append(at.Steps, model.Step{Kind: model.IndexStep})
				if field, text, ok := strings.Cut(first, "="); ok {
					filled, other = model.MapValue().With(field, model.StringValue(text)), model.MapValue().With(field, other)
				}
			}
			matches := func(stored, asked model.Value) bool { return c.Same(at, stored, asked).Strength >= Likely }
			if none := model.NullValue(); !matches(filled, none) || matches(other, none) || matches(filled, other) {
				t.Errorf("%s at %s of %s", describe(l), model.NewPath(at.Steps...), at.Type)
			}
		}
	}
}
