package refine

import (
	"fmt"
	"strings"

	"github.com/ir-opt/iropt/analysis/refine/internal/witness"
)

// A Counterexample is an input on which the target does what the source cannot. All its parts are for people to read.
type Counterexample struct {
	Reason string  // what differs
	Inputs []Input // the arguments, then what was read of memory and of calls
	Source string  // what the source does; if it has a choice, one of the possibilities
	Target string  // what the target does
}

// An Input is an argument, or a part of memory, in a [Counterexample].
type Input struct{ Name, Value string }

func published(found *witness.Counterexample) *Counterexample {
	if found == nil {
		return nil
	}
	c := &Counterexample{Reason: found.Reason, Source: found.Source, Target: found.Target}
	for _, input := range found.Inputs {
		c.Inputs = append(c.Inputs, Input(input))
	}
	return c
}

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
