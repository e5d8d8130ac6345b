package engine

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfsift/tfsift/internal/schemaserver"
)

// bypassesLockFile reports whether the engine may run a provider that is under development. Its schemas change while the lock file does not.
func bypassesLockFile() bool {
	return os.Getenv(schemaserver.Variable) != "" || slices.ContainsFunc(settingsFiles(), func(file string) bool {
		settings, _ := os.ReadFile(file) // most of them do not exist
		return bytes.Contains(settings, []byte("dev_overrides"))
	})
}

// settingsFiles returns the places of the CLI configuration of either engine.
func settingsFiles() []string {
	for _, variable := range []string{"TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG"} {
		if file := os.Getenv(variable); file != "" {
			return []string{file}
		}
	}
	home, _ := os.UserHomeDir()
	settings, _ := os.UserConfigDir()
	return []string{
		filepath.Join(home, ".terraformrc"), filepath.Join(home, ".tofurc"), filepath.Join(settings, "opentofu", "tofurc"),
		filepath.Join(settings, "terraform.rc"), filepath.Join(settings, "tofu.rc"),
	}
}
