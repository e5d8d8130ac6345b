package planparse

import (
	"hash/maphash"
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// secretCollector gathers secrets from several goroutines.
type secretCollector struct {
	mutex    sync.Mutex
	secrets  *model.Secrets
	searched map[string]bool
	// generators has the objects that make random values. Only the goroutine that reads the plan uses it.
	generators []model.Value
}

func newSecretCollector() *secretCollector {
	return &secretCollector{secrets: credential.NewSecrets(), searched: map[string]bool{}}
}

// add remembers the sensitive parts of v, and the credentials inside them: jsondecode,
// yamldecode or a provider may hand those on one by one. The other fields of a
// sensitive document, such as a host or a region, stand openly all over a plan.
func (c *secretCollector) add(v model.Value) { c.addWith(credential.RememberMarked, v) }

func (c *secretCollector) addOutput(v model.Value) { c.addWith(credential.RememberOutput, v) }

func (c *secretCollector) addWith(remember func(*model.Secrets, model.Value), v model.Value) {
	if !v.HoldsSecret() {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	remember(c.secrets, v)
	eachSecretString(v, func(text string) {
		if !c.searched[text] {
			c.searched[text] = true
			credential.RememberFields(c.secrets, text)
			for _, found := range credential.Find(model.StringValue(text)) {
				c.secrets.Add(model.StringValue(found).MarkSensitive())
			}
		}
	})
}

// addCredentials remembers what [credential.Mark] has found in v.
func (c *secretCollector) addCredentials(v model.Value) {
	if v.HoldsCredential() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		credential.Remember(c.secrets, v)
	}
}

// needsSearch reports whether an object that is not shown has yet to be searched for credentials. A plan has most objects twice, in state and as a change.
func (d *planReader) needsSearch(r *record) bool {
	key := maphash.Bytes(objectSeed, r.before)
	wasSearched := d.searched[key]
	d.searched[key] = true
	return !wasSearched
}

var objectSeed = maphash.MakeSeed()

// credentialsIn guesses by name at the secrets of a value that comes with no mask.
func credentialsIn(v model.Value) *mask {
	return maskWhere(v, "", func(key string, v model.Value) bool {
		return v.Kind() == model.String && !v.Empty() && credential.Named(key)
	})
}

// markOwnSecrets marks the unmarked secrets that each change or variable shows by itself, which are computed copies and credentials.
// It remembers the credentials, so that [markCopies] finds them in other places.
func markOwnSecrets(plan *model.Plan, secrets *secretCollector) {
	written := writtenArguments(plan.Outline)
	iter.ForEach(plan.Changes, func(c *model.Change) {
		markComputedCopies(c, written[c.Address.Block()])
		markCredentials(c)
		for _, v := range slices.Compact([]model.Value{c.Previous, c.Live, c.Desired}) {
			secrets.addCredentials(v)
		}
	})
	for name, value := range plan.Variables {
		plan.Variables[name] = credential.Mark(name, value)
		secrets.addCredentials(plan.Variables[name])
	}
	plan.Secrets.PublishAddresses(plan)
	if plan.Secrets.HasIncidental() {
		for i := range plan.Changes {
			publishConstants(plan.Secrets, &plan.Changes[i], written[plan.Changes[i].Address.Block()])
		}
	}
}

// publishConstants takes the arguments that are written out, where the plan shows that no provider marks them.
func publishConstants(secrets *model.Secrets, c *model.Change, arguments map[string]model.Expression) {
	for name, argument := range arguments {
		if live, desired := c.Live.Get(name), c.Desired.Get(name); !live.Unset() || !desired.Unset() {
			credential.Publish(secrets, argument.Constant.MarkLike(live).MarkLike(desired))
		}
	}
}

// markCopies marks each copy of a secret in all that plan keeps.
func markCopies(plan *model.Plan) {
	iter.ForEach(plan.Changes, func(c *model.Change) { markCopiesInChange(c, plan.Secrets) })
	for name, value := range plan.Variables {
		plan.Variables[name] = plan.Secrets.Mark(value)
	}
	for i, check := range plan.FailedChecks {
		plan.FailedChecks[i] = model.Printable(plan.Secrets.Redact(check))
	}
	markCopiesInOutline(plan.Outline, plan.Secrets)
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
