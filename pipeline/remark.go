package pipeline

import (
	"fmt"

	"github.com/ir-opt/iropt/ir"
)

// A RemarkKind says what a remark is about.
type RemarkKind uint8

// The kinds of remark.
const (
	Passed   RemarkKind = iota // a transformation was made
	Missed                     // one was not, and why
	Analyzed                   // a fact that bears on one
)

// A Remark tells the user of one decision that a pass made.
type Remark struct {
	Kind     RemarkKind
	Pass     string
	Function string
	Loc      *ir.Metadata // the debug location, or nil
	Message  string
}

// WantsRemarks reports whether anybody listens to remarks. Asking first saves making their arguments.
func (c *Context) WantsRemarks() bool { return c.run.Remark != nil }

// Remark explains a decision about an instruction, which must still be in its function, or about a
// function as a whole.
func (c *Context) Remark(kind RemarkKind, at *ir.Value, format string, args ...any) {
	if !c.WantsRemarks() {
		return
	}
	remark := &Remark{Kind: kind, Pass: c.step.info.Name, Message: fmt.Sprintf(format, args...)}
	if f, ok := at.AsFunction(); ok {
		remark.Function = f.Name()
	} else if f := at.Function(); f != nil {
		remark.Function, remark.Loc = f.Name(), at.Loc()
	}
	c.log.add(event{remark: remark})
}
