package model

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestGlobAgreesWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`[ab.*]{0,6}`).Draw(t, "pattern")
		text := rapid.StringMatching(`[ab.]{0,8}`).Draw(t, "text")
		expression := "^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
		if got, want := newGlob(pattern).matches(text), regexp.MustCompile(expression+"$").MatchString(text); got != want {
			t.Errorf("matches is %v", got)
		}
		if got, want := newGlob(pattern).covers(text, "."), regexp.MustCompile(expression+`($|\.)`).MatchString(text); got != want {
			t.Errorf("covers is %v", got)
		}
	})
}
