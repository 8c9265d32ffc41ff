package pipeline

import (
	"github.com/ir-opt/iropt/analysis/callgraph"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/internal/turn"
	"github.com/ir-opt/iropt/ir"
)

// A Component is a strongly connected component of the call graph, as that was when the stage began.
//
// Components have a fixed bottom-up order, and a pass sees the module as if they were taken one by
// one in that order: earlier functions are finished, and later ones are untouched. This holds for
// the attributes that an [ir.Call] reports of its callee. [ir.Function.Attrs] of a function that is
// neither finished nor in the component is good only for what no call-graph pass changes.
type Component struct {
	stage     *bottomUp
	index     int
	turn      *turn.Turn
	functions []*ir.Function
	members   []member // beside functions
	log       log
	change    Change

	grew     bool
	reported map[*ir.Function]bool // by the running pass

	// These belong to the queue.
	callers           []int32
	unfinishedCallees int
}

// Functions returns the component's functions, which all have bodies. The caller must not change the slice.
func (s *Component) Functions() []*ir.Function { return s.functions }

// Contains reports, in constant time, whether f is in the component.
func (s *Component) Contains(f *ir.Function) bool { return private.IR.Turn(f) == s.turn }

// IsRecursive reports whether the component had a cycle of direct calls when the stage began.
func (s *Component) IsRecursive() bool { return s.stage.graph.Components()[s.index].Recursive }

// Graph returns the call graph as it was when the stage began. It tells how many calls a function
// had and whether its address was taken.
func (s *Component) Graph() *callgraph.Graph { return s.stage.graph }

// IsFinished reports whether f is in an earlier component, so that its body may be read and will
// not change again in this stage. All that the component called at the start, however indirectly,
// is. For a callee that was found since, IsFinished may wait, and its answer never depends on timing.
func (s *Component) IsFinished(f *ir.Function) bool {
	theirs := private.IR.Turn(f)
	if theirs == nil || theirs.Order() >= s.index {
		return false
	}
	theirs.Wait()
	// After a failure or a cancellation the body may be broken, and the result no longer matters.
	return !s.stage.failure.isBefore(s.index) && !s.stage.run.cancelled.Load()
}

// Add puts a function from [ir.NewFunction] in the component and, when the stage ends, in the
// module. It must have a body by the time that the pass returns. All passes of the stage then run
// on the component once more.
func (s *Component) Add(f *ir.Function) {
	private.IR.SetTurn(f, s.turn)
	f.SetArena(s.functions[0].Arena())
	s.functions[0].AddHelper(&f.Global)
	s.functions = append(s.functions, f)
	s.members = append(s.members, member{state: &state{unverified: true}, active: true})
	s.grew = true
}

// Revisit asks for the enclosing devirt<N>(…) to run again, if it has not yet done so N times. The
// pipeline itself asks when a function pass makes a call direct.
func (s *Component) Revisit() {
	for i := range s.members {
		s.members[i].revisit = true
	}
}

// Changed says that the running pass changed f. It is optional: if a pass names no function, its
// change counts for all. In a large component it spares the others from being optimized again.
func (s *Component) Changed(f *ir.Function) {
	if s.reported == nil {
		s.reported = map[*ir.Function]bool{}
	}
	s.reported[f] = true
}
