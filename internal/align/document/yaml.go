package document

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfsift/tfsift/model"
)

var (
	yamlOpening = regexp.MustCompile(`^ *(---|- |-\r?\n|("[^"]*"|'[^']*'|[^\s"']+) *:(\s|$))`)
	// A directive is a comment that its reader obeys: a shebang, cloud-init's header, a ytt annotation.
	directive = regexp.MustCompile(`^\s*#(!|@|cloud-|include|# *template:)`)
)

// opensLikeYAML looks at the first line that is not a comment, so that most text is never parsed.
func opensLikeYAML(text string) bool {
	if !strings.Contains(text, "\n") {
		return false
	}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
			return yamlOpening.MatchString(line)
		}
	}
	return false
}

// isProse recognises a bulleted list of phrases, and a lone "Note: some words".
func isProse(v model.Value) bool {
	isPhrase := func(v model.Value) bool { return strings.Contains(untagged(v.Reveal()), " ") }
	if v.Kind() == model.List {
		isMap := func(v model.Value) bool { return v.Kind() == model.Map }
		return slices.ContainsFunc(v.Items(), isPhrase) && !slices.ContainsFunc(v.Items(), isMap)
	}
	if v.Len() != 1 {
		return false
	}
	only := v.Entries()[0]
	return only.Key != strings.ToLower(only.Key) && only.Key[0] <= 'Z' && isPhrase(only.Value)
}

func parseYAML(text string, reader yamlReader) (model.Value, Format, bool) {
	if len(text) > MaxSize || directive.MatchString(text) {
		return model.Value{}, 0, false
	}
	reader.budget = min(MaxExpansion*len(text), 2*MaxSize)
	documents, ok := reader.stream(text)
	switch {
	case !ok || len(documents) == 0:
		return model.Value{}, 0, false
	case len(documents) == 1:
		return documents[0], YAML, true
	}
	return model.ListValue(documents...), YAMLStream, true
}

type yamlReader struct {
	// wary refuses a bare scalar on the line below its key, which is how Python and Makefiles read as YAML.
	wary    bool
	budget  int // bytes and nodes that may still be read
	refused bool
}

func (r *yamlReader) stream(text string) (documents []model.Value, ok bool) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var node yaml.Node
		if err := decoder.Decode(&node); err != nil {
			return documents, errors.Is(err, io.EOF)
		}
		switch v := r.value(node.Content[0], 1); {
		case r.refused:
			return nil, false
		case v.Kind() == model.Map || v.Kind() == model.List:
			documents = append(documents, v)
		case v.Kind() != model.Null:
			return nil, false
		}
	}
}

// visit charges for a node and follows an alias. It refuses explicit tags
// other than !!str, because only their reader knows what they mean.
func (r *yamlReader) visit(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	r.budget -= 1 + len(node.Value)
	hasCustomTag := node.Style&yaml.TaggedStyle != 0 && node.Tag != stringTag
	r.refused = r.refused || r.budget < 0 || hasCustomTag
	return node
}

func (r *yamlReader) value(node *yaml.Node, depth int) model.Value {
	node = r.visit(node)
	if node.Kind == yaml.ScalarNode {
		return readScalar(node)
	}
	if r.refused = r.refused || depth > MaxDepth; r.refused {
		return model.NullValue()
	}
	if node.Kind == yaml.MappingNode {
		return r.mapping(node, depth)
	}
	items := make([]model.Value, len(node.Content))
	for i, item := range node.Content {
		items[i] = r.value(item, depth+1)
	}
	return model.ListValue(items...)
}

func (r *yamlReader) mapping(node *yaml.Node, depth int) model.Value {
	var own, merged []model.Entry
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := r.visit(pair[0]), r.value(pair[1], depth+1)
		isNull := key.Value == "" && key.Style == 0
		named := key.Kind == yaml.ScalarNode && !isNull
		looksLikeProse := r.wary && hangsBelow(pair[0], pair[1])
		r.refused = r.refused || !named || looksLikeProse
		if key.Tag != "!!merge" {
			own = append(own, model.Entry{Key: readKey(key), Value: value})
			continue
		}
		inherited := r.inherited(value)
		// Readers disagree on whether a merge overrides the keys that stand before it.
		overrides := slices.ContainsFunc(own, func(e model.Entry) bool { return inherited.Get(e.Key).Kind() != model.Absent })
		r.refused = r.refused || overrides || merged != nil
		merged = append([]model.Entry{}, inherited.Entries()...)
		if r.refused {
			break
		}
	}
	mapping := model.MapValue(own...)
	r.refused = r.refused || mapping.Len() != len(own)
	if merged == nil {
		return mapping
	}
	return model.MapValue(append(merged, mapping.Entries()...)...)
}

func hangsBelow(key, value *yaml.Node) bool {
	return value.Kind == yaml.ScalarNode && value.Style == 0 && value.Value != "" && value.Line > key.Line
}

// inherited returns what a merge key brings in. Of several mappings, the first wins.
func (r *yamlReader) inherited(sources model.Value) model.Value {
	if sources.Kind() != model.List {
		sources = model.ListValue(sources)
	}
	var entries []model.Entry
	for _, source := range slices.Backward(sources.Items()) {
		r.refused = r.refused || source.Kind() != model.Map
		entries = append(entries, source.Entries()...)
	}
	return model.MapValue(entries...)
}

func encodeYAML(documents ...model.Value) (string, error) {
	if len(documents) == 0 {
		return "", nil
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	for _, v := range documents {
		if err := encoder.Encode(yamlNode(v)); err != nil {
			return "", err
		}
	}
	err := encoder.Close()
	return text.String(), err
}

func yamlNode(v model.Value) *yaml.Node {
	switch v.Kind() {
	case model.List:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range v.Items() {
			node.Content = append(node.Content, yamlNode(item))
		}
		return node
	case model.Map:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for _, entry := range v.Entries() {
			node.Content = append(node.Content, writeKey(entry.Key), yamlNode(entry.Value))
		}
		return node
	}
	return writeScalar(v)
}
