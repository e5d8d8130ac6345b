package main

import (
	"fmt"
	"io"
	"strings"
)

// instance is a resource with its three values, and the mask of its secrets, as JSON.
type instance struct {
	resourceType            string
	previous, live, desired string
	mask                    string
}

// stackSize is the number of instances in each module instance.
const stackSize = 4

// writePlan writes every section that an engine does, in the engine's order.
// It makes each instance anew for each section, to stay small in memory.
func writePlan(out io.Writer, count int, instanceAt func(int) instance) {
	section := func(opening, closing string, entry func(identity string, i instance) string) {
		fmt.Fprint(out, opening)
		separator := ""
		for n := range count {
			i := instanceAt(n)
			if text := entry(identity(n, i), i); text != "" {
				fmt.Fprint(out, separator, text)
				separator = ","
			}
		}
		fmt.Fprint(out, closing)
	}
	fmt.Fprint(out, `{"format_version":"1.2","terraform_version":"1.15.5",`)
	section(`"planned_values":{"root_module":{"child_modules":[{"resources":[`, `]}]}},`, func(identity string, i instance) string {
		return stateEntry(identity, i.desired, i.mask)
	})
	section(`"resource_drift":[`, `],`, func(identity string, i instance) string {
		if i.previous == i.live {
			return ""
		}
		return changeEntry(identity, i.previous, i.live, i.mask)
	})
	section(`"resource_changes":[`, `],`, func(identity string, i instance) string {
		return changeEntry(identity, i.live, i.desired, i.mask)
	})
	section(`"prior_state":{"format_version":"1.0","values":{"root_module":{"child_modules":[{"resources":[`, `]}]}}},`,
		func(identity string, i instance) string { return stateEntry(identity, i.live, i.mask) })
	blocks := make([]string, min(count, stackSize))
	for n := range blocks {
		blocks[n] = fmt.Sprintf(`{"mode":"managed","type":%q,"name":"main","expressions":{"tags":{"references":["var.tags"]}}}`, instanceAt(n).resourceType)
	}
	fmt.Fprintf(out, `"configuration":{"root_module":{"module_calls":{"stack":{"source":"./stack","module":{"resources":[%s]}}}}},`, strings.Join(blocks, ","))
	fmt.Fprintln(out, `"applyable":true,"complete":true,"errored":false}`)
}

func identity(n int, i instance) string {
	return fmt.Sprintf(`"address":"module.stack[%[1]d].%[2]s.main","module_address":"module.stack[%[1]d]","mode":"managed","type":"%[2]s",`+
		`"name":"main","provider_name":"registry.terraform.io/hashicorp/aws"`, n/stackSize, i.resourceType)
}

func stateEntry(identity, values, mask string) string {
	return fmt.Sprintf(`{%s,"schema_version":0,"values":%s,"sensitive_values":%s}`, identity, values, mask)
}

func changeEntry(identity, before, after, mask string) string {
	action := "update"
	if before == after {
		action = "no-op"
	}
	return fmt.Sprintf(`{%s,"change":{"actions":[%q],"before":%s,"after":%s,"after_unknown":{},"before_sensitive":%s,"after_sensitive":%[5]s}}`,
		identity, action, before, after, mask)
}
