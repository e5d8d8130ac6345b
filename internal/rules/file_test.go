package rules

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/tfsift/tfsift/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func selector(text string) model.Selector { return must(model.ParseSelector(text)) }

func names(rules []model.Rule) (all []string) {
	for _, rule := range rules {
		all = append(all, rule.Name)
	}
	return all
}

func TestAWrongFileNamesItsLineAndARemedy(t *testing.T) {
	rule := func(body string) string { return "format_version = 1\nrule \"a\" {\n" + body + "\n}\n" }
	const good = "selector = \"path:a\"\nreason = \"r\""
	for _, c := range []struct{ text, want string }{
		{rule(`reason = "r"`), `:2: this block has no selector; give it one`},
		{rule(`selector = "path:a"`), `:2: this block has no reason`},
		{rule("selector = \" \"\nreason = \"r\""), `:3: this block has no selector`},
		{rule("selector = \"origin:drfit\"\nreason = \"r\""), `:3: origin:drfit is not known; use one of`},
		{rule(good + "\nexpire = \"2030-01-01\""), `:5: expire is not an argument here; use selector, reason, expires, always`},
		{rule(good + "\nexpires = \"01/02/2030\""), `:5: "01/02/2030" is not a date; write the year`},
		{rule(good + "\nexpires = 2030-01-02"), `:5: "-" is not expected here; write each argument`},
		{rule(good + "\nalways = \"yes\""), `:5: always must be true or false`},
		{rule(`selector = "path:tags["a"]"` + "\nreason = \"r\""), `:3: Missing newline after argument`},
		{rule("selector = \"path:a\nreason = \"r\""), `:3: the text in quotes does not end`},
		{rule("selector = \"path:a\"\nreason = \"${var.x}\""), `:4: a rules file has no templates; write $${ for the text ${`},
		{rule("selector = \"path:a\"\nreason = \"caf\xe9\""), `:4: this line is not UTF-8`},
		{rule(good) + "rule \"a\" {\n" + good + "\n}", `:6: line 2 already has a rule named "a"`},
		{"rule {\n" + good + "\n}", `:1: a rule needs one name`},
		{"\n# hides\r" + rule(good), `:2: this line ends in a lone CR`},
		{"rules \"a\" {}", `:1: "rules" is not a kind of block`},
		{"rule \"a\" {\n" + good + "\nrule \"b\" {\n}", `:4: a block starts inside another`},
		{"equivalence {\nselector = \"path:a\"\n}", `:1: this block has no comparer`},
		{"x = " + strings.Repeat("[", 1e5), `:1: "[" is not expected here`},
		{"\nformat_version = 2\nfuture = [1]", `:2: format_version 2 is from a newer tfsift`},
		{`format_version = "2.1"`, `:1: format_version 2 is from a newer tfsift`},
		{`format_version = "one"`, `:1: format_version is not a version number`},
		{strings.Repeat("\n", maxFileSize+1), `: the file is larger than 4 MB`},
	} {
		if _, err := Parse(FileName, []byte(c.text)); err == nil || !strings.HasPrefix(err.Error(), FileName+c.want) {
			t.Errorf("%.200s\ngave %v\nwant %s", c.text, err, c.want)
		}
	}
}

const handWritten = `# About the whole file.
format_version = 1

# About the first.
rule "first" {
	selector="path:a"   # kept as typed
	reason="one"
	always=true
}

// About the second,
// on two lines.
rule "second" {
  selector = "type:t path:b"
  reason   = <<-EOT
    two
  EOT
} # trailing

# About nothing in particular.
`

func TestEditsKeepEverythingElse(t *testing.T) {
	const second = "\n// About the second,\n// on two lines.\nrule \"second\" {\n  selector = \"type:t path:b\"\n  reason   = <<-EOT\n    two\n  EOT\n} # trailing\n"
	edits := map[string]struct {
		edit func(*File)
		want string
	}{
		"add": {
			func(f *File) { must(f.Add(model.Rule{Selector: selector(`path:tags["é"]`), Reason: "a\nb"}, nil)) },
			handWritten + "\nrule \"tags-é\" {\n  selector = \"path:tags[\\\"é\\\"]\"\n  reason   = \"a\\nb\"\n}\n",
		},
		"add again": {
			func(f *File) { must(f.Add(model.Rule{Selector: selector("path:b  type:t"), Reason: "two"}, nil)) },
			handWritten,
		},
		"amend": {
			func(f *File) {
				must(f.Add(model.Rule{Selector: selector("path:a"), Reason: "new", Expires: must(ParseDate("2030-01-31"))}, nil))
			},
			strings.Replace(handWritten, "\"one\"\n\talways=true\n", "\"new\"\n  expires  = \"2030-01-31\"\n", 1),
		},
		"remove": {
			func(f *File) { must(f.Remove(func(r *model.Rule) bool { return r.Name == "second" })) },
			strings.Replace(handWritten, second, "", 1),
		},
		"remove all": {
			func(f *File) { must(f.Remove(func(*model.Rule) bool { return true })) },
			"# About the whole file.\nformat_version = 1\n\n# About nothing in particular.\n",
		},
	}
	encodings := []encoding.Encoding{
		encoding.Nop, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	for name, c := range edits {
		for _, saveAs := range encodings {
			for _, lineEnd := range []string{"\n", "\r\n"} {
				saved := func(text string) string {
					return must(saveAs.NewEncoder().String(strings.ReplaceAll(text, "\n", lineEnd)))
				}
				file := must(Parse(FileName, []byte(saved(handWritten))))
				c.edit(file)
				if diff := cmp.Diff(saved(c.want), string(file.Content())); diff != "" {
					t.Errorf("%s, in %v with %q:\n%s", name, saveAs, lineEnd, diff)
				}
			}
		}
	}
}

func TestNamesAreNeverTakenTwice(t *testing.T) {
	file := must(Parse(FileName, nil))
	above := []model.Rule{{Name: "web-aws_instance-app-ami"}}
	for _, text := range []string{"address:module.web.aws_instance.app path:ami", "address:module.web.aws_instance.app[*] path:ami", "address:*"} {
		must(file.Add(model.Rule{Selector: selector(text), Reason: "r"}, above))
	}
	if diff := cmp.Diff([]string{"web-aws_instance-app-ami-2", "web-aws_instance-app-ami-3", "rule"}, names(file.Rules())); diff != "" {
		t.Error(diff)
	}
	if _, err := file.Add(model.Rule{Name: "rule", Selector: selector("path:x"), Reason: "r"}, nil); err == nil || len(file.Rules()) != 3 {
		t.Errorf("a second rule of one name gave %v", err)
	}
}

func TestParentsApplyUpToTheRepository(t *testing.T) {
	outside := t.TempDir()
	repository := filepath.Join(outside, "repository")
	root := filepath.Join(repository, "envs", "prod")
	must(0, os.MkdirAll(root, 0o700))
	for _, dir := range []string{outside, repository, root} {
		text := "rule \"" + filepath.Base(dir) + "\" {\nselector = \"path:a\"\nreason = \"r\"\n}"
		must(0, os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o600))
	}
	t.Chdir(root)
	if got := names(must(Load(".")).Rules); !slices.Equal(got, []string{"prod", "repository", filepath.Base(outside)}) {
		t.Errorf("with no repository the rules are %v", got)
	}
	must(0, os.Chmod(outside, 0o700|os.ModeSticky))
	if got := names(must(Load(".")).Rules); runtime.GOOS != "windows" && !slices.Equal(got, []string{"prod", "repository"}) {
		t.Errorf("below a shared directory the rules are %v", got)
	}
	must(0, os.Chmod(outside, 0o700))
	must(0, os.WriteFile(filepath.Join(repository, ".git"), nil, 0o600))
	if got := names(must(Load(".")).Rules); !slices.Equal(got, []string{"prod", "repository"}) {
		t.Errorf("in a repository the rules are %v", got)
	}
}

const formatOne = "../../testdata/formats/1"

func TestRulesInFormatOneStillOpen(t *testing.T) {
	name := filepath.Join(formatOne, FileName)
	set := must(Load(formatOne))
	want := []model.Rule{
		{
			Name: "rolled-image", Selector: selector("address:fake_thing.web path:size"), Reason: "The autoscaler owns it",
			Expires: time.Date(2099, 1, 31, 0, 0, 0, 0, time.UTC), Source: model.Location{File: name, Line: 4},
		},
		{
			Name: "policy-tags", Selector: selector(`type:fake_* path:tags["CostCenter"] outside:added`),
			Reason: "Added by the ${tagging} policy", Always: true, Source: model.Location{File: name, Line: 10},
		},
	}
	if diff := cmp.Diff(want, set.Rules, cmp.Comparer(model.Selector.Same)); diff != "" {
		t.Error(diff)
	}
	if len(set.Equivalences) != 1 || set.Equivalences[0].Comparer != "json" {
		t.Errorf("the equivalences are %v", set.Equivalences)
	}
}

// FuzzFile checks that any file is read or refused, that any reason is saved as the text it is, and that edits spare other rules.
func FuzzFile(f *testing.F) {
	for _, reason := range []string{"plain", `"${a}" %{if} \n`, "$${a} %%{b} $$${ %${ $%{", "two\r\nlines\x00\x1b[2J\u202e", "ends in $"} {
		f.Add([]byte(handWritten), reason)
	}
	f.Add([]byte("\xff\xfe#\x00"), "r")
	f.Add([]byte("/* a\n# b */\n/* c */ rule x {\nselector=\"a\"\nreason=\"b\"\n} /* d\n*/"), "r")
	f.Fuzz(func(t *testing.T, content []byte, reason string) {
		file, err := Parse(FileName, content)
		if err != nil {
			if !strings.HasPrefix(err.Error(), FileName+":") || err.Error() != model.Printable(err.Error()) {
				t.Fatalf("the error is %q", err)
			}
			return
		}
		if reason = strings.TrimSpace(reason); reason == "" || !utf8.ValidString(reason) {
			return
		}
		before := file.Rules()
		added, err := file.Add(model.Rule{Selector: selector("address:fuzz.new"), Reason: reason}, nil)
		if err != nil || added.Reason != norm.NFC.String(reason) {
			t.Fatalf("the reason %q was saved as %q: %v", reason, added.Reason, err)
		}
		file = must(Parse(FileName, file.Content()))
		must(file.Remove(func(r *model.Rule) bool { return r.Name == added.Name }))
		before = slices.DeleteFunc(before, func(r model.Rule) bool { return r.Name == added.Name })
		if !slices.Equal(names(file.Rules()), names(before)) {
			t.Fatalf("the rules went from %v to %v", names(before), names(file.Rules()))
		}
		if must(file.Remove(func(*model.Rule) bool { return true })); len(file.Rules()) > 0 {
			t.Fatalf("%v are left", names(file.Rules()))
		}
	})
}
