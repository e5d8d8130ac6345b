package engine

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSchemasOfAProviderUnderDevelopmentAreNotStored(t *testing.T) {
	file := filepath.Join(t.TempDir(), "settings")
	t.Setenv("TF_CLI_CONFIG_FILE", file)
	t.Setenv("TF_REATTACH_PROVIDERS", "")
	for settings, want := range map[string]bool{"disable_checkpoint = true": true, "provider_installation {\n dev_overrides {}\n}": false} {
		if err := os.WriteFile(file, []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
		if stores := NewSchemaCache(t.TempDir()).dir != ""; stores != want {
			t.Errorf("with %q, the cache stores: %t", settings, stores)
		}
	}
}
