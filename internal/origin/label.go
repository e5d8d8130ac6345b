package origin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/internal/origin/equiv"
	"github.com/tfsift/tfsift/model"
)

const (
	maxLabelLen      = 160
	maxSummaryFields = 3
)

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
		(strings.HasPrefix(key, "--") || slices.Contains(environments, l.last().Name)) {
		return key
	}
	if item.Kind() != model.Map || !l.plural && slices.Contains(loneBlocks, l.last().Name) {
		return ""
	}
	if kind, name := l.field(item, "kind"), l.field(item.Get("metadata"), "name"); kind != "" && name != "" {
		return kind + "/" + name
	}
	if name := l.firstField(item, namingFields); name != "" || !l.plural {
		return name
	}
	if name := l.firstField(item, pluralNamingFields); name != "" {
		return name
	}
	for _, suffix := range namingSuffixes {
		for _, entry := range item.Entries() {
			if strings.HasSuffix(entry.Key, suffix) && isScalar(entry.Value) && l.field(item, entry.Key) != "" {
				return l.field(item, entry.Key)
			}
		}
	}
	return ""
}

func (l *list) firstField(item model.Value, keys []string) string {
	for _, key := range keys {
		if text := l.field(item, key); text != "" && isScalar(item.Get(key)) {
			return text
		}
	}
	return ""
}

// field returns the text of an item's field, or of the field's first item, if it may be shown.
func (l *list) field(item model.Value, key string) string {
	v := item.Get(key)
	shape := l.shape.Member(model.Step{}).Member(model.Step{Name: key})
	if v.Kind() == model.List {
		v = v.Item(0)
	}
	if v.Sensitive() || v.Kind() == model.Bool || shape != nil && shape.Sensitive {
		return ""
	}
	return v.Reveal()
}

// summary describes an object by its first few values.
func (l *list) summary(item model.Value) string {
	keys := slices.Clone(tellingFields)
	for _, entry := range item.Entries() {
		if !slices.Contains(tellingFields, entry.Key) && !blank(entry.Value) {
			keys = append(keys, entry.Key)
		}
	}
	var words []string
	for _, key := range keys {
		if text := l.field(item, key); text != "" && len(words) < maxSummaryFields && text != l.name(item) {
			words = append(words, text)
		}
	}
	return strings.Join(words, " ")
}

// label returns a distinct step for each row: by what identifies it where something does, else by position.
func (l *list) label(rows []row) []model.Step {
	steps := make([]model.Step, len(rows))
	taken := make(labels, len(rows))
	for i, r := range rows {
		values := l.values(r).masked(nil)
		text := l.identity(values)
		if text == "" {
			position := r[live]
			if !r.has(live) {
				position = max(r[desired], r[previous])
			}
			if text = strconv.Itoa(position); taken[text] == 0 {
				steps[i], taken[text] = model.Step{Kind: model.IndexStep, Index: position}, 1
				continue
			}
		} else if summary := l.summary(lasting(values)); taken[cut(text)] > 0 && summary != text && summary != "" {
			text += ": " + summary
		}
		steps[i] = model.Step{Kind: model.ElementStep, Name: taken.distinct(text), Index: r[live]}
	}
	return steps
}

// identity returns the text that a row goes by, or nothing if it goes by its position.
func (l *list) identity(values triple) string {
	item := lasting(values)
	if element := l.shape.Member(model.Step{}); item.Sensitive() || element != nil && element.Sensitive {
		return ""
	}
	name := l.name(item)
	if isScalar(item) && name == "" {
		replaced := values.some(func(v model.Value) bool { return isScalar(v) && !v.Equal(item) })
		if replaced && l.positional() {
			return ""
		}
		return item.Reveal()
	}
	renamed := values.some(func(v model.Value) bool { other := l.name(v); return other != "" && !strings.EqualFold(other, name) })
	switch {
	case name != "" && (l.plural || !renamed):
		return name
	case l.order == equiv.Unordered || l.plural && l.order != equiv.Ordered:
		return l.summary(item)
	}
	return ""
}

// lasting returns the value that labels a row. The desired one stays put while the object drifts.
func lasting(values triple) model.Value {
	if v := values[desired]; !v.Unset() && !v.HoldsUnknown() {
		return v
	}
	for _, v := range values {
		if !v.Unset() {
			return v
		}
	}
	return values[live]
}

// labels counts the uses of each label among siblings.
type labels map[string]int

// distinct returns text, shortened, and numbered if a sibling has it already.
func (l labels) distinct(text string) string {
	text = cut(text)
	label := text
	for l[label] > 0 {
		l[text]++
		label = text + " #" + strconv.Itoa(l[text])
	}
	l[label] = 1
	return label
}

func cut(text string) string {
	if len(text) > maxLabelLen {
		text = text[:maxLabelLen] + "…"
	}
	return strings.ToValidUTF8(text, "")
}
