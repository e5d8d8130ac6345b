package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAMaskedEditIsFoundHoweverManyResourcesAreUnchanged(t *testing.T) {
	dir := t.TempDir()
	const config = `resource "t" "filler" { count = 2500 }
resource "t" "source" {}
resource "t" "reader" {
  image = "app:${t.source.release}"
  lifecycle { ignore_changes = [image] }
}`
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	var changes []string
	unchanged := func(address, values string) {
		changes = append(changes, fmt.Sprintf(`{"address":%q,"change":{"actions":["no-op"],"before":%s,"after":%[2]s,"before_sensitive":{}}}`, address, values))
	}
	for i := range 2500 {
		unchanged(fmt.Sprintf("t.filler[%d]", i), `{"id":"f"}`)
	}
	unchanged("t.reader", `{"id":"r","image":"app:v1"}`)
	unchanged("t.source", `{"id":"s","release":"v2"}`)
	output := everyReport(t, dir, `{"format_version":"1.2","resource_changes":[`+strings.Join(changes, ",")+`]}`)
	if !strings.Contains(output, "ignore_changes") || !strings.Contains(output, "app:v2") {
		t.Errorf("no warning names the masked edit:\n%s", output)
	}
}
