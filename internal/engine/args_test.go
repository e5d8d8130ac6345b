package engine

import (
	"slices"
	"testing"
)

func TestEngineArgumentsInEitherForm(t *testing.T) {
	got := ParseArgs([]string{"-var", "a=b=c", "--var-file=x", "-destroy", "-target", "-odd", "-refresh=false"}).Words()
	if want := []string{"-var=a=b=c", "-var-file=x", "-destroy", "-target=-odd", "-refresh=false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
