package pipeline

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/callgraph"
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
	turn      *ir.Turn
	functions []*ir.Function
	states    []*state
	log       log
	change    Change

	grew, revisit bool

	// These belong to the queue.
	callers           []int32
	unfinishedCallees int
}

// Functions returns the component's functions, which all have bodies. The caller must not change the slice.
func (s *Component) Functions() []*ir.Function { return s.functions }

// Contains reports, in constant time, whether f is in the component.
func (s *Component) Contains(f *ir.Function) bool { return f.Turn() == s.turn }

// IsRecursive reports whether the component had a cycle of direct calls when the stage began.
func (s *Component) IsRecursive() bool { return s.stage.graph.Components()[s.index].Recursive }

// Graph returns the call graph as it was when the stage began. It tells how many calls a function
// had and whether its address was taken.
func (s *Component) Graph() *callgraph.Graph { return s.stage.graph }

// IsFinished reports whether f is in an earlier component, so that its body may be read and will
// not change again in this stage. All that the component called at the start, however indirectly,
// is. For a callee that was found since, IsFinished may wait, and its answer never depends on timing.
func (s *Component) IsFinished(f *ir.Function) bool {
	turn := f.Turn()
	if turn == nil || turn.Order() >= s.index {
		return false
	}
	turn.Wait()
	// After a failure or a cancellation the body may be broken, and the result no longer matters.
	return !s.stage.failure.isBefore(s.index) && !s.stage.run.cancelled.Load()
}

// Add puts a function from [ir.NewFunction] in the component and, when the stage ends, in the
// module. It must have a body by the time that the pass returns. All passes of the stage then run
// on the component once more.
func (s *Component) Add(f *ir.Function) {
	f.SetTurn(s.turn)
	f.SetArena(s.functions[0].Arena())
	s.functions[0].AddHelper(&f.Global)
	s.functions, s.states = append(slices.Clip(s.functions), f), append(s.states, &state{unverified: true})
	s.grew = true
}

// Revisit asks for the enclosing devirt<N>(…) to run again, if it has not yet done so N times. The
// pipeline itself asks when a function pass makes a call direct.
func (s *Component) Revisit() { s.revisit = true }

// maxRounds bounds how often added functions can restart a stage on one component.
const maxRounds = 4

func (s *Component) runGroups(c *Context, groups []group) {
	for round := 0; round == 0 || s.grew && round < maxRounds; round++ {
		s.grew = false
		for _, g := range groups {
			for repeat := 0; repeat == 0 || s.revisit && repeat <= g.repeats; repeat++ {
				s.revisit = false
				s.runSteps(c, g.steps, repeat < g.repeats)
			}
		}
	}
}

func (s *Component) runSteps(c *Context, steps []*step, mayRepeat bool) {
	for len(steps) > 0 && !c.stopped() {
		nested := leadingFunctionSteps(steps)
		if len(nested) == 0 {
			s.runPass(c, steps[0])
			steps = steps[1:]
			continue
		}
		var before census
		if mayRepeat {
			before = takeCensus(s.functions)
		}
		change := s.runNested(c, nested)
		if s.change |= change; change != Unchanged && !c.stopped() && before.gainedDirectCall(s.functions) {
			s.revisit = true
		}
		steps = steps[len(nested):]
	}
}

func (s *Component) runPass(c *Context, pass *step) {
	change := c.execute(pass, unit{component: s})
	if s.change |= change; change != Unchanged {
		for _, state := range s.states {
			state.changed()
		}
	}
}

func (s *Component) runNested(c *Context, steps []*step) Change {
	if len(s.functions) == 1 {
		return c.runFunctionPasses(steps, s.functions[0], s.states[0])
	}
	b := newBatch(s.functions, c.run.Workers, func(worker *Context, i int) Change {
		return worker.runFunctionPasses(steps, s.functions[i], s.states[i])
	})
	s.stage.share(c, s.index, b)
	return b.collect(c)
}

// A census is the calls of some functions at one time.
type census struct {
	indirect []ir.Call
	direct   int // of functions that have a body
}

func takeCensus(functions []*ir.Function) (calls census) {
	for _, f := range functions {
		for v := range f.Instrs() {
			call, ok := v.AsCall()
			switch {
			case !ok:
			case callsDefinition(call):
				calls.direct++
			case call.Target() == nil:
				calls.indirect = append(calls.indirect, call)
			}
		}
	}
	return calls
}

func callsDefinition(call ir.Call) bool {
	callee := call.Target()
	return callee != nil && !callee.IsDeclaration()
}

// gainedDirectCall reports whether an indirect call has since become direct, or seems to have been
// replaced by a direct one.
func (before census) gainedDirectCall(functions []*ir.Function) bool {
	erased := false
	for _, call := range before.indirect {
		if call.Block() == nil {
			erased = true
		} else if callsDefinition(call) {
			return true
		}
	}
	return erased && takeCensus(functions).direct > before.direct
}
