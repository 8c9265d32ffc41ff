package sccp

// The module is solved in rounds. In each, the functions with news run their solvers side by side, reading
// only what the rounds before have published. Then what they have to tell is joined in module order. So
// the serial work is one join per message, and the result does not depend on the number of workers.

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// Interprocedural is ipsccp.
var Interprocedural = pipeline.ModulePass{
	Name:        "ipsccp",
	Doc:         "Does what sccp does through the whole module: into the arguments of local functions, out of results, and through local variables that are only loaded and stored.",
	Run:         runModule,
	Options:     []pipeline.Setting{funcSpec},
	UsesCallers: true,
}

var funcSpec = &pipeline.Option[bool]{Param: "func-spec", Doc: "Accepted for LLVM's pipelines. Functions are never specialized."}

const (
	maxRounds   = 10  // rounds in which the range in one channel may grow
	minParallel = 500 // instructions that are worth waking the workers for
)

// A channel carries the facts of an argument, a result or a variable from one function to others.
type channel struct {
	typ     *ir.Type
	parts   []fact
	readers []*ir.Value // the argument, the calls or the loads
	rounds  int
	hasNews bool
}

func newChannel(t *ir.Type, readers ...*ir.Value) *channel {
	return &channel{typ: t, parts: make([]fact, numParts(t)), readers: readers}
}

func (ch *channel) constant() *ir.Value {
	return constantOf(ch.typ, func(i int) fact { return ch.parts[i] })
}

type message struct {
	to   *channel
	part int
	fact fact
}

// A link ties a function or variable to the rest of the module.
type link struct {
	program *program
	solver  *solver // of a function that is solved

	value *channel    // the result or the contents, if they are tracked
	args  []*channel  // nil where the callers do not tell all
	calls []*ir.Value // the direct calls

	callersAreKnown bool
	isWaiting       bool // for the next round
	isDropped       bool // the result or the variable is a constant that all its readers get
	editedCalls     bool

	outbox []message
	called []*ir.Function
}

type program struct {
	ranges
	links     []*link // by global ID
	functions []*ir.Function
	variables []*ir.Global
	waiting   []*ir.Function
}

// linkOf returns the link of the global that v is, or nil.
func (p *program) linkOf(v *ir.Value) *link {
	if g, ok := v.AsGlobal(); ok && g.ID() < len(p.links) {
		return p.links[g.ID()]
	}
	return nil
}

func runModule(c *pipeline.Context, m *ir.Module) pipeline.Change {
	p := newProgram(m)
	var running []*ir.Function
	for len(p.waiting) > 0 && !c.Canceled() {
		running, p.waiting = p.waiting, running[:0]
		size := 0
		for _, f := range running {
			size += f.NumInstrs()
		}
		if len(running) > 1 && size >= minParallel {
			c.ForEach(running, p.advance)
		} else {
			for _, f := range running {
				p.advance(c, f)
			}
		}
		p.publish(running)
	}
	if c.Canceled() {
		return pipeline.Unchanged
	}
	return p.rewrite(c)
}

// advance runs the solver of f on what has been published.
func (p *program) advance(c *pipeline.Context, f *ir.Function) pipeline.Change {
	l := p.links[f.ID()]
	if l.solver == nil {
		l.solver = &solver{link: l}
		l.solver.reset(c.Focus(f))
		l.solver.enter()
	}
	l.solver.solve()
	l.isWaiting = false
	return pipeline.Unchanged
}

func (p *program) wake(f *ir.Function) {
	if l := p.links[f.ID()]; !l.isWaiting {
		l.isWaiting = true
		p.waiting = append(p.waiting, f)
	}
}

// publish delivers the messages of the functions that have run.
func (p *program) publish(ran []*ir.Function) {
	var changed []*channel
	for _, f := range ran {
		l := p.links[f.ID()]
		for _, m := range l.outbox {
			var rose bool
			if m.to.parts[m.part], rose = p.join(partType(m.to.typ, m.part), m.to.parts[m.part], m.fact); rose && !m.to.hasNews {
				m.to.hasNews = true
				changed = append(changed, m.to)
			}
		}
		for _, callee := range l.called {
			if p.links[callee.ID()].solver == nil {
				p.wake(callee)
			}
		}
		l.outbox, l.called = l.outbox[:0], l.called[:0]
	}
	for _, ch := range changed {
		ch.hasNews = false
		ch.rounds++
		for i, part := range ch.parts {
			if part.level == bounded && ch.rounds > maxRounds {
				ch.parts[i] = unknown
			}
		}
		for _, reader := range ch.readers {
			if l := p.links[reader.Function().ID()]; l != nil && l.solver != nil {
				l.solver.revisit(reader)
				p.wake(reader.Function())
			}
		}
	}
}

// exchange sends what v tells other functions, and reports whether v has received its own fact from them.
func (s *solver) exchange(v *ir.Value) bool {
	p := s.link.program
	switch v.Op() {
	case ir.OpArgument:
		return s.link.args != nil && s.receive(v, s.link.args[v.ArgIndex()])
	case ir.OpRet:
		if s.link.value != nil {
			s.send(v.OperandUse(0), s.link.value)
		}
	case ir.OpLoad:
		if variable := p.linkOf(v.Operand(0)); variable != nil && v.Operand(0).Op() == ir.OpVariable {
			return s.receive(v, variable.value)
		}
	case ir.OpStore:
		if variable := p.linkOf(v.Operand(1)); variable != nil && v.Operand(1).Op() == ir.OpVariable {
			s.send(v.OperandUse(0), variable.value)
		}
	case ir.OpCall, ir.OpInvoke:
		return s.exchangeAtCall(ir.Call{Value: v})
	}
	return false
}

func (s *solver) exchangeAtCall(call ir.Call) bool {
	callee := call.Target()
	if callee == nil || s.link.program.links[callee.ID()] == nil {
		return false
	}
	l := s.link.program.links[callee.ID()]
	if l.callersAreKnown {
		s.link.called = append(s.link.called, callee)
		for i, arg := range l.args {
			if arg != nil {
				s.send(call.OperandUse(i), arg)
			}
		}
	}
	return !needsRealResult(call) && s.receive(call.Value, l.value)
}

// needsRealResult reports whether something other than its uses takes the result of a call.
func needsRealResult(call ir.Call) bool {
	_, isAttached := call.Bundle("clang.arc.attachedcall")
	return isAttached
}

// maxConstantDepth is how far into a constant a thread's own variable is sought.
const maxConstantDepth = 3

// mayDependOnThread reports whether a constant may have the address of a thread's own variable in it.
func mayDependOnThread(c *ir.Value, depth int) bool {
	if g, ok := c.AsGlobal(); ok {
		return g.ThreadLocal != ir.NotThreadLocal
	}
	if !c.ContainsAddress() || c.Op() == ir.OpBlockAddress {
		return false
	}
	for _, operand := range c.Operands() {
		if depth == 0 || mayDependOnThread(operand, depth-1) {
			return true
		}
	}
	return false
}

func (s *solver) send(use *ir.Use, to *channel) {
	for i, published := range to.parts {
		f := s.partAt(use, i)
		// Another thread may load the variable, or resume a coroutine that has the argument or result.
		if f.level == constant && mayDependOnThread(f.value, maxConstantDepth) {
			f = unknown
		}
		if published.level != varying && f.level != unreached && f != published {
			s.link.outbox = append(s.link.outbox, message{to, i, f})
		}
	}
}

// receive raises v to the facts in a channel, and reports whether there is one.
func (s *solver) receive(v *ir.Value, from *channel) bool {
	if from == nil {
		return false
	}
	for i, f := range from.parts {
		if f.level == varying {
			f = s.declaredFact(v)
		}
		s.raise(v, i, f)
	}
	return true
}
