package origin

import (
	"cmp"
	"math"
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
		(strings.HasPrefix(key, "--") || slices.Contains(environments, l.last().Name)) {
		return key
	}
	if item.Kind() != model.Map || !l.plural && slices.Contains(loneBlocks, l.last().Name) {
		return ""
	}
	best, name := unranked, ""
	for _, entry := range item.Entries() {
		if rank := l.rank(entry.Key); rank < best && isScalar(entry.Value) {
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
	v, shape := field.Value, l.shape.Member(model.Step{}).Member(model.Step{Name: field.Key})
	if v.Kind() == model.List {
		v = v.Item(0)
	}
	if v.Sensitive() || v.Kind() == model.Bool || shape != nil && shape.Sensitive {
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
		if text := l.text(field); text != "" && text != name && len(words) < maxSummaryFields && (rank(field) != unranked || !blank(field.Value)) {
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
		} else if item := lasting(values); taken[cut(text)] > 0 && l.name(item) == text {
			text = strings.TrimSuffix(text+": "+l.summary(item, text), ": ")
		}
		steps[i] = model.Step{Kind: model.ElementStep, Name: taken.distinct(text), Index: r[live]}
	}
	return steps
}

// identity returns the text that a row goes by, or nothing if it goes by its position.
func (l *list) identity(values triple) string {
	item := lasting(values)
	if element := l.shape.Member(model.Step{}); item.Sensitive() || isBody(item) || element != nil && element.Sensitive {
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
	renames := func(v model.Value) bool { return l.name(v) != "" && !strings.EqualFold(l.name(v), name) }
	switch {
	case name != "" && (l.plural || !values.some(renames)):
		return name
	case l.order == equiv.Unordered || l.plural && l.order != equiv.Ordered:
		return l.summary(item, name)
	}
	return ""
}

// isBody reports whether a string is a document or a text, which is edited in place and is too long to go by.
func isBody(v model.Value) bool {
	return isText(v) || strings.HasPrefix(v.Reveal(), `{"`) || strings.HasSuffix(v.Reveal(), "\n") && strings.Contains(v.Reveal(), ": ")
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
