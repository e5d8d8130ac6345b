package planparse_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

const encryptedPlan = `{"meta":{"key_provider.pbkdf2.k":"e30="},"encrypted_data":"AAAA","encryption_version":"v0"}`

func textField(tag protowire.Number, text string) string {
	return string(protowire.AppendString(protowire.AppendTag(nil, tag, protowire.BytesType), text))
}

func numberField(tag protowire.Number, number uint64) string {
	return string(protowire.AppendVarint(protowire.AppendTag(nil, tag, protowire.VarintType), number))
}

func zipped(files map[string]string) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, text := range files {
		file, _ := archive.Create(name)
		_, _ = io.WriteString(file, text)
	}
	_ = archive.Close()
	return packed.Bytes()
}

func readSaved(packed []byte) (*planparse.Saved, error) {
	return planparse.ReadSaved(bytes.NewReader(packed), int64(len(packed)))
}

func TestReadSaved(t *testing.T) {
	packed := zipped(map[string]string{
		"tfplan": numberField(1, 3) + textField(5, "module.m") + textField(5, "t.a") + textField(6, "t.x") +
			textField(3, numberField(12, 2)+textField(13, "t.a")) + textField(3, numberField(12, 1)+textField(13, "t.tainted")) +
			textField(13, textField(1, "local")+textField(3, "stage")) + textField(14, "1.11.5") + numberField(17, 1) + numberField(20, 1),
		".terraform.lock.hcl": `# Maintained by "tofu init".` + "\n",
		"tfconfig/m-/main.tf": "# root",
		"tfstate":             "{}",
	})
	saved, err := readSaved(packed)
	if err != nil {
		t.Fatal(err)
	}
	clear(packed)
	source, err := fs.ReadFile(saved.Sources, "m-/main.tf")
	expect(t, fmt.Sprint(string(source), err), "# root<nil>")
	saved.Sources = nil
	expect(t, *saved, planparse.Saved{
		Errored: true,
		Engine:  planparse.OpenTofu, EngineVersion: "1.11.5", Workspace: "stage", Mode: planparse.DestroyMode,
		Targets: []string{"module.m", "t.a"}, Excludes: []string{"t.x"}, Replace: []string{"t.a"},
	})
}

func TestEncryptedPlanTellsOnlyItsEngine(t *testing.T) {
	saved, err := readSaved([]byte(encryptedPlan))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, *saved, planparse.Saved{Engine: planparse.OpenTofu})
}

func TestBadSavedPlans(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "tfplan", Method: zip.Deflate, UncompressedSize64: 1 << 40})
	_ = archive.Close()
	whole := zipped(map[string]string{"tfplan": textField(14, "1.9.0")})
	for cause, packed := range map[string][]byte{
		"cut off":          whole[:len(whole)-9],
		"damaged":          zipped(map[string]string{"tfplan": "\x0a\x7f"}),
		"not a saved plan": zipped(map[string]string{"index.js": ""}),
		"limit":            bomb.Bytes(),
	} {
		_, err := readSaved(packed)
		if !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("got %v, want the cause %q", err, cause)
		}
		expect(t, errors.Is(err, planparse.ErrNotPlan), cause == "not a saved plan")
	}
}

func TestEditsOfASavedPlanLeaveTheRest(t *testing.T) {
	replace := func(address string) string { return textField(3, numberField(12, 2)+textField(13, address)) }
	packed := zipped(map[string]string{
		"tfplan":                replace("t.a") + replace("t.b") + textField(14, "1.11.5"),
		"tfconfig/modules.json": `[{"Dir":"/sandbox/m"},{"Dir":"/sandbox/m2"}]`,
	})
	dropped, _ := model.ParseAddress("t.a")
	packed, err := planparse.WithoutChange(packed, dropped)
	expect(t, err, nil)
	packed, err = planparse.WithModuleDirs(packed, map[string]string{`"/sandbox/m"`: `"/real/m"`})
	expect(t, err, nil)
	saved, err := readSaved(planparse.WithComment(planparse.WithComment(packed, "a first comment"), "checked"))
	if err != nil {
		t.Fatal(err)
	}
	manifest, _ := fs.ReadFile(saved.Sources, "modules.json")
	expect(t, fmt.Sprintln(saved.Replace, saved.EngineVersion, saved.Comment, string(manifest)), `[t.b] 1.11.5 checked [{"Dir":"/real/m"},{"Dir":"/sandbox/m2"}]`+"\n")

	same, err := planparse.WithoutChange([]byte(encryptedPlan), dropped)
	expect(t, fmt.Sprint(string(same), err), encryptedPlan+"<nil>")
}

func TestTheTwoStatesOfASavedPlan(t *testing.T) {
	state := func(answer, instance string) string {
		return `{"resources":[{"module":"module.m","mode":"data","type":"t","name":"d","instances":[{"index_key":"k","attributes":{"id":"` + answer + `"}}]},
			{"mode":"managed","type":"t","name":"a","instances":[` + instance + `]}]}`
	}
	const stored = `{"attributes":{"size":1},"private":"AA=="}`
	for refreshed, want := range map[string]planparse.Refresh{
		stored: {FoundNothing: true},
		``:     {},
		`{"attributes":{"size":2},"private":"AA=="}`:                              {},
		`{"attributes":{"size":1},"private":"AQ=="}`:                              {},
		`{"attributes":{"size":1},"private":"AA==","deposed":"01"}`:               {},
		`{"attributes":{"size":1},"private":"AA==","dependencies":["t.b"]}`:       {FoundNothing: true, EditsDependencies: true},
		`{"attributes":{"size":1},"private":"AA==","create_before_destroy":true}`: {FoundNothing: true, EditsDependencies: true, EditsReplacementOrder: true},
		stored + `,{"cut off`: {},
	} {
		file := filepath.Join(t.TempDir(), "tfplan")
		expect(t, os.WriteFile(file, zipped(map[string]string{"tfstate-prev": state("old", stored), "tfstate": state("new", refreshed)}), 0o600), nil)
		if got := planparse.RefreshOf(file); got != want {
			t.Errorf("a refresh to %s gives %+v, want %+v", refreshed, got, want)
		}
		expect(t, fmt.Sprint(planparse.OldAnswers(file)), `map[module.m.data.t.d["k"]:{"id": "old"}]`)
	}
}
