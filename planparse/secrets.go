package planparse

import (
	"runtime"
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// secretCollector gathers secrets from several goroutines.
type secretCollector struct {
	mutex    sync.Mutex
	secrets  *model.Secrets
	searched map[string]bool
}

func newSecretCollector() *secretCollector {
	return &secretCollector{secrets: new(model.Secrets), searched: map[string]bool{}}
}

// add remembers the sensitive parts of v, and the credentials inside them: jsondecode,
// yamldecode or a provider may hand those on one by one. The other fields of a
// sensitive document, such as a host or a region, stand openly all over a plan.
func (c *secretCollector) add(v model.Value) {
	if !v.HoldsSecret() {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.secrets.Add(v)
	eachSecretString(v, func(text string) {
		if !c.searched[text] {
			c.searched[text] = true
			for _, found := range credential.Find(model.StringValue(text)) {
				c.secrets.Add(model.StringValue(found).MarkSensitive())
			}
		}
	})
}

// credentialsIn guesses by name at the secrets of a value that comes with no mask.
func credentialsIn(v model.Value) *mask {
	return maskWhere(v, "", func(key string, v model.Value) bool {
		return v.Kind() == model.String && !v.Empty() && credential.Named(key)
	})
}

// markCopies marks each copy of a secret in all that plan keeps, and then what looks like a credential.
func markCopies(plan *model.Plan) {
	written := writtenArguments(plan.Outline)
	var group sync.WaitGroup
	for part := range slices.Chunk(plan.Changes, max(64, len(plan.Changes)/runtime.GOMAXPROCS(0)+1)) {
		group.Go(func() {
			for i := range part {
				markAllSecrets(&part[i], written[part[i].Address.Block()], plan.Secrets)
			}
		})
	}
	for name, value := range plan.Variables {
		plan.Variables[name] = credential.Mark(name, plan.Secrets.Mark(value))
	}
	for i, check := range plan.FailedChecks {
		plan.FailedChecks[i] = model.Printable(plan.Secrets.Redact(check))
	}
	group.Wait() // they read the outline
	markCopiesInOutline(plan.Outline, plan.Secrets)
}

// markAllSecrets marks in a change what the plan's own masks leave out.
func markAllSecrets(c *model.Change, written map[string]model.Expression, secrets *model.Secrets) {
	markComputedCopies(c, written)
	markCopiesInChange(c, secrets)
	markCredentials(c)
}

func markCopiesInChange(c *model.Change, secrets *model.Secrets) {
	if markEachVersion(c, secrets.Mark) {
		markTogether(side{&c.Previous, marksOf(c.Previous)}, side{&c.Live, marksOf(c.Live)}, side{&c.Desired, marksOf(c.Desired)})
	}
}

func markCredentials(c *model.Change) {
	name := ""
	if c.Address.Mode() == model.Output {
		name = c.Address.Block().Name
	}
	markEachVersion(c, func(v model.Value) model.Value { return credential.Mark(name, v) })
}

// markEachVersion marks a change's three values, which are often one, and reports whether any got a mark.
func markEachVersion(c *model.Change, mark func(model.Value) model.Value) bool {
	live := mark(c.Live)
	markOther := func(v model.Value) model.Value {
		if v == c.Live {
			return live
		}
		return mark(v)
	}
	previous, desired := markOther(c.Previous), markOther(c.Desired)
	changed := previous != c.Previous || live != c.Live || desired != c.Desired
	c.Previous, c.Live, c.Desired = previous, live, desired
	return changed
}

func marksOf(v model.Value) *mask {
	return maskWhere(v, "", func(_ string, v model.Value) bool { return v.Sensitive() })
}

func markCopiesInOutline(module *model.Outline, secrets *model.Secrets) {
	if module == nil {
		return
	}
	for _, resource := range module.Resources {
		markCopiesInArguments(resource.Arguments, secrets)
	}
	markCopiesInArguments(module.Outputs, secrets)
	for _, call := range module.Calls {
		markCopiesInArguments(call.Arguments, secrets)
		markCopiesInOutline(call.Module, secrets)
	}
	for name, variable := range module.Variables {
		variable.Default = secrets.Mark(variable.Default)
		module.Variables[name] = variable
	}
}

func markCopiesInArguments(arguments map[string]model.Expression, secrets *model.Secrets) {
	for name, argument := range arguments {
		if constant := secrets.Mark(argument.Constant); constant != argument.Constant {
			argument.Constant = constant
			arguments[name] = argument
		}
		for _, block := range argument.Blocks {
			markCopiesInArguments(block, secrets)
		}
	}
}
