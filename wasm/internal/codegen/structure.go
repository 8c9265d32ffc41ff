package codegen

// Structured control flow follows the dominator tree (Ramsey, "Beyond Relooper"). A block that one
// branch leads to is written there. Any other follows the end of a wasm block, which opens before its
// immediate dominator.

import (
	"slices"

	"github.com/ir-opt/iropt/wasm"
)

// nesting is a block's place in the dominator tree and in the body.
type nesting struct {
	idom, skip *Block
	depth      int
	cycle      *Block // the header of the last cycle that it was found in

	size      int      // of its subtree, in blocks
	merges    []*Block // the children that need a label, the last first
	isInline  bool
	backEdges int    // those that have not been written
	loop      *scope // that it heads
	label     *scope // the innermost one whose end leads to it
}

// A scope is a wasm block, loop or if, or the body.
type scope struct {
	opener   int    // its index in the code, by which branches name it
	block    *Block // where branching to it leads, or nil
	outer    *scope // the block's label before this one
	header   *Block // of a loop
	isTarget bool
	// sets has the index of the step before each way to its end, as long as all set one local.
	sets    []int
	differs bool
}

// A task is what is left to write. next is the block that falling off its end leads to, or nil.
type task struct {
	kind        taskKind
	block, next *Block
	scope       *scope
}

type taskKind uint8

const (
	writeTree taskKind = iota
	closeScope
	writeOtherArm
)

type structurer struct {
	f      *Func
	code   []step
	tasks  []task
	open   []*scope
	scopes pool[scope]
	flows  bool // control can reach the end of the code
}

func (s *structurer) run(f *Func) []step {
	s.f, s.code, s.open = f, s.code[:0], s.open[:0]
	s.scopes.reset()
	for _, b := range slices.Backward(f.order[1:]) {
		for _, e := range b.preds {
			if e.retreats() {
				b.backEdges++
			}
		}
		b.idom.size += b.size + 1
		if b.isInline = len(b.preds)-b.backEdges == 1 && b.idom.ending != switches; !b.isInline {
			b.idom.merges = append(b.idom.merges, b)
		}
	}
	f.exit.label = s.newScope(f.exit)
	for s.tasks = append(s.tasks, task{block: f.entry, next: f.exit}); len(s.tasks) > 0; {
		t := s.tasks[len(s.tasks)-1]
		s.tasks = s.tasks[:len(s.tasks)-1]
		switch t.kind {
		case writeTree:
			s.tree(t.block, t.next)
		case writeOtherArm:
			s.otherArm(t)
		case closeScope:
			if s.open[len(s.open)-1] == t.scope { // a loop may have ended early
				s.close()
			}
		}
	}
	switch last := &s.code[len(s.code)-1]; {
	case last.Op == wasm.OpReturn:
		last.Instr = wasm.Plain(wasm.OpNop)
	case last.Op == wasm.OpEnd && len(f.signature.Results) > 0:
		s.emit(wasm.Plain(wasm.OpUnreachable), 0)
	}
	return s.code
}

func (s *structurer) emit(in wasm.Instr, pops int) {
	s.code = append(s.code, step{Instr: in, pops: uint16(pops)})
}

// leave emits an instruction that control does not pass.
func (s *structurer) leave(in wasm.Instr, pops int) {
	s.emit(in, pops)
	s.flows = false
}

func (s *structurer) newScope(leadsTo *Block) *scope {
	sc := &s.scopes.take(1)[0]
	sc.opener, sc.block, s.open = len(s.code), leadsTo, append(s.open, sc)
	s.emit(wasm.Plain(wasm.OpNop), 0)
	return sc
}

// openScope opens a block or an if whose end leads to a block, which may be nil.
func (s *structurer) openScope(op wasm.Op, leadsTo *Block) *scope {
	sc := s.newScope(leadsTo)
	if s.code[sc.opener].Op = op; op == wasm.OpIf {
		s.code[sc.opener].pops = 1
	}
	if leadsTo != nil {
		sc.outer, leadsTo.label = leadsTo.label, sc
	}
	return sc
}

func (s *structurer) close() {
	sc := s.open[len(s.open)-1]
	s.open = s.open[:len(s.open)-1]
	opener := &s.code[sc.opener]
	if sc.block != nil {
		sc.block.label = sc.outer
	}
	if opener.Op == wasm.OpBlock && !sc.isTarget {
		opener.Op = wasm.OpNop
		return
	}
	s.endArm(sc)
	if opener.Op == wasm.OpLoop {
		s.emit(wasm.Plain(wasm.OpEnd), 0)
		return
	}
	s.flows = s.flows || sc.isTarget
	if sc.differs || len(sc.sets) == 0 {
		s.emit(wasm.Plain(wasm.OpEnd), 0)
		return
	}
	// Every way here sets one local, so the value can be the scope's result.
	set := s.code[sc.sets[0]]
	opener.Instr = wasm.BlockInstr(opener.Op, wasm.BlockResult(set.value.Type))
	for _, i := range sc.sets {
		s.code[i].Instr, s.code[i].value = wasm.Plain(wasm.OpNop), nil
	}
	s.code = append(s.code, step{Instr: wasm.Plain(wasm.OpEnd), pushes: 1}, set)
}

// endArm notes that the code so far falls to the end of a scope, as validation sees it.
func (s *structurer) endArm(sc *scope) {
	if s.flows || s.code[len(s.code)-1].Op == wasm.OpEnd {
		s.arrive(sc)
	}
}

func (s *structurer) arrive(sc *scope) {
	i := len(s.code) - 1
	if s.code[i].Op != wasm.OpLocalSet || len(sc.sets) > 0 && s.code[sc.sets[0]].local() != s.code[i].local() {
		sc.differs = true
	} else if !sc.differs {
		sc.sets = append(sc.sets, i)
	}
}

func (s step) local() wasm.LocalID { return s.value.web().local }

func (sc *scope) isFinishedLoop() bool { return sc.header != nil && sc.header.backEdges == 0 }

// tree writes a block and those that it dominates.
func (s *structurer) tree(b, next *Block) {
	for s.open[len(s.open)-1].isFinishedLoop() {
		s.close()
	}
	if s.flows = true; b.backEdges > 0 {
		b.loop = s.openScope(wasm.OpLoop, nil)
		b.loop.header = b
		s.tasks = append(s.tasks, task{kind: closeScope, scope: b.loop})
	}
	for _, merge := range b.merges {
		s.tasks = append(s.tasks, task{block: merge, next: next}, task{kind: closeScope, scope: s.openScope(wasm.OpBlock, merge)})
		next = merge
	}
	test := len(s.code) + b.test
	s.code = append(s.code, b.code...)
	switch b.ending {
	case jumps:
		s.jump(b.succs[0], next)
	case branches:
		s.branch(condition{s, test}, b.succs[0], b.succs[1], next)
	case switches:
		s.table(b)
	case returns:
		s.leave(wasm.Plain(wasm.OpReturn), len(b.operands))
	case stops:
		s.flows = false
		if last := s.code[len(s.code)-1].Op; last != wasm.OpUnreachable && last != wasm.OpReturnCall && last != wasm.OpReturnCallIndirect {
			s.emit(wasm.Plain(wasm.OpUnreachable), 0)
		}
	}
}

func (e *edge) isInline() bool { return e.to.isInline && !e.retreats() }

// target returns the scope that a branch names to take e.
func (e *edge) target() *scope {
	sc := e.to.label
	if e.retreats() {
		sc = e.to.loop
		e.to.backEdges--
	}
	sc.isTarget = true
	return sc
}

func (s *structurer) jump(e *edge, next *Block) {
	switch {
	case e.isInline():
		s.tasks = append(s.tasks, task{block: e.to, next: next})
	case e.to == next:
	case e.to == s.f.exit:
		s.leave(wasm.Plain(wasm.OpReturn), 0)
	default:
		sc := e.target()
		s.arrive(sc)
		s.leave(wasm.BranchInstr(wasm.OpBr, wasm.Label(sc.opener)), 0)
	}
}

// branch writes the shortest form of a two-way branch.
func (s *structurer) branch(c condition, taken, other *edge, next *Block) {
	swap := func() {
		c.invert()
		taken, other = other, taken
	}
	switch {
	case taken.isInline() && other.isInline():
		// The smaller arm nests, which keeps labels short.
		const shallow = 32
		if taken.to.size > other.to.size && (c.inversionCost() == 0 || taken.to.size >= shallow) {
			swap()
		}
		s.tasks = append(s.tasks, task{writeOtherArm, other.to, next, s.openScope(wasm.OpIf, next)}, task{block: taken.to, next: next})
		return
	case taken.isInline() && other.to == next && ifCost(next) <= c.inversionCost():
		s.oneArm(taken.to, next)
		return
	case other.isInline() && taken.to == next && ifCost(next)+c.inversionCost() < 0:
		swap()
		s.oneArm(taken.to, next)
		return
	case taken.isInline() || !other.isInline() && taken.to == next:
		swap()
	}
	sc := taken.target()
	sc.differs = true
	s.emit(wasm.BranchInstr(wasm.OpBrIf, wasm.Label(sc.opener)), 1)
	s.jump(other, next)
}

// ifCost returns how many bytes more an if and its end take than a br_if to next.
func ifCost(next *Block) int {
	if sc := next.label; sc.outer == nil && sc.opener != 0 && !sc.isTarget {
		return -2 // it saves the block
	}
	return 1
}

func (s *structurer) oneArm(b, next *Block) {
	sc := s.openScope(wasm.OpIf, next)
	sc.isTarget, sc.differs = true, true
	s.tasks = append(s.tasks, task{kind: closeScope, scope: sc}, task{block: b, next: next})
}

// otherArm writes the second arm of an if, which needs no else if the first does not reach the end.
func (s *structurer) otherArm(t task) {
	if sc := t.scope; s.flows || sc.isTarget {
		s.endArm(sc)
		sc.isTarget = true
		s.emit(wasm.Plain(wasm.OpElse), 0)
		s.tasks = append(s.tasks, task{kind: closeScope, scope: sc})
	} else {
		s.close()
	}
	s.tasks = append(s.tasks, task{block: t.block, next: t.next})
}

func (s *structurer) table(b *Block) {
	numbers := make([]wasm.Label, len(b.succs))
	for i, e := range b.succs {
		sc := e.target()
		numbers[i], sc.differs = wasm.Label(sc.opener), true
	}
	labels := make([]wasm.Label, len(b.table))
	for i, succ := range b.table {
		labels[i] = numbers[succ]
	}
	s.leave(s.f.Body.BrTable(labels[:len(labels)-1], labels[len(labels)-1]), 1)
}

// A condition is the step that leaves a branch's operand.
type condition struct {
	s     *structurer
	index int
}

// inversionCost returns how many bytes invert adds.
func (c condition) inversionCost() int {
	if inverses[c.s.code[c.index].Op] != 0 {
		return 0
	}
	return 1
}

func (c condition) invert() {
	if test := &c.s.code[c.index]; c.inversionCost() == 0 {
		test.Op = inverses[test.Op]
	} else {
		c.s.code = append(c.s.code, step{Instr: wasm.Plain(wasm.OpI32Eqz), pops: 1, pushes: 1})
	}
}

var inverses = func() map[wasm.Op]wasm.Op {
	inverses := map[wasm.Op]wasm.Op{}
	for _, pair := range [][2]wasm.Op{
		{wasm.OpI32Eq, wasm.OpI32Ne}, {wasm.OpI64Eq, wasm.OpI64Ne}, {wasm.OpF32Eq, wasm.OpF32Ne}, {wasm.OpF64Eq, wasm.OpF64Ne},
		{wasm.OpI32LtS, wasm.OpI32GeS}, {wasm.OpI32LtU, wasm.OpI32GeU}, {wasm.OpI32GtS, wasm.OpI32LeS}, {wasm.OpI32GtU, wasm.OpI32LeU},
		{wasm.OpI64LtS, wasm.OpI64GeS}, {wasm.OpI64LtU, wasm.OpI64GeU}, {wasm.OpI64GtS, wasm.OpI64LeS}, {wasm.OpI64GtU, wasm.OpI64LeU},
	} {
		inverses[pair[0]], inverses[pair[1]] = pair[1], pair[0]
	}
	return inverses
}()
