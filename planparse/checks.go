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
		if !failed(instance.Status) {
			continue
		}
		address := cmp.Or(instance.Address.ToDisplay, check.Address.ToDisplay)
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
