package align

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

const maxSummaryFields = 3

var (
	// namingFields identify an object wherever they occur, best first.
	namingFields = []string{"name", "Name", "Sid", "sid", "key", "Key", "description", "Description"}
	// pluralNamingFields identify an object only among others: a lone block has them as mere settings.
	pluralNamingFields = []string{
		"title", "alert", "record", "id", "Id", "ID", "device_name", "lun", "mount_path", "mountPath", "container_path",
		"path_pattern", "rule_no", "rule_number", "priority", "cidr_block", "container_port", "containerPort", "internal",
		"path", "host", "address", "url", "email", "username",
	}
	namingSuffixes = []string{"_name", "Name", "_id", "Id"}
	// tellingFields come first in the summary of an object that has no name.
	tellingFields = []string{
		"Effect", "Action", "NotAction", "Resource", "protocol", "from_port", "cidr_blocks", "port", "type", "host", "path",
	}
	namingRanks, tellingRanks = ranks(slices.Concat(namingFields, pluralNamingFields)), ranks(tellingFields)

	// environments list NAME=value strings.
	environments = []string{"env", "Env", "environment"}
	// loneBlocks have a name, but never a sibling to be told from.
	loneBlocks = []string{
		"metadata", "sku", "plan", "launch_template", "iam_instance_profile", "os_disk", "default_node_pool", "alias",
		"config_map_ref", "secret_ref", "config_map_key_ref", "secret_key_ref", "config_map", "role_ref", "scale_target_ref",
	}
)

// name returns what identifies an item apart from its value, or nothing. It is never a secret.
func (l *list) name(item model.Value) string {
	if key, _, assigns := strings.Cut(item.Reveal(), "="); assigns && !item.Sensitive() &&
		(strings.HasPrefix(key, "--") || slices.Contains(environments, l.Last().Name)) {
		return key
	}
	if item.Kind() != model.Map || !l.plural && slices.Contains(loneBlocks, l.Last().Name) {
		return ""
	}
	best, name := unranked, ""
	for _, entry := range item.Entries() {
		if rank := l.rank(entry.Key); rank < best && entry.Value.Scalar() {
			if text := l.text(entry); text != "" {
				best, name = rank, text
			}
		}
	}
	if kind := item.Get("kind"); kind.Kind() == model.String && !kind.Sensitive() {
		if own := l.text(model.Entry{Key: "metadata", Value: item.Get("metadata").Get("name")}); own != "" {
			return kind.Reveal() + "/" + own
		}
	}
	return name
}

const unranked = math.MaxInt

func ranks(names []string) map[string]int {
	byName := make(map[string]int, len(names))
	for rank, name := range names {
		byName[name] = rank
	}
	return byName
}

// rank says how well a field names an object. Lower is better.
func (l *list) rank(field string) int {
	rank, listed := namingRanks[field]
	switch {
	case listed && (l.plural || rank < len(namingFields)):
		return rank
	case l.plural:
		if at := slices.IndexFunc(namingSuffixes, func(suffix string) bool { return strings.HasSuffix(field, suffix) }); at >= 0 {
			return len(namingRanks) + at
		}
	}
	return unranked
}

// text returns an item's field, or the field's first item, if a label may show it.
func (l *list) text(field model.Entry) string {
	v, shape := field.Value, l.Shape.Member(model.Step{}).Member(model.Step{Name: field.Key})
	if v.Kind() == model.List {
		v = v.Item(0)
	}
	if v.Sensitive() || v.HoldsCredential() || v.Kind() == model.Bool || shape != nil && shape.Sensitive {
		return ""
	}
	return v.Reveal()
}

// summary describes an object by the first few of its values, other than its name.
func (l *list) summary(item model.Value, name string) string {
	fields := slices.Clone(item.Entries())
	rank := func(field model.Entry) int {
		if rank, telling := tellingRanks[field.Key]; telling {
			return rank
		}
		return unranked
	}
	slices.SortStableFunc(fields, func(a, b model.Entry) int { return cmp.Compare(rank(a), rank(b)) })
	words := make([]string, 0, maxSummaryFields)
	for _, field := range fields {
		if text := l.text(field); text != "" && text != name && len(words) < maxSummaryFields && (rank(field) != unranked || !field.Value.Zero()) {
			words = append(words, text)
		}
	}
	return strings.Join(words, " ")
}
