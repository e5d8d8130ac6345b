package eval

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// policyType is the data source whose answer is worked out here, where the plan has none for the arguments in question.
const policyType = "aws_iam_policy_document"

// policyAt returns the arguments of an instance of policyType, and the document that they give. Parts of both may be unknown.
func (c *Config) policyAt(address model.Address) (arguments, policy model.Value) {
	b, _ := c.bodyOf(address)
	arguments = fromCty(c.traceWholeBody(b).value)
	return arguments, policyOf(arguments)
}

// rendersPolicy reports whether an address is a policy document for which the plan has no answer. That is
// any in another revision, and on the previous state one that the plan reads only during apply.
func (c *Config) rendersPolicy(address model.Address) bool {
	if address.Mode() != model.Data || address.Type() != policyType {
		return false
	}
	b, found := c.bodyOf(address)
	isDeferred := c.isOnPreviousState && c.changes()[address] != nil
	lacksAnswer := c.revision != nil || isDeferred
	return found && !b.block.Outlined && lacksAnswer
}

// policyAnswer returns the data source's object.
func (c *Config) policyAnswer(address model.Address) cty.Value {
	arguments, policy := c.policyAt(address)
	indented, minified := model.UnknownValue(), model.UnknownValue()
	if !policy.HoldsUnknown() {
		text := json.RawMessage(inProviderOrder(policy))
		long, _ := json.MarshalIndent(text, "", "  ") // it is valid JSON
		short, _ := json.Marshal(text)
		indented, minified = model.StringValue(string(long)), model.StringValue(string(short))
	}
	return markIf(arguments.HoldsSecret(), toCty(arguments.With("json", indented).With("minified_json", minified).With("id", model.UnknownValue())))
}

// policyOf merges the source documents, the statement blocks and the override documents, in that order.
func policyOf(arguments model.Value) model.Value {
	own := model.MapValue(
		model.Entry{Key: "Version", Value: orText(arguments.Get("version"), "2012-10-17")}, model.Entry{Key: "Id", Value: arguments.Get("policy_id")},
		model.Entry{Key: "Statement", Value: eachOf(arguments.Get("statement"), statementOf)})
	parsed := func(names ...string) (documents []model.Value) {
		for _, name := range names {
			documents = append(documents, itemsOf(eachOf(arguments.Get(name), parsePolicy))...)
		}
		return documents
	}
	var version, id model.Value
	var statements []model.Value
	for _, part := range slices.Concat(parsed("source_json", "source_policy_documents"), []model.Value{own}, parsed("override_policy_documents", "override_json")) {
		if part.Unknown() || part.Get("Version").Unknown() {
			return model.UnknownValue()
		}
		if part.Get("Version").Reveal() > version.Reveal() {
			version = part.Get("Version")
		}
		if !part.Get("Id").Empty() {
			id = part.Get("Id")
		}
		for _, statement := range itemsOf(part.Get("Statement")) {
			sid := statement.Get("Sid")
			if sid.Unknown() {
				return model.UnknownValue() // it may replace any other
			}
			if i := slices.IndexFunc(statements, func(s model.Value) bool { return !sid.Empty() && s.Get("Sid").Equal(sid) }); i >= 0 {
				statements[i] = statement
			} else {
				statements = append(statements, statement)
			}
		}
	}
	return objectOf(map[string]model.Value{"Version": version, "Id": id, "Statement": model.ListValue(statements...)})
}

func parsePolicy(text model.Value) model.Value {
	policy, format, ok := document.Parse(text.Reveal())
	if isJSON := ok && format == document.JSON; !isJSON && !text.Empty() {
		return model.UnknownValue()
	}
	return objectOf(map[string]model.Value{"Version": policy.Get("Version"), "Id": policy.Get("Id"), "Statement": eachOf(policy.Get("Statement"), respelled)})
}

// respelled writes the principals and conditions of a document's statement as the provider does.
func respelled(statement model.Value) model.Value {
	for _, key := range []string{"Principal", "NotPrincipal"} {
		for _, kind := range statement.Get(key).Entries() {
			if kind.Value.Len() > 1 {
				statement = statement.With(key, statement.Get(key).With(kind.Key, setOf(kind.Value)))
			}
		}
	}
	conditions := statement.Get("Condition")
	for _, test := range conditions.Entries() {
		for _, variable := range test.Value.Entries() {
			conditions = conditions.With(test.Key, conditions.Get(test.Key).With(variable.Key, oneOrList(textsOf(variable.Value))))
		}
	}
	return statement.With("Condition", conditions)
}

func statementOf(block model.Value) model.Value {
	return objectOf(map[string]model.Value{
		"Sid": block.Get("sid"), "Effect": orText(block.Get("effect"), "Allow"),
		"Action": setOf(block.Get("actions")), "NotAction": setOf(block.Get("not_actions")),
		"Resource": setOf(block.Get("resources")), "NotResource": setOf(block.Get("not_resources")),
		"Principal": principalsOf(block.Get("principals")), "NotPrincipal": principalsOf(block.Get("not_principals")),
		"Condition": groupBy(block.Get("condition"), "test", func(blocks model.Value) model.Value {
			return groupBy(blocks, "variable", func(blocks model.Value) model.Value { return oneOrList(textsOf(gather(blocks, "values"))) })
		}),
	})
}

func principalsOf(blocks model.Value) model.Value {
	byType := groupBy(blocks, "type", func(blocks model.Value) model.Value { return setOf(gather(blocks, "identifiers")) })
	if everyone := byType.Get("*"); byType.Len() == 1 && everyone.Reveal() == "*" {
		return everyone
	}
	return byType
}

// groupBy returns a map from each value of the blocks' argument to what describe makes of the blocks that have it.
func groupBy(blocks model.Value, argument string, describe func(blocks model.Value) model.Value) model.Value {
	groups, described := map[string][]model.Value{}, map[string]model.Value{}
	for _, block := range itemsOf(blocks) {
		key := block.Get(argument)
		if key.Unknown() {
			return key
		}
		groups[key.Reveal()] = append(groups[key.Reveal()], block)
	}
	for key, group := range groups {
		described[key] = describe(model.ListValue(group...))
	}
	return objectOf(described)
}

// gather joins the lists that the blocks have for an argument.
func gather(blocks model.Value, argument string) model.Value {
	var all []model.Value
	for _, block := range blocks.Items() {
		all = append(all, itemsOf(block.Get(argument))...)
	}
	return model.ListValue(all...)
}

// setOf writes a set as the provider does, from Z to A.
func setOf(list model.Value) model.Value {
	texts := textsOf(list)
	slices.SortStableFunc(texts, func(a, b model.Value) int { return cmp.Compare(b.Reveal(), a.Reveal()) })
	return oneOrList(slices.CompactFunc(texts, func(a, b model.Value) bool { return !a.Unknown() && a.Equal(b) }))
}

// textsOf converts a list's items to strings, in which &{name} stands for IAM's own ${name}.
func textsOf(list model.Value) (texts []model.Value) {
	for _, item := range itemsOf(list) {
		if item.Scalar() {
			texts = append(texts, model.StringValue(strings.ReplaceAll(item.Reveal(), "&{", "${")))
		} else {
			texts = append(texts, model.UnknownValue())
		}
	}
	return texts
}

func oneOrList(items []model.Value) model.Value {
	if len(items) == 1 {
		return items[0]
	}
	return model.ListValue(items...)
}

// itemsOf returns the items of a list. Any other value, also an unknown one, counts as a list of just that value.
func itemsOf(v model.Value) []model.Value {
	if v.Kind() == model.List || v.Unset() {
		return v.Items()
	}
	return []model.Value{v}
}

func eachOf(list model.Value, convert func(model.Value) model.Value) model.Value {
	items := slices.Clone(itemsOf(list))
	for i := range items {
		items[i] = convert(items[i])
	}
	return model.ListValue(items...)
}

func orText(v model.Value, fallback string) model.Value {
	if v.Empty() {
		return model.StringValue(fallback)
	}
	return v
}

// objectOf leaves out the fields that are empty.
func objectOf(fields map[string]model.Value) model.Value {
	var entries []model.Entry
	for key, value := range fields {
		if !value.Empty() {
			entries = append(entries, model.Entry{Key: key, Value: value})
		}
	}
	return model.MapValue(entries...)
}

// inProviderOrder writes a policy or a statement as JSON, with the keys in the provider's order.
func inProviderOrder(object model.Value) string {
	var fields []string
	for _, key := range strings.Fields("Version Id Statement Sid Effect Action NotAction Resource NotResource Principal NotPrincipal Condition") {
		switch v := object.Get(key); {
		case v.Empty():
		case key == "Statement":
			var statements []string
			for _, statement := range v.Items() {
				statements = append(statements, inProviderOrder(statement))
			}
			fields = append(fields, `"Statement":[`+strings.Join(statements, ",")+"]")
		default:
			fields = append(fields, `"`+key+`":`+v.RevealJSON())
		}
	}
	return "{" + strings.Join(fields, ",") + "}"
}
