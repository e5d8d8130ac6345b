package engine

import (
	"slices"
	"testing"
)

func TestAPathIsSeenHoweverItIsCutUp(t *testing.T) {
	scratch := Scratch{path: "/tmp/tfsift-run-42"}
	for text, want := range map[string]bool{`{"file":"/tmp/tfsift-run-42/sandbox-1/ca.pem"}`: true, `{"file":"/tmp/tfsift-run-7/42"}`: false} {
		for size := 1; size <= len(text); size++ {
			watch := scratch.Watch()
			for chunk := range slices.Chunk([]byte(text), size) {
				_, _ = watch.Write(chunk)
			}
			if watch.Seen != want {
				t.Fatalf("%s, in writes of %d bytes: seen is %v", text, size, watch.Seen)
			}
		}
	}
}
