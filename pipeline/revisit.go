package pipeline

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// A member is what a component remembers of one of its functions.
type member struct {
	state   *state
	active  bool // function passes run on it in this repetition
	revisit bool // it asks for another
}

// maxRounds bounds how often added functions can restart a stage on one component.
const maxRounds = 4

func (s *Component) runGroups(c *Context, groups []group) {
	for round := 0; round == 0 || s.grew && round < maxRounds; round++ {
		s.grew = false
		for _, g := range groups {
			s.Revisit()
			for repeat := 0; repeat <= g.repeats && s.startRepetition(); repeat++ {
				s.runSteps(c, g.steps, repeat < g.repeats)
			}
		}
	}
}

// startRepetition reports whether any function asks for one.
func (s *Component) startRepetition() bool {
	for i := range s.members {
		m := &s.members[i]
		m.active, m.revisit = m.revisit, false
	}
	return slices.ContainsFunc(s.members, func(m member) bool { return m.active })
}

func (s *Component) runSteps(c *Context, steps []*step, mayRepeat bool) {
	for len(steps) > 0 && !c.stopped() {
		nested := leadingFunctionSteps(steps)
		if len(nested) == 0 {
			s.runPass(c, steps[0])
		} else {
			s.change |= s.runNested(c, nested, mayRepeat)
		}
		steps = steps[max(1, len(nested)):]
	}
}

func (s *Component) runPass(c *Context, pass *step) {
	s.reported = nil
	change := c.execute(pass, unit{component: s})
	s.change |= change
	for i, f := range s.functions {
		if m := &s.members[i]; change != Unchanged && (s.reported == nil || s.reported[f]) {
			m.state.changed()
			m.active = true
		}
	}
}

func (s *Component) runNested(c *Context, steps []*step, mayRepeat bool) Change {
	if len(s.functions) == 1 {
		return s.members[0].run(c, steps, s.functions[0], mayRepeat)
	}
	b := newBatch(s.functions, c.run.Workers, func(worker *Context, i int) Change {
		worker.recycle()
		return s.members[i].run(worker, steps, s.functions[i], mayRepeat)
	})
	s.stage.share(c, s.index, b)
	return b.collect(c)
}

func (m *member) run(c *Context, steps []*step, f *ir.Function, mayRepeat bool) Change {
	if !m.active {
		return Unchanged
	}
	var before census
	if mayRepeat {
		before = takeCensus(f)
	}
	change := c.runFunctionPasses(steps, f, m.state)
	if change != Unchanged && !c.stopped() && before.gainedDirectCall(f) {
		m.revisit = true
	}
	return change
}

// A census is the calls of a function at one time.
type census struct {
	indirect []ir.Call
	direct   int // of functions that have a body
}

func takeCensus(f *ir.Function) (calls census) {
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
	return calls
}

func callsDefinition(call ir.Call) bool {
	callee := call.Target()
	return callee != nil && !callee.IsDeclaration()
}

// gainedDirectCall reports whether an indirect call has since become direct, or seems to have been
// replaced by a direct one.
func (before census) gainedDirectCall(f *ir.Function) bool {
	erased := false
	for _, call := range before.indirect {
		if call.Block() == nil {
			erased = true
		} else if callsDefinition(call) {
			return true
		}
	}
	return erased && takeCensus(f).direct > before.direct
}
