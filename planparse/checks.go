package planparse

import (
	"cmp"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsift/tfsift/model"
)

func (d *planReader) readCheck() {
	check := unmarshal[tfjson.CheckResultStatic](d.stream)
	known := len(d.plan.FailedChecks)
	for _, instance := range check.Instances {
		address := cmp.Or(instance.Address.ToDisplay, check.Address.ToDisplay)
		if d.addCondition(check.Address.Kind, address, instance); !failed(instance.Status) {
			continue
		}
		for _, problem := range instance.Problems {
			d.addFailedCheck(address, problem.Message)
		}
		if len(instance.Problems) == 0 {
			d.addFailedCheck(address, "")
		}
	}
	if failed(check.Status) && len(d.plan.FailedChecks) == known {
		d.addFailedCheck(check.Address.ToDisplay, "")
	}
}

const variableCheck tfjson.CheckKind = "var"

func (d *planReader) addCondition(kind tfjson.CheckKind, name string, instance tfjson.CheckResultDynamic) {
	condition := model.Condition{Name: model.Printable(name)}
	switch kind {
	case tfjson.CheckKindResource, tfjson.CheckKindOutputValue:
		condition.Address, _ = model.ParseAddress(name) // a module's output has none
	case tfjson.CheckKindCheckBlock:
		condition.OnlyWarns = true
	case variableCheck:
		condition.VariableOf, condition.Validated = instance.Address.Module, instance.Status == tfjson.CheckStatusPass
	default:
		return
	}
	d.plan.Conditions = append(d.plan.Conditions, condition)
}

func failed(status tfjson.CheckStatus) bool {
	return status == tfjson.CheckStatusFail || status == tfjson.CheckStatusError
}

// readCondition reads the form that Terraform 1.2 gave to checks.
func (d *planReader) readCondition() {
	condition := d.value()
	if condition.Get("result") == model.BoolValue(false) && !isTrue(condition.Get("unknown")) {
		d.addFailedCheck(condition.Get("address").Reveal(), condition.Get("error_message").Reveal())
	}
}

func (d *planReader) addFailedCheck(address, message string) {
	d.plan.FailedChecks = append(d.plan.FailedChecks, address+": "+cmp.Or(message, "the plan has no message for it"))
}
