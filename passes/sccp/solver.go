package sccp

// The solver is that of Wegman and Zadeck, "Constant propagation with conditional branches", over ranges.
// It can be resumed, which is how the facts of other functions reach it.

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/byrange"
	"github.com/ir-opt/iropt/passes/internal/local"
)

const (
	maxIncoming = 64 // entries of a phi that is worth visiting again for each
	maxRises    = 32 // times that the range of anything but a phi may grow
)

// A cell holds the fact of a value or of a field.
type cell struct {
	fact
	fields     int32 // where the cells of a struct's fields start, or 0
	constraint int16 // how many constraints the value has
	rises      uint8
	state      cellState
}

type cellState uint8

const (
	unvisited cellState = iota
	visited
	queued
)

// A blockState says whether a block can run, and where it can go on to.
type blockState struct {
	isLive  bool
	hasExit bool
	only    *ir.Block // the one successor so far, or nil for any that is live
}

type solver struct {
	ranges
	function *ir.Function
	link     *link // nil for a function on its own

	numValues   int
	cells       []cell // by value ID, and then those of fields
	blocks      []blockState
	constraints constraints

	newBlocks []*ir.Block
	work      []*ir.Value
}

// reset prepares s for the function of a cache, of which nothing is known to run yet.
func (s *solver) reset(cache *analysis.Cache) {
	f := cache.Function()
	s.function, s.chunk = f, s.chunk[:0]
	s.numValues = f.ValueIDLimit()
	s.cells = dense.Zeroed(s.cells, s.numValues)
	s.blocks = dense.Zeroed(s.blocks, f.BlockIDLimit())
	s.findConstraints(cache)
}

// enter makes the function run.
func (s *solver) enter() {
	for _, arg := range s.function.Args() {
		s.cells[arg.ID()].state = visited
		s.visit(arg)
	}
	s.reach(s.function.Entry())
}

func (s *solver) isLive(b *ir.Block) bool { return b.ID() < len(s.blocks) && s.blocks[b.ID()].isLive }

// solve runs until no fact rises any more. Blocks are taken first come, first served, so that the arms of
// a branch tend to be seen before their join.
func (s *solver) solve() {
	for next := 0; ; next++ {
		for len(s.work) > 0 {
			v := s.work[len(s.work)-1]
			s.work = s.work[:len(s.work)-1]
			s.cells[v.ID()].state = visited
			s.visit(v)
		}
		if next == len(s.newBlocks) {
			s.newBlocks = s.newBlocks[:0]
			return
		}
		for inst := range s.newBlocks[next].Instrs() {
			s.cells[inst.ID()].state = visited
			s.visit(inst)
		}
	}
}

// revisit queues a value, unless its first visit is yet to come.
func (s *solver) revisit(v *ir.Value) {
	if c := &s.cells[v.ID()]; c.state == visited {
		c.state = queued
		s.work = append(s.work, v)
	}
}

func (s *solver) reach(b *ir.Block) {
	if state := &s.blocks[b.ID()]; !state.isLive {
		state.isLive = true
		s.newBlocks = append(s.newBlocks, b)
		return
	}
	for phi := range b.Phis() {
		if phi.NumIncoming() > maxIncoming {
			break
		}
		s.revisit(phi.Value)
	}
}

// mayTake reports whether an edge may be taken. Of a switch that can go several ways, all edges count.
func (s *solver) mayTake(from, to *ir.Block) bool {
	state := s.blocks[from.ID()]
	return state.hasExit && (state.only == nil || state.only == to)
}

func (s *solver) take(from, to *ir.Block) {
	switch state := &s.blocks[from.ID()]; {
	case !state.hasExit:
		state.hasExit, state.only = true, to
	case state.only == to:
		return
	default:
		state.only = nil
	}
	s.reach(to)
}

func (s *solver) takeAll(from *ir.Block) {
	state := &s.blocks[from.ID()]
	state.hasExit, state.only = true, nil
	for to := range from.Succs() {
		s.reach(to)
	}
}

func (s *solver) visitTerminator(term *ir.Value) {
	b := term.Block()
	if op := term.Op(); op != ir.OpCondBr && op != ir.OpSwitch && op != ir.OpIndirectBr {
		if !s.blocks[b.ID()].hasExit {
			s.takeAll(b)
		}
		return
	}
	switch cond := s.operand(term, 0); {
	case cond.level <= vague: // a branch on undef or poison goes nowhere
	case term.Op() == ir.OpSwitch:
		s.visitSwitch(ir.Switch{Value: term}, cond)
	case cond.level == constant && cond.value.Op() == ir.OpConstInt && term.Op() == ir.OpCondBr:
		s.take(b, local.Taken(term, cond.value.IsOne()))
	case cond.level == constant && cond.value.Op() == ir.OpBlockAddress:
		f, target, _ := cond.value.AsBlockAddress()
		if f == s.function && local.EdgesBetween(b, target) > 0 {
			s.take(b, target)
		}
	default:
		s.takeAll(b)
	}
}

func (s *solver) visitSwitch(sw ir.Switch, cond fact) {
	r, possible := cond.looseRange(sw.Condition().Type()), 0
	for value, target := range sw.Cases() {
		if x, _ := value.Int(); r.Contains(x) {
			possible++
			s.take(sw.Block(), target)
		}
	}
	if !byrange.Covers(possible, r) {
		s.take(sw.Block(), sw.Default())
	}
}

// cellOf returns the cell of part i of a local value. It is valid until the next call.
func (s *solver) cellOf(v *ir.Value, i int) *cell {
	if !hasFields(v.Type()) {
		return &s.cells[v.ID()]
	}
	if s.cells[v.ID()].fields == 0 {
		s.cells[v.ID()].fields = int32(len(s.cells))
		s.cells = append(s.cells, make([]cell, v.Type().Len())...)
	}
	return &s.cells[int(s.cells[v.ID()].fields)+i]
}

// part returns the fact of part i of a value, wherever that is used.
func (s *solver) part(v *ir.Value, i int) fact {
	switch {
	case v.ID() != 0:
		return s.cellOf(v, i).fact
	case !v.IsConstant():
		return unknown
	case hasFields(v.Type()):
		return constantFact(v).field(i)
	}
	return constantFact(v)
}

// partAt returns the fact of part i of an operand.
func (s *solver) partAt(use *ir.Use, i int) fact {
	v := use.Value()
	f := s.part(v, i)
	if s.cells[v.ID()].constraint > 0 && f.level > constant {
		return s.constrain(use, f)
	}
	return f
}

// operand returns the fact of an operand as a whole.
func (s *solver) operand(inst *ir.Value, i int) fact {
	v := inst.Operand(i)
	if !hasFields(v.Type()) {
		return s.partAt(inst.OperandUse(i), 0)
	}
	mayBeUndef := false
	for i := range numParts(v.Type()) {
		part := s.part(v, i)
		if part.level == unreached {
			return part
		}
		mayBeUndef = mayBeUndef || part.mayBeUndef
	}
	whole := constantFact(constantOf(v.Type(), func(i int) fact { return s.part(v, i) }))
	whole.mayBeUndef = mayBeUndef && whole.level != varying
	return whole
}

// raise joins a fact into part i of v, and has what depends on that visited again.
func (s *solver) raise(v *ir.Value, i int, added fact) {
	c := s.cellOf(v, i)
	joined, rose := s.join(partType(v.Type(), i), c.fact, added)
	if !rose {
		return
	}
	if joined.level == bounded {
		limit := maxRises
		if v.Op() == ir.OpPhi {
			limit = v.NumOperands() + 1
		}
		if c.rises++; int(c.rises) > limit {
			joined = unknown
		}
	}
	c.fact = joined
	for user := range v.Users() {
		s.revisit(user)
		if user.Op() == ir.OpICmp {
			s.revisitConstrained(user, v)
		}
	}
}

// raiseAll is raise for a fact about the whole of v.
func (s *solver) raiseAll(v *ir.Value, added fact) {
	if !hasFields(v.Type()) {
		s.raise(v, 0, added)
		return
	}
	for i := range numParts(v.Type()) {
		s.raise(v, i, added.field(i))
	}
}
