//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// Every empty value that advice or adopt may write into a Vault resource is put to the real provider.
func TestAdviceIsValidForARealProvider(t *testing.T) {
	requireProvider(t, "vault")
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Write("main.tf", `resource "vault_policy" "p" {}`)
		s.Run("init")
		schemas, err := planparse.ReadSchemas(strings.NewReader(s.Run("providers", "schema", "-json")))
		if err != nil {
			t.Fatal(err)
		}
		lines, advised := []string{`variable "unknown" {}`}, map[int]string{}
		for _, name := range slices.Sorted(maps.Keys(schemas)) {
			lines = append(lines, fmt.Sprintf("resource %q \"r\" {", name))
			for attribute, shape := range schemas[name].Fields {
				empties := []model.Value{model.MapValue(), model.ListValue()}
				taken := slices.IndexFunc(empties, func(empty model.Value) bool {
					return origin.TakesEmpty(schemas, name, model.AttributePath(attribute), empty)
				})
				switch {
				case shape.Block:
				case shape.Required:
					lines = append(lines, attribute+" = var.unknown")
				case shape.Computed: // the provider fills it in, so it is not null at first
				case taken >= 0:
					lines = append(lines, attribute+" = "+empties[taken].String())
					advised[len(lines)] = name + "." + attribute
				}
			}
			lines = append(lines, "}")
		}
		s.Write("main.tf", strings.Join(lines, "\n"))
		var result struct {
			Diagnostics []struct {
				Severity, Summary string
				Range             struct{ Start struct{ Line int } }
			}
		}
		if err := json.Unmarshal([]byte(s.Finish(s.Command(string(s.Engine), "validate", "-json")).Stdout), &result); err != nil || len(advised) < 20 {
			t.Fatalf("%d arguments: %v", len(advised), err)
		}
		for _, d := range result.Diagnostics {
			if place := advised[d.Range.Start.Line]; place != "" && d.Severity == "error" {
				t.Errorf("an empty %s: %s", place, d.Summary)
			}
		}
	})
}
