package pipeline

import "github.com/ir-opt/iropt/ir"

// A Change says how much a pass changed, and so which analyses it outdated. Changes combine by |.
type Change uint8

// The changes, each of which includes the one before.
const (
	Unchanged           Change = 0
	ChangedInstructions Change = 1 // anything but the set of blocks and the edges between them
	ChangedCFG          Change = 3
)

// If returns the change if it happened, and otherwise Unchanged.
func (change Change) If(happened bool) Change {
	if happened {
		return change
	}
	return Unchanged
}

// A Pass is a [FunctionPass], [CallGraphPass], [ModulePass] or [Sequence].
type Pass interface {
	// Info returns what all kinds of pass have in common.
	Info() Info
	isPass()
}

func (FunctionPass) isPass()  {}
func (CallGraphPass) isPass() {}
func (ModulePass) isPass()    {}
func (Sequence) isPass()      {}

// A Kind is the part of a module that a pass works on.
type Kind uint8

// The kinds of pass.
const (
	OnModule Kind = iota
	OnCallGraph
	OnFunction
	Composite // a Sequence
)

// String returns a noun for the kind, such as "module pass".
func (k Kind) String() string {
	return [...]string{"module pass", "call-graph pass", "function pass", "sequence"}[k]
}

// Info describes a pass. The fields are those of [FunctionPass].
type Info struct {
	Kind        Kind
	Name, Doc   string
	Options     []Setting
	Needs       []FunctionPass
	Required    bool
	UsesCallers bool
}

// A FunctionPass runs on each function that has a body, while other workers run on others. It
// changes only that body, and of the rest of the module it reads only types, signatures, attributes
// and initializers. It gets new globals by [ir.Module.Declare] and [ir.Function.AddHelper].
//
// A loop pass is a function pass that walks the loops itself and lists the loop forms under Needs.
type FunctionPass struct {
	Name string // as written in -passes; it may end in fixed brackets, as "print<loops>" does
	Doc  string // one or two sentences for the manual
	Run  func(*Context, *ir.Function) Change

	// Options are the parameters and flags that Run reads.
	Options []Setting
	// Needs are run just before the pass, in order, to put the function in the form that it expects.
	Needs []FunctionPass
	// Required passes lower, check or print, and are never skipped. Others are skipped for optnone
	// functions, by bisection, and when they found nothing and the function has not changed since.
	Required bool
	// Idempotent says that a second run straight after the first finds nothing, and can be skipped.
	Idempotent bool
	// UsesCallers says that a new body may refine the old one only for the calls that the module
	// makes, so that it cannot be validated alone.
	UsesCallers bool
}

// Info describes the pass.
func (p FunctionPass) Info() Info {
	return Info{OnFunction, p.Name, p.Doc, p.Options, p.Needs, p.Required, p.UsesCallers}
}

// A CallGraphPass runs on each strongly connected component of the call graph, callees first, while
// other workers run on other components. It may change the bodies and attributes of the component's
// functions, and read the body of a function for which [Component.IsFinished] is true. It sees
// optnone functions too, and must leave them alone itself. The other fields are those of [FunctionPass].
type CallGraphPass struct {
	Name, Doc string
	Run       func(*Context, *Component) Change
	// Finish, if set, runs like a module pass once all components are done. It is the place to
	// remove the functions that have lost their last caller.
	Finish func(*Context, *ir.Module) Change

	Options     []Setting
	Needs       []FunctionPass
	Required    bool
	UsesCallers bool
}

// Info describes the pass.
func (p CallGraphPass) Info() Info {
	return Info{OnCallGraph, p.Name, p.Doc, p.Options, p.Needs, p.Required, p.UsesCallers}
}

// A ModulePass runs alone and may change anything. It can spread work over the workers with
// [Context.ForEach], and get a function's analyses with [Context.Focus]. It sees optnone functions
// too, and must leave them alone itself. The other fields are those of [FunctionPass].
type ModulePass struct {
	Name, Doc string
	// Run reports any change outside function bodies as ChangedInstructions.
	Run func(*Context, *ir.Module) Change

	Options     []Setting
	Needs       []FunctionPass
	Required    bool
	UsesCallers bool
}

// Info describes the pass.
func (p ModulePass) Info() Info {
	return Info{OnModule, p.Name, p.Doc, p.Options, p.Needs, p.Required, p.UsesCallers}
}

// A Sequence gives a name, such as "default<O2>", to a pipeline.
type Sequence struct {
	Name, Doc string
	Passes    string // in the syntax of [Parse], which allows white space and # comments
}

// Info describes the sequence.
func (s Sequence) Info() Info { return Info{Kind: Composite, Name: s.Name, Doc: s.Doc} }
