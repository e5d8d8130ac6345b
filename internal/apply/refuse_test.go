package apply_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

func TestRefuseFollowsAMoveAndFindsAMisspeltName(t *testing.T) {
	const (
		forbids, misspelt, passes = "forbids", "protects nothing", "<nil>"

		plan = `{"format_version":"1.2","complete":%t,"resource_changes":[
			{"address":"acme_db.new","previous_address":"acme_db.old","change":{"actions":["delete","create"],"before":{"id":"1"},"after":{}}},
			{"address":"acme_vm.idle[0]","change":{"actions":["no-op"],"before":{},"after":{}}}]}`
	)
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(`resource "acme_disk" "unplanned" {}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		selector string
		targeted bool
		want     string
	}{
		{"address:acme_db.old action:destroy", false, forbids},
		{"address:acme_db.new action:destroy", false, forbids},
		{"address:acme_vm.idle action:destroy", false, passes},
		{"type:acme_disk", false, passes},
		{"type:acme_iam_*", false, passes},
		{"workspace:prod address:acme_db.other", false, passes},
		{`address:acme_disk.unplanned["a]"]`, true, passes},
		{"address:acme_disk.unplanned[0]", false, passes},
		{"address:acme_disk.unplanned[*]", false, passes},
		{"address:acme_disk.unplaned[0]", false, misspelt},
		{"address:acme_vm.idle[1]", false, misspelt},
		{"address:acme_bd.*", true, misspelt},
		{"type:acme_bd action:destroy", false, misspelt},
	} {
		session := review.New(rootmodule.Options{Dir: dir, Plans: []string{"-"}, Stdin: strings.NewReader(fmt.Sprintf(plan, !c.targeted))})
		t.Cleanup(session.Close)
		if _, err := session.Load(t.Context(), func(model.Progress) {}); err != nil {
			t.Fatal(err)
		}
		selector, _ := model.ParseSelector(c.selector)
		if got := fmt.Sprint(apply.RefuseWhole([]model.Selector{selector}, session.Roots()[0])); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.selector, got, c.want)
		}
	}
}
