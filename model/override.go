package model

// Overrides says how a configuration must be bent so that its plan leaves the ignored values alone.
type Overrides struct {
	Holds []Hold
	Pins  []Pin
	// Anchored lists outputs that a targeted plan must not leave out.
	Anchored []Address
	// Revived lists instances whose module instance has been dropped from count or for_each, and must stay declared.
	Revived []Address
	// Unmoved lists the addresses in state that no moved block may take an object from.
	Unmoved []Address
}

// Hold adds to a block's ignore_changes. It reaches every instance, in every call of the block's directory.
type Hold struct {
	Block Block
	// Paths have only fields, map keys and positions. The whole path stands for all.
	Paths []Path
}

// Pin sets a top-level attribute of one instance, or an output.
type Pin struct {
	Address Address
	// Attribute is empty for an output.
	Attribute string
	Shape     *Shape
	// Value is unknown in the places that keep the configuration's expression.
	Value Value
	// Appends is set where Value has only the elements that are added to the configured ones.
	Appends bool
	// Retypes is set where the place takes any type, and Value should have that of the configured value if it can.
	Retypes bool
}
