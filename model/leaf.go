package model

// Leaf is one place of a resource, with its three values, whether or not they differ.
type Leaf struct {
	Path                    Path
	Previous, Live, Desired Value
	// Branch is set where the place has others below it. A diff is about such a place
	// when it is added, removed, reordered or normalized as a whole.
	Branch bool
}
