package model

import (
	"fmt"
	"strconv"
	"strings"
)

// Mode says what an address names.
type Mode uint8

// The things that have an address.
const (
	Managed Mode = iota
	Data
	Ephemeral
	Output
	Invocation // of an action block
)

var modePrefixes = [...]string{Managed: "", Data: "data.", Ephemeral: "ephemeral.", Output: "output.", Invocation: "action."}

// Address names one resource instance or one root output. It can be compared
// with == and used as a map key. The zero Address names nothing.
type Address struct {
	text string
	mode Mode
	// Offsets in text: where the type, the name and the key start.
	typeAt, nameAt, keyAt int32
}

// ParseAddress reads an address as the engines print it, such as
// module.web["eu"].aws_instance.app[0] or output.url.
func ParseAddress(text string) (Address, error) {
	a := Address{text: Printable(text)}
	segments, ok := splitAddress(a.text, make([]segment, 0, 8))
	for len(segments) > 2 && segments[0].name == "module" && segments[0].key == "" {
		segments = segments[2:]
	}
	if !ok || !a.locate(segments) {
		return Address{}, fmt.Errorf(`%s is not an address; write one like module.web.aws_instance.app["blue"]`, appendQuoted(nil, text))
	}
	return a, nil
}

// OutputAddress returns the address of a root module's output.
func OutputAddress(name string) Address {
	text, nameAt := modePrefixes[Output]+Printable(name), int32(len(modePrefixes[Output]))
	return Address{text: text, mode: Output, typeAt: nameAt, nameAt: nameAt, keyAt: int32(len(text))}
}

// segment is one dotted part of an address.
type segment struct {
	name, key string
	offset    int32
}

func splitAddress(text string, segments []segment) ([]segment, bool) {
	for at := 0; ; at++ {
		part := segment{name: text[at : at+nameLen(text[at:])], offset: int32(at)}
		at += len(part.name)
		if strings.HasPrefix(text[at:], "[") {
			part.key = text[at : at+max(bracketLen(text[at:]), 0)]
			if instanceKey(part.key).Kind() == Absent {
				return nil, false
			}
			at += len(part.key)
		}
		if endsWell := at == len(text) || text[at] == '.'; !isIdentifier(part.name) || !endsWell {
			return nil, false
		}
		if segments = append(segments, part); at == len(text) {
			return segments, true
		}
	}
}

// locate sets the offsets from the segments that follow the module part.
func (a *Address) locate(segments []segment) bool {
	if len(segments) < 2 || segments[0].key != "" {
		return false
	}
	switch first := segments[0].name; {
	case len(segments) == 2 && first == "output" && segments[0].offset == 0 && segments[1].key == "":
		*a = OutputAddress(segments[1].name)
		return true
	case len(segments) == 3 && first == "data":
		a.mode, segments = Data, segments[1:]
	case len(segments) == 3 && first == "ephemeral":
		a.mode, segments = Ephemeral, segments[1:]
	case len(segments) == 3 && first == "action":
		a.mode, segments = Invocation, segments[1:]
	}
	a.typeAt, a.nameAt = segments[0].offset, segments[1].offset
	a.keyAt = a.nameAt + int32(len(segments[1].name))
	return len(segments) == 2 && segments[0].key == "" && segments[0].name != "module"
}

var templateUnescaper = strings.NewReplacer("$${", "${", "%%{", "%{")

// instanceKey reads [0], ["key"], or the [*] of a deferred change, which is unknown. It is absent for anything else.
func instanceKey(bracketed string) Value {
	if len(bracketed) < len("[0]") {
		return Value{}
	}
	inner := bracketed[1 : len(bracketed)-1]
	if inner == "*" {
		return UnknownValue()
	}
	if isDigits(inner) {
		return NumberValue(inner)
	}
	key, err := strconv.Unquote(inner)
	if err != nil || inner[0] != '"' {
		return Value{}
	}
	if strings.Contains(key, "{") {
		key = templateUnescaper.Replace(key)
	}
	return StringValue(key)
}

// String returns the address as the engines accept it.
func (a Address) String() string { return a.text }

// IsZero reports whether a names nothing.
func (a Address) IsZero() bool { return a.text == "" }

// Mode returns what the address names.
func (a Address) Mode() Mode { return a.mode }

// Type returns the resource type, which is empty for an output.
func (a Address) Type() string { return strings.TrimSuffix(a.text[a.typeAt:a.nameAt], ".") }

// Key returns the count index or for_each key, which is absent for a single instance.
func (a Address) Key() Value { return instanceKey(a.text[a.keyAt:]) }

// WithoutKey returns the address of all instances of the resource within a's module instance.
func (a Address) WithoutKey() Address {
	a.text = a.text[:a.keyAt]
	return a
}

// ModuleInstance returns the module part, such as module.web["eu"]. It is empty in the root module.
func (a Address) ModuleInstance() string {
	return strings.TrimSuffix(a.text[:int(a.typeAt)-len(modePrefixes[a.mode])], ".")
}

// ModuleStep is one instance of a module call on the way to a resource.
type ModuleStep struct {
	Name string
	Key  Value
}

// ModuleSteps returns the module instances that lead to a, outermost first.
func (a Address) ModuleSteps() []ModuleStep {
	segments, _ := splitAddress(a.ModuleInstance(), make([]segment, 0, 8))
	var steps []ModuleStep
	for i := 1; i < len(segments); i += 2 {
		steps = append(steps, ModuleStep{segments[i].name, instanceKey(segments[i].key)})
	}
	return steps
}

// Block returns the configuration block that a is an instance of.
func (a Address) Block() Block {
	return Block{Module: withoutKeys(a.ModuleInstance()), Mode: a.mode, Type: a.Type(), Name: a.text[a.nameAt:a.keyAt]}
}

func withoutKeys(moduleInstance string) ModulePath {
	path := ""
	for {
		key := strings.IndexByte(moduleInstance, '[')
		if key < 0 {
			return ModulePath(path + moduleInstance)
		}
		path, moduleInstance = path+moduleInstance[:key], moduleInstance[key+bracketLen(moduleInstance[key:]):]
	}
}

// ModulePath names a module call without instance keys, such as module.web.module.db.
// The root module's path is empty.
type ModulePath string

// Child returns the path of the module that m calls by the given name.
func (m ModulePath) Child(call string) ModulePath { return ModulePath(m.prefix() + "module." + call) }

func (m ModulePath) prefix() string {
	if m == "" {
		return ""
	}
	return string(m) + "."
}

// Block names a resource, data or output block of the configuration: all its instances at once.
type Block struct {
	Module ModulePath
	Mode   Mode
	Type   string
	Name   string
}

// String returns the block's address, which has no instance keys.
func (b Block) String() string {
	if b.Mode == Output {
		return b.Module.prefix() + modePrefixes[Output] + b.Name
	}
	return b.Module.prefix() + modePrefixes[b.Mode] + b.Type + "." + b.Name
}
