//go:build e2e

// Package e2e tests the built program against real engines.
package e2e

import (
	"os"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

func TestMain(m *testing.M) { os.Exit(enginetest.Main(m)) }
