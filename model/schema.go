package model

// Schemas has the shape of each managed resource type, by type name, and of each data source, as data.TYPE. A type may be missing.
type Schemas map[string]*Shape

// Form is what a provider's schema says a value is.
type Form uint8

// The forms. A tuple counts as a list.
const (
	DynamicForm Form = iota
	ScalarForm
	ObjectForm
	MapForm
	ListForm
	SetForm
)

// Shape is the schema of a resource, or of a part of one. Its methods accept a nil Shape, which is one that is not known.
type Shape struct {
	Form Form
	// Block is set where the configuration writes the value as nested blocks.
	Block bool
	// Lone is set on a list or set of blocks that may hold only one.
	Lone bool
	// Settable is false for what only the provider computes.
	Settable  bool
	Required  bool
	Computed  bool
	Sensitive bool
	// Fields has the members of an object.
	Fields map[string]*Shape
	// Element is the shape of the members of a map, list or set.
	Element *Shape
}

// Member returns the shape one step below s.
func (s *Shape) Member(step Step) *Shape {
	switch {
	case s == nil || step.InDocument:
		return nil
	case s.Form == ObjectForm:
		return s.Fields[step.Name]
	}
	return s.Element
}

// At returns the shape at path below s.
func (s *Shape) At(path Path) *Shape {
	for _, step := range path.steps {
		s = s.Member(step)
	}
	return s
}

// Is reports whether s is known to have the given form.
func (s *Shape) Is(form Form) bool { return s != nil && s.Form == form }

// FromSDK reports whether s is a resource built on the older plugin SDK, which
// stores "", 0 and false for null. It goes by the optional id that the SDK adds.
func (s *Shape) FromSDK() bool {
	id := s.Member(Step{Name: "id"})
	return id != nil && id.Settable && id.Computed
}

// IsSensitive reports whether s is known to be sensitive.
func (s *Shape) IsSensitive() bool { return s != nil && s.Sensitive }

// IsLone reports whether s is known to allow one block at most.
func (s *Shape) IsLone() bool { return s != nil && s.Lone }
