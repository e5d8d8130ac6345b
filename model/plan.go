package model

import "time"

// Action is what a plan does to a resource or an output. An action that this
// version does not know keeps the engine's own words.
type Action string

// The actions that this version knows.
const (
	NoOp    Action = "no-op"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Read    Action = "read"
	Forget  Action = "forget"
	Move    Action = "move"
	Import  Action = "import"
	Invoke  Action = "invoke"
)

// Replacement says what a [Replace] does with the old object.
type Replacement uint8

// The ways to replace.
const (
	DeleteThenCreate Replacement = iota
	CreateThenDelete
	CreateAndForget
)

// Reason is the engine's code for why it chose an action, such as replace_because_tainted.
type Reason string

// Plan is what one run of an engine proposes.
type Plan struct {
	EngineVersion string
	// Time is when it was made. Terraform before 1.5 does not say.
	Time time.Time
	// OpenTofu is set where the plan shows that OpenTofu made it, and not Terraform.
	OpenTofu bool
	Errored  bool
	// Incomplete is set where the engine says that the plan is targeted or defers changes.
	Incomplete bool
	// These are set where the plan's JSON, by its version, cannot say whether the plan failed or was targeted.
	MayHaveFailed, MayBeTargeted bool
	// Changes has every instance and root output that is changed, drifted,
	// moved or imported, and those unchanged ones whose values were asked for.
	Changes []Change
	// Unchanged lists the other instances.
	Unchanged []Address
	// Objects, if set, has the values of those, and of the data sources that were read.
	Objects Objects
	// DataSources lists the instances of those data sources.
	DataSources []Address
	// NearDrift lists at least the managed ones in Objects that name an object with a drifted list or document, or an item of that list.
	// Of several that have the same type and values, it lists the first.
	NearDrift []Address
	// Dependencies has the blocks that state says an instance in Changes depends on.
	Dependencies map[Address][]Block
	// Variables has the root module's inputs, marked where they are sensitive.
	Variables map[string]Value
	// FailedChecks describes each check or condition that failed.
	FailedChecks []string
	// Conditions lists what has a precondition, postcondition or assertion that the plan runs, now or at its apply.
	Conditions []Condition
	// Unread names the sections that seem to hold planned work of a kind that this version does not know.
	Unread []string
	// Outline is the root module as the plan describes it, or nil.
	Outline *Outline
	// Baseline is the resource in which state keeps the baseline.
	Baseline BaselineResource
	// Secrets has every sensitive value in the plan. Their copies in Changes are already marked.
	Secrets *Secrets
}

// Condition is an instance, output, module variable or check block that has conditions.
type Condition struct {
	// Name is printable. Address is zero for a check block and for a module's output or variable.
	Name    string
	Address Address
	// VariableOf is the module instance whose variable this is. Validated is set where the plan knew its value.
	VariableOf string
	Validated  bool
	// OnlyWarns is set for a check block, which stops no apply.
	OnlyWarns bool
}

// Objects looks up the objects that a plan has no change for. It is safe for concurrent use.
type Objects interface {
	// Object returns the values of an instance, with its secrets marked. It is absent for one that is not there.
	Object(Address) Value
}

// Change is the three values of one resource instance or output, and the action on it.
// Where there is no object, its value is absent.
type Change struct {
	Address Address
	// MovedFrom is the address in state, if the plan moves the object.
	MovedFrom Address
	// Deposed is the key of an object that a failed replacement left behind.
	Deposed string
	// Provider is the provider's type name, such as aws.
	Provider string

	// Action is never Move or Import, which can come with any action. It is
	// NoOp where the plan has only drift for this address.
	Action      Action
	Replacement Replacement
	Reason      Reason
	Importing   bool
	// Deferred is the engine's reason for leaving this change to a later plan.
	Deferred Reason
	// ReplacePaths lists what forces a replacement, by field and position.
	ReplacePaths []Path
	// SensitivityChanges names the attributes of an update in which other places are marked sensitive than before.
	SensitivityChanges []string
	// TriggeredBy is the instance whose change invokes an action, and TriggerEvent says when, as in AfterUpdate.
	TriggeredBy  Address
	TriggerEvent string
	// DriftOnly is set where the plan has drift for this address and no planned change, not even a no-op.
	DriftOnly bool

	Previous, Live, Desired Value
}

// Outline is a module as plan JSON describes it: references and constants, but no locals and no lifecycle.
type Outline struct {
	Resources []OutlineBlock
	Outputs   map[string]Expression
	Calls     map[string]OutlineCall
	Variables map[string]OutlineVariable
}

// OutlineBlock is a resource or data block of an [Outline].
type OutlineBlock struct {
	// Block has an empty Module: the outline that holds it is its module.
	Block     Block
	Arguments map[string]Expression
	// Depends has the references of depends_on, count and for_each.
	Depends []string
}

// OutlineCall is a module block of an [Outline].
type OutlineCall struct {
	Source    string
	Arguments map[string]Expression
	// Depends has the references of depends_on, count and for_each.
	Depends []string
	Module  *Outline
}

// OutlineVariable is a variable block of an [Outline]. Only OpenTofu reports Ephemeral.
type OutlineVariable struct {
	Default              Value
	Sensitive, Ephemeral bool
}

// Expression is an argument of an [Outline]: a constant, references, or nested blocks.
type Expression struct {
	Constant Value
	// References are traversals as written, such as var.size or aws_vpc.main.id.
	References []string
	Blocks     []map[string]Expression
}

// MovedFrom returns the old address of each object that the plan moves.
func (p *Plan) MovedFrom() map[Address]Address {
	movedFrom := map[Address]Address{}
	for i := range p.Changes {
		if c := &p.Changes[i]; !c.MovedFrom.IsZero() {
			movedFrom[c.Address] = c.MovedFrom
		}
	}
	return movedFrom
}
