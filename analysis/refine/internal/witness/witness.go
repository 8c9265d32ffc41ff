// Package witness describes counterexamples to refinement.
package witness

import (
	"fmt"
	"strings"

	"github.com/ir-opt/iropt/ir"
)

// A Counterexample is an input on which the target does what the source cannot.
type Counterexample struct {
	Reason string  // what differs
	Inputs []Input // the arguments, then what was read of memory and of calls
	Source string  // what the source does; if it has a choice, one of the possibilities
	Target string
}

// An Input is a named part of the world that a function runs in.
type Input struct{ Name, Value string }

// String lays the counterexample out over several lines, without a final newline.
func (c *Counterexample) String() string {
	var text strings.Builder
	text.WriteString(c.Reason + "\n")
	for _, input := range c.Inputs {
		fmt.Fprintf(&text, "  %s = %s\n", input.Name, input.Value)
	}
	fmt.Fprintf(&text, "  source: %s\n  target: %s", c.Source, c.Target)
	return text.String()
}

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
