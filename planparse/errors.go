package planparse

import (
	"errors"
	"fmt"
)

// ErrSavedPlan says that the input is a saved plan, which only its engine can turn into JSON.
var ErrSavedPlan = errors.New("this is a saved plan, not plan JSON; convert it with `terraform show -json FILE` or `tofu show -json FILE`")

// ErrNotPlan says that the input was read to its end and is something else: state, events, other JSON or text.
var ErrNotPlan = errors.New("not a plan")

const howToPlan = "run `terraform plan -out=tfplan`, then `terraform show -json tfplan` (or the same with tofu)"

// What people pass by mistake.
var (
	errEmpty     = notPlan("the input is empty")
	errBinary    = notPlan("the input is binary data")
	errText      = notPlan("the input holds no JSON plan in UTF-8, or in UTF-16 with a byte order mark")
	errLongLog   = notPlan(fmt.Sprintf("there is no JSON plan in %d MiB of text, which is the limit", maxLog>>20))
	errPlanText  = notPlan("this is the text that a plan prints for people")
	errState     = notPlan("this is state JSON, which `show -json` prints when it is given no plan file")
	errStateFile = notPlan("this is a state file")
	errEvents    = notPlan("this is the event stream of `plan -json`, which has no attribute values")
	errSchemas   = notPlan("these are provider schemas")
	errOtherJSON = notPlan("this JSON has no resource_changes or planned_values")
	errNoVersion = notPlan("this JSON has no format_version")
)

var (
	errCutOff   = errors.New("the JSON is cut off before its end; write it again with `terraform show -json tfplan`, and check that the command succeeds")
	errTooDeep  = fmt.Errorf("the JSON is nested more than %d levels deep, which is the limit; check that it is what `terraform show -json tfplan` printed", maxDepth)
	errTooLarge = fmt.Errorf("the input is larger than the limit of %d GiB; plan a part of the configuration with -target", maxInput>>30)
	errTooLong  = fmt.Errorf("one value is larger than the limit of %d MiB; plan the other resources with -target", maxValue>>20)
	errExpands  = fmt.Errorf("the gzip data expands more than %d-fold, which is the limit; if it is a plan, unpack it first with gunzip", maxExpansion)
)

func notPlan(cause string) error { return fmt.Errorf("%w: %s; %s", ErrNotPlan, cause, howToPlan) }

// damaged is an error that gives a fault by its place alone, because the text there may be a secret.
type damaged struct {
	fault  string
	offset int64
}

func (d damaged) Error() string {
	return fmt.Sprintf("the JSON is damaged or cut off: %s at byte %d; write it again with `terraform show -json tfplan`, "+
		"and keep other output out of it", d.fault, d.offset)
}
