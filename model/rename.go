package model

// Rename is a delete and a create that seem to be one object, which a moved block would keep. Both diffs have it.
type Rename struct {
	From, To Address
	// Edited names the arguments that differ.
	Edited []string
}

// Shift says that the instances of a block with count only take over each other's
// values, because an item left or joined the list before them. Each of their planned diffs has it.
type Shift struct {
	Block Block
	// Removed and Added have a value that names each such item. Both are empty where the list was only reordered.
	Removed, Added []Value
	// Moved is how many objects are still wanted, at another index.
	Moved int
}
