// Package bdce removes the integer arithmetic whose bits nothing looks at.
package bdce

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is bdce.
var Pass = pipeline.FunctionPass{
	Name: "bdce",
	Doc:  "Tracks which bits of each integer are used, and removes the operands, masks and sign extensions that touch none of them.",
	Run:  run,
}

// scratch is the memory that a worker reuses from function to function.
type scratch struct {
	demanded ir.ValueMap[uint64] // of the instructions that are tracked
	relaxed  ir.ValueMap[struct{}]
	work     local.Worklist
	eraser   local.Eraser
	unused   []*ir.Value
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	s := pipeline.Scratch[scratch](c)
	s.findDemanded(f)
	s.relaxed.Reset()
	s.unused = s.unused[:0]
	simplified := 0
	for inst := range f.Instrs() {
		if isTracked(inst) && s.simplify(inst, s.demanded.Get(inst)) {
			simplified++
		}
	}
	s.eraser.Library = c.Target().Library
	for _, inst := range s.unused {
		s.eraser.EraseIfDead(inst)
	}
	c.Count("instructions simplified", simplified)
	return pipeline.ChangedInstructions.If(simplified > 0)
}

// simplify replaces an instruction by something that agrees with it in the bits demanded.
func (s *scratch) simplify(inst *ir.Value, demanded uint64) bool {
	var with *ir.Value
	switch op, x := inst.Op(), inst.Operand(0); {
	case demanded == 0:
		with = ir.Zero(inst.Type())
	case op == ir.OpSExt && demanded&^allBits(x) == 0:
		with = ir.Before(inst).ZExt(x, inst.Type())
		with.TakeName(inst)
		s.demanded.Set(with, demanded)
	case op.IsBitwise() && x != inst:
		c, ok := constantBits(inst.Operand(1))
		if op == ir.OpAnd {
			c = ^c
		}
		if !ok || c&demanded != 0 {
			return false
		}
		with = x
	default:
		return false
	}
	s.relaxUsers(inst)
	// Debug records want all the bits, so they stay with the instruction and are salvaged.
	inst.ReplaceUsesIf(with, func(*ir.Use) bool { return true })
	s.unused = append(s.unused, inst)
	return true
}

// relaxUsers drops the flags whose promises may rest on bits of v that are about to change.
func (s *scratch) relaxUsers(v *ir.Value) {
	s.work.PushUsers(v)
	for user := s.work.Pop(); user != nil; user = s.work.Pop() {
		if _, done := s.relaxed.Lookup(user); done || !isTracked(user) {
			continue
		}
		s.relaxed.Set(user, struct{}{})
		user.DropPoisonAnnotations()
		if s.demanded.Get(user) != allBits(user) {
			s.work.PushUsers(user)
		}
	}
}
