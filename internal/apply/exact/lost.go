package exact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

const becauseOfTargets = "Terraform leaves it out of a plan that holds back an ignored create, delete or replacement"

// reportSkippedConditions finds the conditions that the reviewed plan ran, and that targets keep out of the new one.
// Those of an object that is not created guard nothing.
func (c *checker) reportSkippedConditions(plan *model.Plan) {
	if c.in.Destroying {
		return
	}
	run := map[string]bool{}
	for _, condition := range plan.Conditions {
		run[condition.Name] = true
	}
	var checkBlocks []string
	for _, condition := range c.in.Plan.Conditions {
		switch {
		case run[condition.Name], condition.Validated, c.isNotCreated(condition.Address), c.isModuleNotCreated(condition.VariableOf):
		case condition.OnlyWarns:
			checkBlocks = append(checkBlocks, condition.Name)
		default:
			c.report(model.Diff{
				ID: model.DiffID(condition.Name + " (condition):"), Address: condition.Address, Action: model.NoOp,
				Verdict: model.Verdict{Origin: model.Edit, Certain: true, By: model.ByPlan, Evidence: "Its conditions would not be checked: " + becauseOfTargets + ". Accept that, or go on without them."},
			})
		}
	}
	if len(checkBlocks) > 0 {
		const maxNames = 3
		c.result.Notes = append(c.result.Notes, "Terraform does not run "+phrase.Names(maxNames, checkBlocks)+" in a plan that holds back an ignored create, delete or replacement.")
	}
}

func (c *checker) isNotCreated(address model.Address) bool {
	o := c.byKey[objectKey{address: address}]
	return o != nil && event(o.ignored, model.Create) != nil
}

// isModuleNotCreated reports whether a module instance has resources, and the create of each one is ignored.
func (c *checker) isModuleNotCreated(module string) bool {
	if module == "" {
		return false
	}
	within := slices.DeleteFunc(c.instances(), func(a model.Address) bool { return !strings.HasPrefix(a.String(), module+".") })
	return len(within) > 0 && !slices.ContainsFunc(within, func(a model.Address) bool { return !c.isNotCreated(a) })
}

// reportReadersOfMissing finds the accepted changes that need an object whose create is ignored. The new plan does
// not show that: it gives them what state last had, such as the id of an object that was deleted outside.
func (c *checker) reportReadersOfMissing(plan *model.Plan) {
	planned := model.ByAddress(plan.Changes)
	applied := slices.DeleteFunc(slices.Clone(c.objects), func(o *object) bool { return !o.applies() })
	for _, missing := range c.objects {
		// A create that targets pull in is a surprise already.
		isPulledIn := planned[missing.Address] != nil && planned[missing.Address].Action == model.Create
		if !missing.isResource() || event(missing.ignored, model.Create) == nil || isPulledIn {
			continue
		}
		for _, o := range applied {
			if c.graph.reachesThroughData(o.block, missing.block) && c.needs(o, missing.Address) {
				c.report(surprise(o.Change, "needs "+missing.Address.String(), fmt.Sprintf(
					"Its accepted change depends on %s, which does not exist and whose create is ignored. Accept both, or ignore both.", missing.Address)))
			}
		}
	}
}

// needs reports whether what is applied to o, which depends on the block of an instance, reads that instance or waits for it.
func (s *Selection) needs(o *object, instance model.Address) bool {
	block, paths := instance.Block(), o.writtenPaths()
	readsOtherInstance := false
	for _, path := range paths {
		setting := s.in.Config.Setting(o.Address, path)
		if setting.Partial {
			return true
		}
		for _, read := range setting.Reads {
			readsItsLookUp := read.Block.Mode == model.Data && s.graph.reachesThroughData(read.Block, block)
			if read.Reaches(instance) || readsItsLookUp {
				return true
			}
			readsOtherInstance = readsOtherInstance || read.Block == block
		}
	}
	return o.getsNewObject() && !readsOtherInstance
}

func (o *object) getsNewObject() bool {
	return o.isResource() && slices.Contains([]model.Action{model.Create, model.Replace}, o.expectedAction())
}

// writtenPaths returns the places that the apply sets from the configuration.
func (o *object) writtenPaths() (paths []model.Path) {
	if o.getsNewObject() {
		return []model.Path{{}}
	}
	setsOutput := o.isOutput() && o.Action != model.Delete
	for _, d := range o.applied {
		if setsOutput || !d.Event() {
			paths = append(paths, d.Path)
		}
	}
	return paths
}
