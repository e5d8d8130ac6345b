package planparse

import (
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tfsift/tfsift/model"
)

// vault collects secrets from several goroutines.
type vault struct {
	mutex   sync.Mutex
	secrets *model.Secrets
	opened  map[string]bool // the documents already searched
	reader  *valueReader
}

// add remembers the sensitive parts of v.
func (t *vault) add(v model.Value) {
	if v.HoldsSecret() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.secrets.Add(v)
		t.addFromDocuments(v)
	}
}

// addFromDocuments finds the credentials in sensitive JSON strings, which
// jsondecode hands on one by one. The other fields, such as a host or a region,
// are left: they stand openly all over a plan.
func (t *vault) addFromDocuments(v model.Value) {
	if !v.HoldsSecret() {
		return
	}
	for _, item := range v.Items() {
		t.addFromDocuments(item)
	}
	for _, entry := range v.Entries() {
		t.addFromDocuments(entry.Value)
	}
	text := strings.TrimSpace(v.Reveal())
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") || t.opened[text] {
		return
	}
	if t.opened == nil {
		t.opened, t.reader = map[string]bool{}, newValueReader(new(stream))
	}
	t.opened[text] = true
	if document := t.reader.parse([]byte(text), model.Value{}); t.reader.err == nil {
		t.secrets.Add(marked(document, credentialsIn(document)))
	}
}

func marked(v model.Value, m *mask) model.Value {
	markTogether(side{&v, m})
	return v
}

// credentialEndings end the names of fields that hold credentials, in lower case and without punctuation.
var credentialEndings = []string{
	"password", "passwd", "pwd", "passphrase", "secret", "secrets", "token", "credential", "credentials", "auth",
	"privatekey", "privatekeypem", "privatekeyopenssh", "secretkey", "accesskey", "accountkey", "apikey", "clientkey",
	"masterkey", "primarykey", "secondarykey", "sharedkey", "signingkey", "encryptionkey", "licensekey",
	"secretstring", "secretbinary", "secretdata", "connectionstring", "kubeconfigraw", "sensitivecontent",
}

var punctuation = strings.NewReplacer("_", "", "-", "", ".", "")

func namesCredential(name string) bool {
	name = punctuation.Replace(strings.ToLower(name))
	return name == "pass" || slices.ContainsFunc(credentialEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// credentialsIn guesses by name at the secrets of a value that comes with no mask.
func credentialsIn(v model.Value) *mask {
	return maskWhere(v, "", func(key string, v model.Value) bool {
		return v.Kind() == model.String && !v.Empty() && namesCredential(key)
	})
}

// markCopies marks each copy of a secret in all that plan keeps.
func markCopies(plan *model.Plan) {
	var group sync.WaitGroup
	for part := range slices.Chunk(plan.Changes, max(64, len(plan.Changes)/runtime.GOMAXPROCS(0)+1)) {
		group.Go(func() {
			for i := range part {
				markCopiesInChange(&part[i], plan.Secrets)
			}
		})
	}
	for name, value := range plan.Variables {
		plan.Variables[name] = plan.Secrets.Mark(value)
	}
	for i, check := range plan.FailedChecks {
		plan.FailedChecks[i] = model.Printable(plan.Secrets.Redact(check))
	}
	markCopiesInOutline(plan.Outline, plan.Secrets)
	group.Wait()
}

func markCopiesInChange(c *model.Change, secrets *model.Secrets) {
	live := secrets.Mark(c.Live)
	mark := func(v model.Value) model.Value {
		if v == c.Live {
			return live
		}
		return secrets.Mark(v)
	}
	previous, desired := mark(c.Previous), mark(c.Desired)
	if previous == c.Previous && live == c.Live && desired == c.Desired {
		return
	}
	c.Previous, c.Live, c.Desired = previous, live, desired
	markTogether(side{&c.Previous, marksOf(previous)}, side{&c.Live, marksOf(live)}, side{&c.Desired, marksOf(desired)})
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
