package model

import (
	"strconv"
	"strings"
)

// Config answers questions about a root module's configuration, from its source
// files where they are at hand and from the plan's [Outline] otherwise.
type Config interface {
	// Setting returns what the configuration says about a place in an instance
	// or output. Where it cannot follow the whole path, it answers for the
	// nearest expression above it, with an unknown Value.
	Setting(Address, Path) Setting
	// Declaration returns the facts of a block, and whether the configuration has it.
	Declaration(Block) (Declaration, bool)
	// OnPreviousState returns the configuration as it evaluates on the state before the refresh, or nil.
	OnPreviousState() Config
	// OnAnswers returns it as it evaluates where data sources and unchanged instances have other values, or nil.
	OnAnswers(Objects) Config
	// OnOtherLineEndings returns it as it evaluates where the files that it reads have CRLF for LF, or LF for CRLF, or nil.
	OnOtherLineEndings() Config
	// Has says whether the configuration asks for an instance or output.
	Has(Address) Presence
	// Formulas returns those of an instance or output that read an input, each before those of its parts.
	Formulas(Address) []Formula
	// Reads returns what the arguments of any instance of a block may read.
	Reads(Block) []Reference
	// KeyReads returns the attributes that count and for_each read, in a block and in the module calls around it.
	KeyReads(Block) []Reference
	// IsRead reports whether a resource or data source may read an attribute of a block's instances.
	IsRead(block Block, attribute string) bool
}

// Presence says whether the configuration sets something.
type Presence uint8

// The answers to that.
const (
	MayBeWritten Presence = iota
	Written
	NotWritten
)

// Setting is what the configuration says about one place.
type Setting struct {
	Presence Presence
	// Value is what the expression gives with the plan's variables. The parts that cannot be worked out are unknown.
	Value Value
	// Reads lists the attributes that the expression uses, followed through locals, module inputs and module outputs.
	Reads []Reference
	// Partial is set where Reads may lack entries, because a source file is not at hand.
	Partial bool
	// Source is where the expression is written, or else its block.
	Source Location
}

// IsLeftToDefault reports whether the place is not written, or is null.
func (s Setting) IsLeftToDefault() bool { return s.Presence == NotWritten || s.Value.Kind() == Null }

// Reference names attributes that an expression reads.
type Reference struct {
	Block Block
	// Instance is zero where the expression may read any instance of the block.
	Instance Address
	// Within narrows a zero Instance to those whose address starts so, as with `module.web["eu"].`
	Within string
	// Path is whole where the expression reads the whole object.
	Path Path
}

// Reaches reports whether the reference may be to an instance.
func (r Reference) Reaches(address Address) bool {
	if !r.Instance.IsZero() {
		return r.Instance == address
	}
	return r.Block == address.Block() && strings.HasPrefix(address.String(), r.Within)
}

// Declaration is the facts of a block that hold for all its instances.
type Declaration struct {
	Source        Location
	IgnoreChanges []Path
	IgnoreAll     bool
	// ReplaceTriggeredBy has the entries of lifecycle's argument of that name.
	ReplaceTriggeredBy []Reference
	// DependsOn lists the blocks that this one waits for directly: by reference,
	// through locals and modules, and by depends_on.
	DependsOn []Block
	// Waits has each depends_on that holds for it: its own, and those of the module calls around it.
	Waits []Wait
	// Partial is set where a source file is not at hand, so that the lifecycle
	// may be unknown and DependsOn may lack entries.
	Partial bool
}

// Wait is one depends_on argument.
type Wait struct {
	// In is the printable address of the block that has it.
	In     string
	Source Location
	For    []Block
}

// Location is a line of a file. The zero Location is nowhere.
type Location struct {
	// File is absolute, or relative to the working directory.
	File string
	Line int
}

// String returns file:line, or nothing for the zero Location.
func (l Location) String() string {
	if l.Line == 0 {
		return Printable(l.File)
	}
	return Printable(l.File) + ":" + strconv.Itoa(l.Line)
}
