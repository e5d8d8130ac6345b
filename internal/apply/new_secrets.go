package apply

import (
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// makesSecret reports whether a change has a secret that is known only after apply.
func makesSecret(c model.Change) bool { return hasUnknownSecret(c.Address.Block().Name, c.Desired) }

// usesUnknownAsSecret reports whether the configuration makes a secret of what the plan leaves unknown, as
// "postgres://app:${random_string.a.result}@db" does. It evaluates the configuration with a stand-in for each unknown value.
func usesUnknownAsSecret(root *rootmodule.Root) bool {
	changes := slices.Clone(root.Plan.Changes)
	for i, c := range changes {
		changes[i].Desired = withStandIns(model.Step{}, c.Desired)
	}
	after := withNewValues(root, changes)
	isGenerated := func(r model.Reference) bool { return credential.IsGenerator(r.Block.Type) }
	return after.Plan.Secrets.HasMostly(standIn) || slices.ContainsFunc(root.Plan.Changes, func(c model.Change) bool {
		// A stand-in does not fit where a list is read. What stays unknown may be a secret.
		isOpen := func(path model.Path) bool {
			written := after.Config.Setting(c.Address, path)
			return written.Value.HoldsUnknown() && slices.ContainsFunc(written.Reads, isGenerated)
		}
		if c.Address.Mode() == model.Output {
			return isOpen(model.Path{})
		}
		return slices.ContainsFunc(c.Desired.Entries(), func(e model.Entry) bool { return e.Value.HoldsUnknown() && isOpen(model.AttributePath(e.Key)) })
	})
}

const standIn = "a1b2c3d4e5f6g7h8i9j0"

func withStandIns(_ model.Step, v model.Value) model.Value {
	if v.Unknown() {
		return model.StringValue(standIn)
	}
	return v.MapMembers(withStandIns)
}

// withNewValues returns the root as it is once its changes have these values. Its plan has the secrets that show only then.
func withNewValues(root *rootmodule.Root, changes []model.Change) *rootmodule.Root {
	after := root.After(changes)
	after.Plan.Secrets = credential.NewSecrets()
	after.AddUnplannedSecrets(after.Plan)
	for _, c := range root.Plan.Changes {
		name := ""
		if c.Address.Mode() == model.Output {
			name = c.Address.Block().Name
		}
		if c.Desired.HoldsUnknown() {
			credential.Remember(after.Plan.Secrets, credential.Mark(name, after.Config.Setting(c.Address, model.Path{}).Value))
		}
	}
	return after
}

// makesShortSecret reports whether a change generates a secret that is too short to be sure to look random.
// With usesUnknown, what a random_string makes may be one.
func makesShortSecret(c model.Change, usesUnknown bool) bool {
	length, err := strconv.Atoi(c.Desired.Get("length").Reveal())
	mayBeUsed := usesUnknown && credential.IsGenerator(c.Address.Type()) && c.Desired.HoldsUnknown()
	mayBeSecret := mayBeUsed || makesSecret(c)
	return err == nil && length < credential.TellingLength && mayBeSecret
}

// hasUnknownSecret reports whether a value with that name has such a secret.
func hasUnknownSecret(name string, v model.Value) bool {
	if v.Unknown() {
		return v.Sensitive() || credential.Named(name)
	}
	return slices.ContainsFunc(v.Items(), func(item model.Value) bool { return hasUnknownSecret(name, item) }) ||
		slices.ContainsFunc(v.Entries(), func(entry model.Entry) bool { return hasUnknownSecret(entry.Key, entry.Value) })
}

func isEphemeral(b model.Block) bool { return b.Mode == model.Ephemeral }

// newSecrets gathers the secrets that an apply has worked out.
type newSecrets struct {
	*model.Secrets
	// incomplete is set where the engine's messages may repeat a secret that could not be found.
	incomplete bool
	// unstored has the failed changes whose errors may have a secret that exists nowhere else: one that
	// the provider was to make, or that an ephemeral resource gave.
	unstored []model.Change
}

// findNewSecrets looks them up in the objects that state has after the apply. A resource that failed was sent
// arguments which state may lack, such as base64encode(random_password.a.result). Those are evaluated instead.
func findNewSecrets(root *rootmodule.Root, objects map[model.Address]model.Value, messages string) *newSecrets {
	found, stored := &newSecrets{Secrets: credential.NewSecrets()}, slices.Clone(root.Plan.Changes)
	for i, c := range stored {
		if object := objects[c.Address]; !object.Unset() {
			found.add(c.Address.Block().Name, c.Desired, object)
			credential.Remember(found.Secrets, credential.Mark("", object))
			stored[i].Desired = object
		}
	}
	after := withNewValues(root, stored)
	config := after.Config
	for _, c := range root.Plan.Changes {
		if mayHaveFailed := mentions(messages, c); !mayHaveFailed || c.Address.Mode() == model.Output {
			continue
		}
		if declared, _ := config.Declaration(c.Address.Block()); slices.ContainsFunc(declared.DependsOn, isEphemeral) {
			found.unstored = append(found.unstored, c)
		}
		for _, argument := range c.Desired.Entries() {
			value := objects[c.Address].Get(argument.Key)
			if isStored := !value.Unset() && !value.Equal(c.Live.Get(argument.Key)); isStored || !hasUnknownSecret(argument.Key, argument.Value) {
				continue
			}
			written := config.Setting(c.Address, model.AttributePath(argument.Key)).Value
			found.add(argument.Key, argument.Value, written)
			if !written.Scalar() {
				found.unstored = append(found.unstored, c)
			}
		}
	}
	found.Secrets = found.ByLine(after.Plan.Secrets)
	for _, c := range stored {
		if credential.IsGenerator(c.Address.Type()) {
			credential.RememberGenerated(found.Secrets, c.Desired)
		}
	}
	return found
}

func mentions(message string, c model.Change) bool {
	return strings.Contains(message, c.Address.Block().Type+"."+c.Address.Block().Name)
}

// printable returns as much of a message as cannot repeat a secret that was not found.
func (s *newSecrets) printable(message string) string {
	plain := ansi.Strip(message)
	if s.incomplete && mayRepeatValue.MatchString(plain) {
		return ""
	}
	var harmless strings.Builder
	for _, c := range s.unstored {
		if mentions(plain, c) {
			harmless.WriteString(c.Address.String() + c.Desired.RevealJSON())
		}
	}
	if hidden := credential.HideRandomWords(plain, harmless.String()); harmless.Len() > 0 && hidden != plain {
		return hidden
	}
	return message
}

// add takes what a value has in the places of its planned unknown secrets.
func (s *newSecrets) add(name string, planned, actual model.Value) {
	if !hasUnknownSecret(name, planned) {
		return
	}
	if planned.Unknown() || actual.Unknown() {
		s.Add(actual.MarkSensitive())
		s.incomplete = s.incomplete || actual.HoldsUnknown()
		return
	}
	for _, entry := range planned.Entries() {
		s.add(entry.Key, entry.Value, actual.Get(entry.Key))
	}
	for _, item := range planned.Items() {
		for _, actualItem := range actual.Items() { // a set may have another order now
			s.add(name, item, actualItem)
		}
	}
}
