package review

import (
	"context"
	"errors"
	"io"
	"testing"

	"github.com/tfsift/tfsift/internal/runner"
	"github.com/tfsift/tfsift/model"
)

func TestCancelEndsTheWaitForStandardInput(t *testing.T) {
	silent, writer := io.Pipe()
	defer writer.Close()
	session := New(Options{Dir: t.TempDir(), Plans: []string{stdinArgument}, Stdin: silent})
	defer session.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := session.Load(ctx, func(model.Progress) { cancel() }); !errors.Is(err, runner.ErrInterrupted) {
		t.Errorf("got %v, want ErrInterrupted", err)
	}
}
