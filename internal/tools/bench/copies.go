package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// recordedPlan has the sections of a plan that an engine wrote. Unlike a generated one, it has
// every kind of diff, knock-ons and a real configuration.
type recordedPlan struct {
	Variables jsontext.Value `json:"variables"`
	Planned   rootModule     `json:"planned_values"`
	Drift     []change       `json:"resource_drift"`
	Changes   []change       `json:"resource_changes"`
	Prior     struct {
		Values rootModule `json:"values"`
	} `json:"prior_state"`
	Configuration rootModule `json:"configuration"`

	// unchanged has the changes as no-ops.
	unchanged []change
}

type rootModule struct {
	Module jsontext.Value `json:"root_module"`
}

type change struct {
	Address   string `json:"address"`
	MovedFrom string `json:"previous_address,omitzero"`
	Mode      string `json:"mode"`
	Type      string `json:"type"`
	Name      string `json:"name"`
	Provider  string `json:"provider_name"`
	Change    values `json:"change"`
	Reason    string `json:"action_reason,omitzero"`
}

type values struct {
	Actions      []string       `json:"actions"`
	Before       jsontext.Value `json:"before"`
	After        jsontext.Value `json:"after"`
	Unknown      jsontext.Value `json:"after_unknown"`
	BeforeMask   jsontext.Value `json:"before_sensitive"`
	AfterMask    jsontext.Value `json:"after_sensitive"`
	ReplacePaths jsontext.Value `json:"replace_paths,omitzero"`
}

func (c change) exists() bool { return c.Change.Before.Kind() != 'n' }

// noOp returns the change that leaves c's object as it is, or as c creates it.
func (c change) noOp() change {
	object, mask := c.Change.Before, c.Change.BeforeMask
	if !c.exists() {
		object, mask = c.Change.After, c.Change.AfterMask
	}
	c.MovedFrom, c.Reason, c.Change = "", "", values{[]string{"no-op"}, object, object, jsontext.Value("{}"), mask, mask, nil}
	return c
}

func readRecordedPlan(file string) (p recordedPlan, err error) {
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text, &p)
	}
	for _, c := range p.Changes {
		p.unchanged = append(p.unchanged, c.noOp())
	}
	return p, err
}

// lastApplied returns the plan as it was after the last apply, before the edits and the drift.
func (p recordedPlan) lastApplied() recordedPlan {
	var applied []change
	for _, c := range p.Changes {
		if i := slices.IndexFunc(p.Drift, func(drift change) bool { return drift.Address == c.Address }); i >= 0 {
			c = p.Drift[i]
		}
		if c.Address = cmp.Or(c.MovedFrom, c.Address); c.exists() {
			applied = append(applied, c.noOp())
		}
	}
	p.Changes, p.Drift = applied, nil
	return p
}

var addressOpening = regexp.MustCompile(`"(previous_)?address":"`)

// writeCopies writes a plan that has p's stack as each instance of module.copy. One in ten keeps its changes and drift.
// The baseline is the input of the resource that holds it in state, or empty if there is none.
func (p recordedPlan) writeCopies(out io.Writer, count int, baseline string) {
	const changedEvery = 10
	section := func(opening string, changed, unchanged []byte) {
		fmt.Fprint(out, opening)
		templates := [...][]byte{addressOpening.ReplaceAll(changed, []byte("${0}\x00")), addressOpening.ReplaceAll(unchanged, []byte("${0}\x00"))}
		for n := range count {
			if template := templates[min(n%changedEvery, 1)]; len(template) > 0 {
				fmt.Fprintf(out, "%s%s", ","[:min(n, 1)], bytes.ReplaceAll(template, []byte{0}, fmt.Appendf(nil, "module.copy[%d].", n)))
			}
		}
	}
	fmt.Fprintf(out, `{"format_version":"1.2","terraform_version":"1.15.5","variables":%s,`, p.Variables)
	section(`"planned_values":{"root_module":{"child_modules":[`, p.Planned.Module, p.Planned.Module)
	section(`]}},"resource_drift":[`, joined(p.Drift), nil)
	section(`],"resource_changes":[`, joined(p.Changes), joined(p.unchanged))
	if baseline != "" {
		object := fmt.Sprintf(`{"input":%q}`, baseline)
		fmt.Fprint(out, ",", changeEntry(`"address":"terraform_data.tfsift"`, object, object, "{}"))
	}
	section(`],"prior_state":{"format_version":"1.0","values":{"root_module":{"child_modules":[`, p.Prior.Values.Module, p.Prior.Values.Module)
	fmt.Fprintf(out, `]}}},"configuration":{"root_module":{"module_calls":{"copy":{"source":"./copy","count_expression":{"constant_value":%d},"module":%s}}}},`,
		count, p.Configuration.Module)
	fmt.Fprintln(out, `"applyable":true,"complete":true,"errored":false}`)
}

// joined returns the JSON of some changes, with commas between them.
func joined(changes []change) []byte {
	array, _ := json.Marshal(changes) // they were read from JSON
	return array[1 : len(array)-1]
}
