package align

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/equiv"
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
	// identityFields say whom or what an element of a set is about, where it has no name.
	identityFields = []string{"object_id", "principal_id", "role", "arn"}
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

// name is what an item goes by. It is never a secret.
type name struct {
	text string
	// fields has those that the text is made of.
	fields []model.Entry
	// summary is set where they are merely the item's first values.
	summary bool
}

func nameOf(fields ...model.Entry) name {
	words := make([]string, len(fields))
	for i, field := range fields {
		words[i] = field.Value.Reveal()
	}
	return name{text: strings.Join(words, " "), fields: fields}
}

// identity returns the fields as a value. Those without a key are the items of a list.
func (n name) identity() model.Value {
	if n.fields[0].Key != "" {
		return model.MapValue(slices.Clone(n.fields)...)
	}
	items := make([]model.Value, len(n.fields))
	for i, field := range n.fields {
		items[i] = field.Value
	}
	return model.ListValue(items...)
}

// name returns what identifies an item apart from its value, or nothing.
func (l *list) name(item model.Value) name {
	key, _, assigns := strings.Cut(item.Reveal(), "=")
	isFlagOrVariable := strings.HasPrefix(key, "--") || slices.Contains(environments, l.Last().Name)
	if assigns && isFlagOrVariable && !item.Sensitive() {
		return name{text: key}
	}
	isLoneBlock := !l.plural && slices.Contains(loneBlocks, l.Last().Name)
	if item.Kind() != model.Map || isLoneBlock {
		return name{}
	}
	if kind := item.Get("kind"); kind.Kind() == model.String && !kind.Sensitive() {
		if own, ok := l.shown(model.Entry{Key: "metadata", Value: item.Get("metadata").Get("name")}); ok {
			metadata := model.Entry{Key: "metadata", Value: model.MapValue(model.Entry{Key: "name", Value: own.Value})}
			return name{text: kind.Reveal() + "/" + own.Value.Reveal(), fields: []model.Entry{{Key: "kind", Value: kind}, metadata}}
		}
	}
	bestRank, best := unranked, model.Entry{}
	for _, entry := range item.Entries() {
		if rank := l.rank(entry.Key); rank < bestRank && entry.Value.Scalar() {
			if field, ok := l.shown(entry); ok {
				bestRank, best = rank, field
			}
		}
	}
	if bestRank == unranked {
		return name{}
	}
	return name{text: best.Value.Reveal(), fields: []model.Entry{best}}
}

// identity returns whom or what an element of a set is about, such as its role. An item of a list has none, since an edit may change that in place.
func (l *list) identity(item model.Value) name {
	looksLikeSet := l.plural && !l.positional()
	if l.order != equiv.Unordered && !looksLikeSet {
		return name{}
	}
	for _, key := range identityFields {
		if field, ok := l.shown(model.Entry{Key: key, Value: item.Get(key)}); ok && item.Get(key).Scalar() {
			return nameOf(field)
		}
	}
	return name{}
}

// key returns the text by which an item is paired with its other versions, or nothing.
func (l *list) key(item model.Value) string {
	if own := l.name(item).text; own != "" {
		return own
	}
	return l.identity(item).text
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
	case listed && l.plural, listed && rank < len(namingFields):
		return rank
	case l.plural:
		if at := slices.IndexFunc(namingSuffixes, func(suffix string) bool { return strings.HasSuffix(field, suffix) }); at >= 0 {
			return len(namingRanks) + at
		}
	}
	return unranked
}

// shown returns an item's field, or the field's first item, and whether a label may show it.
func (l *list) shown(field model.Entry) (model.Entry, bool) {
	v, shape := field.Value, l.Shape.Member(model.Step{}).Member(model.Step{Name: field.Key})
	if v.Kind() == model.List {
		v = v.Item(0)
	}
	secret := v.Sensitive() || v.HoldsCredential() || shape.IsSensitive()
	return model.Entry{Key: field.Key, Value: v}, !secret && v.Kind() != model.Bool && v.Reveal() != ""
}

// summary describes an object by the first few of its values, other than its name.
func (l *list) summary(item model.Value, own string) name {
	fields := slices.Clone(item.Entries())
	rank := func(field model.Entry) int {
		if rank, telling := tellingRanks[field.Key]; telling {
			return rank
		}
		return unranked
	}
	slices.SortStableFunc(fields, func(a, b model.Entry) int { return cmp.Compare(rank(a), rank(b)) })
	picked := make([]model.Entry, 0, maxSummaryFields)
	for _, field := range fields {
		telling := rank(field) != unranked || !field.Value.Zero()
		if shown, ok := l.shown(field); ok && telling && shown.Value.Reveal() != own && len(picked) < maxSummaryFields {
			picked = append(picked, shown)
		}
	}
	return name{text: nameOf(picked...).text, fields: picked, summary: true}
}

// firstItems describes a list within a list.
func (l *list) firstItems(item model.Value) name {
	var picked []model.Entry
	for _, member := range item.Items()[:min(item.Len(), maxSummaryFields)] {
		if shown, ok := l.shown(model.Entry{Value: member}); ok && !isTextOrDocument(member) {
			picked = append(picked, shown)
		}
	}
	return nameOf(picked...)
}
