// Package witness describes counterexamples to refinement.
package witness

import (
	"fmt"

	"github.com/ir-opt/iropt/ir"
)

// A Counterexample is what package refine publishes under that name.
type Counterexample struct {
	Reason, Source, Target string
	Inputs                 []Input
}

// An Input is a named part of the world that a function runs in.
type Input struct{ Name, Value string }

// The reasons for a counterexample.
const (
	Undefined = "the target has undefined behavior where the source has none"
	Ending    = "the functions end differently"
	Calls     = "the calls differ"
	Result    = "the result differs"
	Memory    = "memory differs"
)

// ArgName names an argument, with its type.
func ArgName(arg *ir.Value) string {
	if arg.Name() == "" {
		return fmt.Sprintf("%v argument %d", arg.Type(), arg.ArgIndex())
	}
	return fmt.Sprintf("%v %%%s", arg.Type(), ir.AppendName(nil, arg.Name()))
}

// GlobalName names a global.
func GlobalName(g *ir.Global) string { return "@" + string(ir.AppendName(nil, g.Name())) }
