package pipeline

import (
	"fmt"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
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

// Place returns the remark's source position as file:line:column.
func (r Remark) Place() string {
	if r.Loc == nil {
		return "<unknown>:0:0"
	}
	file := r.Loc.Ref(di.FieldScope).Ref(di.FieldFile).Ref(di.FieldFilename).Text()
	return fmt.Sprintf("%s:%d:%d", file, r.Loc.Int(di.FieldLine), r.Loc.Int(di.FieldColumn))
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
