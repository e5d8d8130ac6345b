package rootmodule

import (
	"context"
	"errors"
	"io"
	"testing"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/model"
)

func TestCancelEndsTheWaitForStandardInput(t *testing.T) {
	silent, writer := io.Pipe()
	defer writer.Close()
	loader := NewLoader(Options{Dir: t.TempDir(), Plans: []string{Stdin}, Stdin: silent})
	defer loader.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := loader.Open(ctx, func(model.Progress) { cancel() }); !errors.Is(err, engine.ErrInterrupted) {
		t.Errorf("got %v, want ErrInterrupted", err)
	}
}
