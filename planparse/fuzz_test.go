package planparse_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

func FuzzRead(f *testing.F) {
	f.Add(smallPlan)
	f.Add("log {x}\n" + smallPlan + "\n::debug::{\n" + smallPlan[:40])
	f.Add(gzipped(smallPlan))
	f.Add(planWith(
		drift(`{"type":"t","name":"a","index":"k","change":{"actions":["update"],"before":{"l":["{\"token\":\"12345678\"}"]},"after":{"l":[]},"before_sensitive":{"l":[true]}}}`),
		changes(resource(`t.a["k"]`, "update", `"before":{"l":[{"k":1},2]},"after":{"l":[3]},"after_unknown":{"l":[false,true]},"after_sensitive":{"l":[{"k":true}]},"replace_paths":[["l",0]]`)),
		`"output_changes":{"o":{"actions":["no-op"],"before":"12345678","before_sensitive":true}},"variables":{"v":{"value":1}}`,
		`"prior_state":{"values":{"root_module":{"resources":[{"values":{"s":"x"},"sensitive_values":{"s":true}}]}}}`,
		`"configuration":{"root_module":{"module_calls":{"m":{"module":{"variables":{"v":{"sensitive":true}}},"expressions":{"v":{"constant_value":1}}}}}}`,
		`"checks":[{"status":"fail"}],"deferred_changes":[{"reason":"r"}]`,
	))
	f.Fuzz(func(t *testing.T, text string) {
		plans, err := planparse.Read(strings.NewReader(text), planparse.Options{})
		if err != nil {
			if model.Printable(err.Error()) != err.Error() {
				t.Fatalf("the error %q has control characters", err)
			}
			return
		}
		first := describe(plans[0])
		var pretty bytes.Buffer
		if strings.HasPrefix(text, `{"format_version"`) && json.Indent(&pretty, []byte(text), "", " ") == nil {
			expect(t, describe(read(t, pretty.String())), first)
		}
	})
}

// FuzzValue holds the scanner to the standard library: in what it accepts, and in what it reads.
func FuzzValue(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-0.5e-3,true,null],"b":{}}`, `"\u00e9\ud83d\\ and more than eight bytes"`, `[01]`, `{"a":1,}`, `1.e3`, "\"\t\""} {
		f.Add(seed, `{"a":[1,2],"b":{}}`)
	}
	f.Fuzz(func(t *testing.T, after, before string) {
		if !json.Valid([]byte(before)) || len(after)+len(before) > 1500 {
			return
		}
		text := planWith(`"output_changes":{"o":{"actions":["update"],"before":` + before + `,"after":` + after + `}}`)
		plans, err := planparse.Read(strings.NewReader(text), planparse.Options{})
		switch {
		case json.Valid([]byte(after)) && err != nil:
			t.Fatal(err)
		case json.Valid([]byte(after)):
			expect(t, decodeJSON(t, plans[0].Changes[0].Desired.RevealJSON()), decodeJSON(t, after))
		case err == nil && json.NewDecoder(strings.NewReader(text)).Decode(new(json.RawMessage)) != nil:
			t.Fatal("accepted what is not JSON")
		}
	})
}
