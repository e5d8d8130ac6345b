package engine

import (
	"strings"
	"testing"
)

func TestIDsAreCutFromTheProgress(t *testing.T) {
	for reason, test := range map[string]struct{ said, want string }{
		"plain text":             {"a.b[\"x [y=z\"]: Refreshing state... [id=hush]\n", "a.b[\"x [y=z\"]: Refreshing state...\n"},
		"another identifier":     {"data.a.b: Read complete after 1m2s [name=hush]\n", "data.a.b: Read complete after 1m2s\n"},
		"the colour is reset":    {"\x1b[1ma.b: Refreshing state... [id=hush]\x1b[0m\n", "\x1b[1ma.b: Refreshing state...\x1b[m\n"},
		"an id of several lines": {"a.b: Refreshing state... [id=[default]\nhush\nhush]\nInterrupt received.\n", "a.b: Refreshing state...\nInterrupt received.\n"},
		"an event stays JSON": {
			`{"@level":"info","@message":"a.b: Refreshing state... [id=\"hush\"]","hook":{"resource":{},"id_key":"id","id_value":"\"hush\""}}`,
			`{"@level":"info","@message":"a.b: Refreshing state...","hook":{"resource":{}}}`,
		},
	} {
		var ids IDCutter
		var got string
		for line := range strings.Lines(test.said) {
			got += ids.Cut(line)
		}
		if got != test.want || !HasID(test.said) || HasID(got) {
			t.Errorf("%s: got %q, want %q", reason, got, test.want)
		}
	}
}
