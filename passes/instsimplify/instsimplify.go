// Package instsimplify replaces instructions by constants and by values that exist already.
package instsimplify

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is instsimplify.
var Pass = pipeline.FunctionPass{
	Name: "instsimplify",
	Doc:  "Replaces instructions by constants or by values that exist already, and removes what that leaves unused. It creates no instruction.",
	Run:  run,
}

// scratch is the memory that a worker reuses from function to function.
type scratch struct {
	eraser  local.Eraser
	again   local.Worklist // users that the sweep had passed when an operand was replaced
	dead    []*ir.Value
	visited ir.ValueMap[struct{}]
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	s := pipeline.Scratch[scratch](c)
	s.eraser.Library, s.dead = c.Target().Library, s.dead[:0]
	s.again.Reset()
	s.visited.Reset()

	simplified := 0
	for _, b := range analysis.Order.Of(c.Cache).ReversePostorder() {
		for inst := range b.Instrs() {
			simplified += s.visit(c.Cache, inst)
		}
	}
	for inst := s.again.Pop(); inst != nil; inst = s.again.Pop() {
		simplified += s.visit(c.Cache, inst)
	}
	removed := 0
	for _, inst := range s.dead {
		removed += s.eraser.EraseIfDead(inst)
	}
	c.Count("instructions simplified", simplified)
	return pipeline.ChangedInstructions.If(simplified+removed > 0)
}

// visit returns 1 if it replaced the instruction, and otherwise 0.
func (s *scratch) visit(cache *analysis.Cache, inst *ir.Value) int {
	if !inst.HasUses() {
		if local.IsDeadIfUnused(inst, s.eraser.Library) {
			s.dead = append(s.dead, inst)
		}
		return 0
	}
	s.visited.Set(inst, struct{}{})
	v := simplify.Instruction(cache, inst)
	if v == nil {
		return 0
	}
	for user := range inst.Users() {
		if _, passed := s.visited.Lookup(user); passed {
			s.again.Push(user)
		}
	}
	inst.ReplaceAllUsesWith(v)
	s.dead = append(s.dead, inst)
	return 1
}
