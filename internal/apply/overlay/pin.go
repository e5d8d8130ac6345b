package overlay

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

var errUnknownInPin = errors.New("the accepted value is known only after apply, and cannot be picked out from among the others. " +
	"Or apply the resources it depends on first, then run this again")

// pinnedArgument is one argument of one declaration, with the pins of its instances.
type pinnedArgument struct {
	module *tfconfig.Module
	block  *tfconfig.Block
	pins   []model.Pin
}

func (w *overlayWriter) pins(pins []model.Pin) error {
	type place struct {
		home      model.Block
		attribute string
	}
	var arguments []*pinnedArgument
	byPlace := map[place]*pinnedArgument{}
	for _, pin := range pins {
		if pin.Address.Mode() == model.Output {
			w.pinOutput(pin)
			continue
		}
		m, declared, err := w.find(pin.Address.Block())
		if err != nil {
			return err
		}
		w.connect(m)
		at := place{Home(w.sources, pin.Address.Block()), pin.Attribute}
		if byPlace[at] == nil {
			byPlace[at] = &pinnedArgument{module: m, block: declared}
			arguments = append(arguments, byPlace[at])
		}
		byPlace[at].pins = append(byPlace[at].pins, pin)
	}
	for _, argument := range arguments {
		first, write := argument.pins[0], w.pinAttribute
		isBlockType := first.Shape != nil && first.Shape.Block
		isWrittenAsBlocks := len(argument.block.Nested(first.Attribute)) > 0
		if isBlockType || isWrittenAsBlocks {
			write = w.pinBlocks
		}
		text, err := write(argument)
		if err != nil {
			return err
		}
		w.dir(argument.module).overrides[headerOf(first.Address.Block())] += text
	}
	return nil
}

// pinOutput also declares an output that the configuration has dropped.
func (w *overlayWriter) pinOutput(pin model.Pin) {
	m, declared := w.sources.Find(pin.Address.Block())
	w.connect(m)
	bodies, original := w.dir(m).declarations, "null"
	if declared != nil {
		bodies, original = w.dir(m).overrides, originalOf(declared, "value")
	}
	value, _ := w.pinExpression(pin, original) // a stored value has nothing unknown
	body := "value = " + value + "\n"
	if pin.Value.HoldsSecret() {
		body += "sensitive = true\n"
	}
	bodies[headerOf(pin.Address.Block())] = body
}

// alternatives numbers the distinct texts of an argument's pins from 1. Selector
// is an expression that gives an instance's number, or 0 if it has no pin.
func (a *pinnedArgument) alternatives(write func(model.Pin) (string, error)) (texts []string, pins []model.Pin, selector string, err error) {
	type alternative struct {
		text    string
		appends bool
	}
	numbers := map[alternative]int{}
	var table []string
	for _, pin := range a.pins {
		text, err := write(pin)
		if err != nil {
			return nil, nil, "", &UnpinnableError{pin, err.Error()}
		}
		key := alternative{text, pin.Appends}
		if numbers[key] == 0 {
			texts, pins = append(texts, text), append(pins, pin)
			numbers[key] = len(texts)
		}
		table = append(table, tfconfig.QuoteLiteral(instanceName(pin.Address))+" = "+strconv.Itoa(numbers[key]))
	}
	instance := instanceExpression(a.module, a.pins[0].Address.Block().Name, a.block)
	return texts, pins, fmt.Sprintf("lookup({%s}, %s, 0)", strings.Join(table, ", "), instance), nil
}

// pinAttribute picks from a tuple. A conditional would convert the values to one
// type, and leaving the original out would drop the dependencies that it makes.
func (w *overlayWriter) pinAttribute(a *pinnedArgument) (string, error) {
	name := a.pins[0].Attribute
	original := originalOf(a.block, name)
	texts, _, selector, err := a.alternatives(func(pin model.Pin) (string, error) { return w.pinExpression(pin, original) })
	return fmt.Sprintf("%s = [%s, %s][%s]\n", name, original, strings.Join(texts, ", "), selector), err
}

// pinExpression is evaluated for every instance, so it must not fail where the original is something else.
func (w *overlayWriter) pinExpression(pin model.Pin, original string) (string, error) {
	if pin.Appends {
		added, err := w.expression(pin.Value, pin.Shape, "")
		return fmt.Sprintf("concat([for tfsift_item in %s : tfsift_item], %s)", nullAsEmpty(original), nullAsEmpty(added)), err
	}
	value, err := w.expression(pin.Value, pin.Shape, original)
	if pin.Retypes {
		// A conditional converts to the type that both sides share. That is kept only if the content stays the same.
		value = fmt.Sprintf("try([for tfsift_typed in [true ? %s : %s] : tfsift_typed if jsonencode(tfsift_typed) == jsonencode(%[1]s)][0], %[1]s)", value, original)
	}
	return value, err
}

func nullAsEmpty(expression string) string {
	return fmt.Sprintf("[%s, []][%[1]s == null ? 1 : 0]", expression)
}

// expression writes v. Its unknown parts are taken from original, which is empty where they cannot be.
func (w *overlayWriter) expression(v model.Value, shape *model.Shape, original string) (string, error) {
	switch isPartlySecret := v.HoldsSecret() && !v.Sensitive(); {
	case v.Unset():
		return "null", nil
	case v.Kind() == model.Unknown && original == "":
		return "", errUnknownInPin
	case v.Kind() == model.Unknown:
		return "try(" + original + ", null)", nil
	case !v.HoldsUnknown() && !isPartlySecret:
		return w.reference(v), nil
	}
	var members []string
	for _, item := range v.Items() {
		text, err := w.expression(item, shape.Member(model.Step{Kind: model.IndexStep}), "")
		if err != nil {
			return "", err
		}
		members = append(members, text)
	}
	if v.Kind() == model.List {
		return "[" + strings.Join(members, ", ") + "]", nil
	}
	for _, entry := range v.Entries() {
		key, below := tfconfig.QuoteLiteral(entry.Key), ""
		if v.Sensitive() {
			key = "(nonsensitive(" + w.reference(model.StringValue(entry.Key).MarkSensitive()) + "))"
		}
		if original != "" {
			below = original + "[" + key + "]"
		}
		text, err := w.expression(entry.Value, shape.Member(model.Step{Name: entry.Key}), below)
		if err != nil {
			return "", err
		}
		members = append(members, key+" = "+text)
	}
	return "{" + strings.Join(members, ", ") + "}", nil
}

// reference reads a value from the variable. Calls of the directory that have no pin do not get that, hence the try.
func (w *overlayWriter) reference(v model.Value) string {
	digest := v.Digest()
	position, known := w.positions[digest]
	if !known {
		position, w.positions[digest], w.values = len(w.values), len(w.values), append(w.values, v)
	}
	read := fmt.Sprintf("local.%s[%d]", ValuesVariable, position)
	if v.Sensitive() {
		return "try(" + read + ", null)"
	}
	return "try(nonsensitive(" + read + "), null)"
}

// pinBlocks repeats the original blocks, because an override replaces all of a
// type. Each block is made dynamic, so that it is there only for the right instances.
func (w *overlayWriter) pinBlocks(a *pinnedArgument) (string, error) {
	const gate = "\x00" // stands for the condition, until the alternatives have their numbers
	name, shape := a.pins[0].Attribute, a.pins[0].Shape
	originals := blocksOf(a.block, name, shape)
	texts, pins, selector, err := a.alternatives(func(pin model.Pin) (string, error) {
		return w.blocks(pin.Value, shape, originals, func(labels []string, body string) string { return gated(name, labels, body, gate) })
	})
	configured := []string{"0"}
	for i, pin := range pins {
		texts[i] = strings.ReplaceAll(texts[i], gate, fmt.Sprintf("%s == %d", selector, i+1))
		if pin.Appends {
			configured = append(configured, strconv.Itoa(i+1))
		}
	}
	condition := fmt.Sprintf("contains([%s], %s)", strings.Join(configured, ", "), selector)
	var text strings.Builder
	for _, original := range originals {
		text.WriteString(gatedBy(original, condition, shape))
	}
	return text.String() + strings.Join(texts, ""), err
}

// blocks writes a value as nested blocks, each by wrap.
func (w *overlayWriter) blocks(v model.Value, shape *model.Shape, originals []*tfconfig.Block, wrap func(labels []string, body string) string) (string, error) {
	var entries []model.Entry
	switch {
	case v.Kind() == model.Unknown:
		return "", errUnknownInPin
	case shape.Is(model.MapForm):
		entries = v.Entries()
	case v.Kind() == model.Map:
		entries = []model.Entry{{Value: v}}
	}
	for _, item := range v.Items() {
		entries = append(entries, model.Entry{Value: item})
	}
	var text strings.Builder
	for _, entry := range entries {
		body, err := w.body(entry.Value, bodyShape(shape), originals)
		if err != nil {
			return "", err
		}
		var labels []string
		if shape.Is(model.MapForm) {
			labels = []string{entry.Key}
		}
		text.WriteString(wrap(labels, body))
	}
	return text.String(), nil
}

func (w *overlayWriter) body(v model.Value, shape *model.Shape, originals []*tfconfig.Block) (string, error) {
	if v.Kind() == model.Unknown {
		return "", errUnknownInPin
	}
	var text strings.Builder
	for _, entry := range v.Entries() {
		name, field := entry.Key, shape.Member(model.Step{Name: entry.Key})
		var line string
		var err error
		switch {
		case entry.Value.Unset():
		case entry.Value.Kind() == model.Unknown && !slices.ContainsFunc(originals, func(b *tfconfig.Block) bool { return content(b).Writes(name) }):
			// The provider computes it.
		case field != nil && field.Block:
			var nested []*tfconfig.Block
			for _, original := range originals {
				for _, inner := range blocksOf(content(original), name, field) {
					nested = append(nested, withinParent(inner, original))
				}
			}
			line, err = w.blocks(entry.Value, field, nested, func(labels []string, body string) string { return static(name, labels, body) })
		default:
			line, err = w.expression(entry.Value, field, soleOriginal(originals, name))
			line = name + " = " + line + "\n"
		}
		if err != nil {
			return "", err
		}
		text.WriteString(line)
	}
	return text.String(), nil
}

// soleOriginal returns an argument's expression if all blocks of a type agree on it, and else nothing.
// One in a dynamic block reads the iterator, and means nothing outside it.
func soleOriginal(originals []*tfconfig.Block, name string) string {
	var texts []string
	for _, b := range originals {
		if b.IsDynamic() {
			return ""
		}
		if b.Attributes[name] != nil {
			texts = append(texts, originalOf(b, name))
		}
	}
	if len(slices.Compact(texts)) != 1 {
		return ""
	}
	return texts[0]
}
