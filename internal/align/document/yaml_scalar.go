package document

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfsift/tfsift/model"
)

// YAML readers disagree on some bare scalars: no is false to Helm and a word
// to others, 010 is eight or ten, and 1.10 is 1.1 or a version. Such a scalar
// is kept as a string that starts with its tag, as in "!!bool no", so that it
// equals only itself and is written back bare. A real string that starts like
// that gets the string tag.
const (
	tagMark   = "!!"
	stringTag = "!!str"
	boolTag   = "!!bool"
)

var (
	plainNumber = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.0|\.[0-9]*[1-9])?$`)
	sexagesimal = regexp.MustCompile(`^[-+]?[1-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?$`)
	plainKey    = regexp.MustCompile(`^[A-Za-z_][\w./-]*$`)

	oldBooleans = map[string]bool{
		"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
		"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
	}
)

// OldBoolean reads a bare yes, no, on or off as YAML 1.1 does, and so Helm and Kubernetes.
func OldBoolean(v model.Value) (truth, ok bool) {
	word, tagged := strings.CutPrefix(v.Reveal(), boolTag+" ")
	truth, ok = oldBooleans[word]
	return truth, ok && tagged
}

// bareTag returns the type that some reader gives to text when it is not quoted.
func bareTag(text string) string {
	if _, ok := oldBooleans[text]; ok {
		return boolTag
	}
	if strings.Contains(text, ":") && sexagesimal.MatchString(text) {
		return "!!int"
	}
	return (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag()
}

func tagged(tag, text string) string { return tag + " " + text }

func untagged(text string) string {
	if strings.HasPrefix(text, tagMark) {
		_, text, _ = strings.Cut(text, " ")
	}
	return text
}

func readScalar(node *yaml.Node) model.Value {
	text, tag := node.Value, stringTag
	if node.Style == 0 {
		tag = bareTag(text)
	}
	switch {
	case tag == stringTag && !strings.HasPrefix(text, tagMark):
		return model.StringValue(text)
	case tag == "!!null":
		return model.NullValue()
	case tag == boolTag && node.Tag == boolTag:
		return model.BoolValue(strings.EqualFold(text, "true"))
	case tag != stringTag && plainNumber.MatchString(text):
		return model.NumberValue(text)
	}
	return model.StringValue(tagged(tag, text))
}

func writeScalar(v model.Value) *yaml.Node {
	text := v.Reveal()
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: untagged(text)}
	switch {
	case v.Unset():
		node.Value = "null"
	case v.Kind() == model.String && text != tagged(bareTag(node.Value), node.Value), strings.HasPrefix(text, stringTag):
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// readKey tags the quoted form of a key such as on or 8080, not the bare one, which is far more common in paths.
func readKey(node *yaml.Node) string {
	if node.Style == 0 {
		return node.Value
	}
	if bareTag(node.Value) != stringTag || strings.HasPrefix(node.Value, tagMark) {
		return tagged(stringTag, node.Value)
	}
	return node.Value
}

func writeKey(key string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: untagged(key)}
	isString := bareTag(key) == stringTag || key == "<<"
	if isString && !plainKey.MatchString(key) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
