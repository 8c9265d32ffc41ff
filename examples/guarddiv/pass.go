package main

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

var handler = &pipeline.Option[string]{
	Param: "handler", Flag: "div-handler", Default: "llvm.trap",
	Doc: "the function to call instead of dividing by zero; it must not return",
}

var guard = pipeline.FunctionPass{
	Name:     "guard-div",
	Doc:      "Tests the divisor before each integer division that may be by zero.",
	Options:  []pipeline.Setting{handler},
	Required: true, // optnone functions get their tests too
	Run:      guardAll,
}

func guardAll(c *pipeline.Context, f *ir.Function) (change pipeline.Change) {
	m := f.Module()
	// From the last to the first, splitting a block moves each instruction once.
	for _, division := range slices.Backward(*unguarded.Of(c.Cache)) {
		if division.Type().IsVector() {
			c.Remark(pipeline.Missed, division, "a division of vectors is not guarded")
			continue
		}
		callee := m.Declare(handler.Get(c), ir.FuncOf(m.Void()), nil)
		if callee == nil {
			c.Errorf(division, "the handler @%s must take and return nothing", handler.Get(c))
			break
		}
		guardOne(division, callee)
		c.Count("divisions guarded", 1)
		change = pipeline.ChangedCFG
	}
	return change
}

func guardOne(division *ir.Value, callee *ir.Function) {
	head, divisor := division.Block(), division.Operand(1)
	passed := head.SplitBefore(division, "nonzero")
	failed := head.Function().NewBlock("zero")
	head.Terminator().Erase()

	b := ir.AtEnd(head)
	b.Loc = division.Loc()
	b.CondBr(b.Cmp(ir.EQ, divisor, ir.Zero(divisor.Type())), failed, passed)
	b.MoveToEnd(failed)
	b.Call(callee)
	b.Unreachable()
}
