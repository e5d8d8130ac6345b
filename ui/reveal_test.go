package ui

import (
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestAKeyRevealsOnlyWhatWasGuessed(t *testing.T) {
	guess := func(s string) model.Value { return text(s).MarkCredential().RedactCredentials() }
	marked := func(s string) model.Value { return text(s).MarkSensitive() }
	s := open(t, serving([]model.Diff{
		newDiff(model.Edit, "app.web", "db_password", guess("old-guess"), guess("old-guess"), guess("new-guess")),
		newDiff(model.Edit, "app.web", "pin", marked("old-mark"), marked("old-mark"), marked("new-mark")),
	}), size{160, 40})
	s.at("db_password").shows("S shows it").lacks("-guess")
	s.press("S").shows(`"old-guess"`, `"new-guess"`, "pin = (sensitive)").lacks("-mark")
	s.press("q")
	if err := s.end(); err != nil {
		t.Fatal(err)
	}
	s.lacks("-guess")
}
