package review

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

func TestChoicesLastOnlyWhileTheirValuesDo(t *testing.T) {
	dir, cache := t.TempDir(), t.TempDir()
	load := func(size int, password string) *Session {
		plan := fmt.Sprintf(`{"format_version":"1.2","resource_changes":[{"address":"acme_db.a","change":{"actions":["update"],
			"before":{"size":1,"password":"first-password"},"after":{"size":%d,"password":%q},"after_sensitive":{"password":true}}}]}`, size, password)
		s := New(rootmodule.Options{Dir: dir, CacheDir: cache, Plans: []string{"-"}, Stdin: strings.NewReader(plan)})
		t.Cleanup(s.Close)
		if _, err := s.Load(t.Context(), func(model.Progress) {}); err != nil {
			t.Fatal(err)
		}
		return s
	}
	ignored, accepted := model.Choice{Decision: model.Ignore}, model.Choice{Decision: model.Accept, Bulk: true}
	both := model.Choices{"acme_db.a:size": ignored, "acme_db.a:password": accepted}
	if err := load(2, "second-password").Remember(both); err != nil {
		t.Fatal(err)
	}

	for reason, test := range map[string]struct {
		session *Session
		want    model.Choices
	}{
		"the same plan":  {load(2, "second-password"), both},
		"another value":  {load(3, "second-password"), model.Choices{"acme_db.a:password": accepted}},
		"another secret": {load(2, "third-password"), model.Choices{"acme_db.a:size": ignored}},
	} {
		if got := test.session.Remembered(); !maps.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", reason, got, test.want)
		}
	}

	s := load(2, "second-password")
	root := s.Roots()[0]
	root.Saved = &planparse.Saved{Sources: fstest.MapFS{}}
	for reason, apply := range map[string]func(){"a plain apply": func() { root.Saved.Serial++ }, "one of ours": func() { Forget(root) }} {
		if err := s.Remember(both); err != nil || len(s.Remembered()) != len(both) {
			t.Fatal("nothing was stored:", err)
		}
		if apply(); len(s.Remembered()) > 0 {
			t.Errorf("the choices outlived %s", reason)
		}
	}
}
