package model

// BaselineAddress is the resource in whose input state keeps tfsift's baseline.
var BaselineAddress, _ = ParseAddress("terraform_data.tfsift")

// BaselinePrefix starts that input.
const BaselinePrefix = "tfsift:"

// BaselineResource is what a plan says of the resource at [BaselineAddress], which is in none of its lists.
type BaselineResource struct {
	// Declared is set where the configuration has the resource.
	Declared bool
	// Action is empty where the plan's targets leave the resource out.
	Action Action
	// Stored is the input that state has, and Planned the one that the plan leaves.
	Stored, Planned string
}
