package enginetest

import (
	"os"
	"strconv"
	"testing"
)

// Rounds returns the length of a random test: TFSIFT_ROUNDS, or else the usual number, which keeps the test quick.
func Rounds(t testing.TB, usual int) int {
	t.Helper()
	setting := os.Getenv("TFSIFT_ROUNDS")
	if setting == "" {
		return usual
	}
	rounds, err := strconv.Atoi(setting)
	if err != nil || rounds < 1 {
		t.Fatalf("TFSIFT_ROUNDS is %q; set it to a number of rounds, such as 300", setting)
	}
	return rounds
}
