package model

// InputKind says what a configuration reads that the operator does not supply.
type InputKind string

// The kinds of input.
const (
	DataSource InputKind = "data_source" // remote state included
	Clock      InputKind = "clock"       // a rotation or renewal that is due
	Machine    InputKind = "machine"     // the checkout's path or line endings
	Function   InputKind = "function"    // one whose result differs in every run
)

// ChangedInput is the source of a diff whose origin is [Input].
type ChangedInput struct {
	Kind InputKind
	// Source is printable, such as "data.aws_ami.ubuntu.id", "path.cwd" or "timestamp()".
	Source string
	// Old and New are its answers. Both are unset where they are not known.
	Old, New Value
}
