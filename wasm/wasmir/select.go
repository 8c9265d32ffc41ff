package wasmir

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/internal/slab"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/wasm"
	"github.com/ir-opt/iropt/wasm/internal/codegen"
)

type node = codegen.Node

// A selector is one worker's state. It picks the instructions for a function's IR.
//
// An IR value becomes a list of nodes, as [appendParts] says. The bits above a narrow integer's width are
// arbitrary, unless its node says otherwise; those of an i1 are zero.
type selector struct {
	*lowering
	g      codegen.Func
	order  cfg.Order
	dom    cfg.DomTree
	bounds bounds

	values    ir.ValueMap[[]*node]
	constants map[*ir.Value][]*node
	blocks    ir.BlockMap[blockState]
	incoming  ir.BlockMap[[]*node] // for one block's phis, by predecessor
	types     []wasm.ValType
	args      []*node
	cases     []run
	targets   []codegen.Target

	at        *codegen.Block
	current   *ir.Value
	probes    []*probe
	probeRoom slab.Slab[probe]
	pending   []*probe // those that a load here could still take the place of
	err       error
}

type blockState struct {
	start   *codegen.Block
	preds   []predecessor
	pending []*probe // at its end
}

// A predecessor is waiting for the values that it gives to a block's phis.
type predecessor struct {
	block *ir.Block
	args  []*node
}

func (s *selector) lower(f *ir.Function) (wasm.Body, error) {
	s.values.Reset()
	s.blocks.Reset()
	s.constants, s.probes, s.err = codegen.Emptied(s.constants), s.probes[:0], nil
	s.bounds.reset(s.dom.Compute(f), s.minMemory)
	entry, params := s.g.Reset(s.out.Signature(s.ids[f]))
	s.at, s.blocks.At(f.Entry()).start = entry, entry
	for _, arg := range f.Args() {
		n := len(s.partsOf(arg.Type()))
		s.values.Set(arg, params[:n])
		params = params[n:]
	}
	order := s.order.Compute(f).ReversePostorder()
	for _, b := range order {
		s.at, s.pending = s.start(b), nil
		if pred := b.UniquePred(); pred != nil {
			s.pending = slices.Clone(s.blocks.Get(pred).pending)
		}
		for v := b.FirstNonPhi(); v != nil && s.err == nil; v = v.Next() {
			s.current = v
			if v.IsMustTail() {
				s.call(ir.Call{Value: v})
				s.g.Stop(s.at)
				break
			}
			s.instr(v)
		}
		if s.err != nil {
			return wasm.Body{}, s.err
		}
		s.blocks.At(b).pending = s.pending
	}
	for _, b := range order {
		s.fillPhis(b)
	}
	if s.err != nil {
		return wasm.Body{}, s.err
	}
	s.dropCoveredProbes()
	return s.g.Finish(), nil
}

// refuse fails the function, at the current instruction.
func (s *selector) refuse() {
	if s.err == nil {
		s.err = fmt.Errorf("in %s: WebAssembly has nothing for '%v'", s.current.Function().Value().OperandString(), s.current)
	}
}

// partsOf returns a list that lasts until the next call.
func (s *selector) partsOf(t *ir.Type) []wasm.ValType {
	s.types = appendParts(s.types[:0], t)
	return s.types
}

// start returns the block that b begins with, which has its phis.
func (s *selector) start(b *ir.Block) *codegen.Block {
	if start := s.blocks.Get(b).start; start != nil {
		return start
	}
	start := s.g.NewBlock()
	s.blocks.At(b).start = start
	for phi := range b.Phis() {
		types := s.partsOf(phi.Type())
		parts := s.g.List(len(types))
		for i, t := range types {
			if parts[i] = s.g.Phi(start, t); t == wasm.NoType {
				s.current = phi.Value
				s.refuse()
			}
		}
		if phi.Type().IsBool() {
			parts[0].Unsigned = 1
		}
		s.values.Set(phi.Value, parts)
	}
	return start
}

// target returns the way from the current block to a successor.
func (s *selector) target(to *ir.Block) codegen.Target {
	start := s.start(to)
	if start.NumPhis() == 0 {
		return codegen.Target{Block: start}
	}
	state, from := s.blocks.At(to), s.current.Block()
	if n := len(state.preds); n == 0 || state.preds[n-1].block != from {
		if n == 0 {
			state.preds = make([]predecessor, 0, to.First().NumOperands())
		}
		state.preds = append(state.preds, predecessor{from, s.g.List(start.NumPhis())})
	}
	return codegen.Target{Block: start, Args: state.preds[len(state.preds)-1].args}
}

func (s *selector) fillPhis(b *ir.Block) {
	s.incoming.Reset()
	for _, pred := range s.blocks.Get(b).preds {
		s.incoming.Set(pred.block, pred.args)
	}
	first := 0
	for phi := range b.Phis() {
		s.current = phi.Value
		for value, pred := range phi.Incoming() {
			if args := s.incoming.Get(pred); args != nil {
				copy(args[first:], s.parts(value))
			}
		}
		first += len(s.values.Get(phi.Value))
	}
}

// parts returns the nodes of an operand.
func (s *selector) parts(v *ir.Value) []*node {
	if v.IsLocal() {
		return s.values.Get(v)
	}
	parts, known := s.constants[v]
	if !known {
		parts = s.appendConstant(s.g.List(1)[:0], v)
		s.constants[v] = parts
	}
	return parts
}

// operand returns the node of an operand of the current instruction that has one part.
func (s *selector) operand(i int) *node { return s.value(s.current.Operand(i)) }

func (s *selector) value(v *ir.Value) *node {
	parts := s.parts(v)
	if len(parts) != 1 {
		s.refuse()
		return s.integer(wasm.I32, 0)
	}
	return parts[0]
}

func (s *selector) appendConstant(parts []*node, v *ir.Value) []*node {
	t := v.Type()
	if v.IsUndefOrPoison() {
		v = ir.Zero(t)
	}
	if x, ok := v.Int(); ok && t.Width() <= 128 {
		switch {
		case t.IsBool():
			return append(parts, s.integer(wasm.I32, int64(x.Uint64())))
		case t.Width() <= 64:
			return append(parts, s.integer(intType(t.Width()), x.Int64()))
		}
		x = x.SExt(128)
		return append(parts, s.integer(wasm.I64, x.Trunc(64).Int64()), s.integer(wasm.I64, x.Extract(64, 64).Int64()))
	}
	x, isFloat := v.Float()
	switch valType := valTypeOf(t); {
	case t.IsAggregate() && t.Len() <= maxParts:
		for i := range t.Len() {
			parts = s.appendConstant(parts, v.Elem(i))
		}
		return parts
	case t.IsPointer() && t.AddrSpace() >= firstGlobalSpace:
		return parts
	case isFloat && valType != wasm.NoType:
		bits, _ := x.Bits()
		return append(parts, s.float(valType, bits))
	case valType.IsRef() && v.IsZero():
		return append(parts, s.g.Const(wasm.TypeInstr(wasm.OpRefNull, valType), valType))
	case valType == wasm.V128 && !v.ContainsExpr():
		var bytes [16]byte
		for i := range uint64(2) {
			lane, _ := v.Elem(i).Uint64()
			binary.LittleEndian.PutUint64(bytes[8*i:], lane)
		}
		return append(parts, s.g.Const(s.g.Body.VectorInstr(wasm.OpV128Const, bytes), valType))
	case valType == wasm.I32 && (v.IsZero() || addressOf(v).base == nil):
		return append(parts, s.integer(wasm.I32, int64(addressOf(v).offset)))
	}
	s.refuse()
	return append(parts, s.integer(wasm.I32, 0))
}

// define sets the nodes of the current instruction.
func (s *selector) define(parts ...*node) {
	if s.current.Type().IsBool() {
		parts[0] = s.unsigned(parts[0], 1)
	}
	s.values.Set(s.current, append(s.g.List(len(parts))[:0], parts...))
}

func (s *selector) instr(v *ir.Value) {
	op := v.Op()
	if slices.Contains(s.partsOf(v.Type()), wasm.NoType) || v.Type().IsVector() && (op.IsBinary() || op.IsCast()) {
		s.refuse()
		return
	}
	switch {
	case (op.IsBinary() || op.IsCast() || op == ir.OpICmp) && (isWide(v.Type()) || isWide(v.Operand(0).Type())):
		s.wide(v)
	case op.TakesFloats():
		s.floatArithmetic(v)
	case op.IsBinary():
		s.define(s.binary(op, v.Type().Width(), s.operand(0), s.operand(1)))
	case op.IsCast():
		s.cast(v)
	case op.IsTerminator():
		s.terminator(v)
	default:
		s.other(v)
	}
}

func (s *selector) other(v *ir.Value) {
	switch v.Op() {
	case ir.OpICmp:
		if t := valTypeOf(v.Operand(0).Type()); t != wasm.I32 && t != wasm.I64 {
			s.refuse()
			return
		}
		s.define(s.compare(v.Predicate(), v.Operand(0).Type().Width(), s.operand(0), s.operand(1)))
	case ir.OpSelect:
		parts := slices.Clone(s.parts(v.Operand(1)))
		for i, other := range s.parts(v.Operand(2)) {
			parts[i] = s.choose(s.operand(0), parts[i], other)
		}
		s.define(parts...)
	case ir.OpFreeze:
		s.values.Set(v, s.parts(v.Operand(0)))
	case ir.OpExtractValue:
		first := s.firstPart(v.Operand(0).Type(), v.Indices())
		s.define(slices.Clone(s.parts(v.Operand(0))[first:][:len(s.partsOf(v.Type()))])...)
	case ir.OpInsertValue:
		parts := slices.Clone(s.parts(v.Operand(0)))
		copy(parts[s.firstPart(v.Type(), v.Indices()):], s.parts(v.Operand(1)))
		s.define(parts...)
	case ir.OpGEP:
		s.gep(ir.GEP{Value: v})
	case ir.OpLoad, ir.OpStore:
		s.access(ir.Access{Value: v})
	case ir.OpCall:
		s.call(ir.Call{Value: v})
	default:
		s.refuse()
	}
}

// firstPart returns where the parts of a member start among those of an aggregate.
func (s *selector) firstPart(t *ir.Type, indices []uint32) (first int) {
	for _, index := range indices {
		for i := range uint64(index) {
			first += len(s.partsOf(t.ElemAt(i)))
		}
		t = t.ElemAt(uint64(index))
	}
	return first
}

func (s *selector) terminator(v *ir.Value) {
	switch v.Op() {
	case ir.OpBr:
		s.g.Jump(s.at, s.target(v.Succ(0)))
	case ir.OpCondBr:
		s.branch(s.operand(0), s.target(v.Succ(0)), s.target(v.Succ(1)))
	case ir.OpSwitch:
		s.multiway(ir.Switch{Value: v})
	case ir.OpRet:
		if v.NumOperands() == 0 {
			s.g.Return(s.at, nil)
		} else {
			s.g.Return(s.at, s.parts(v.Operand(0)))
		}
	case ir.OpUnreachable:
		s.g.Stop(s.at)
	default:
		s.refuse()
	}
}

func (s *selector) branch(condition *node, nonZero, zero codegen.Target) {
	condition, inverted := asCondition(condition)
	if inverted {
		nonZero, zero = zero, nonZero
	}
	s.g.Branch(s.at, condition, nonZero, zero)
}

func (s *selector) call(call ir.Call) {
	callee := call.Target()
	id, isOwn := s.ids[callee]
	o, isOperation := s.operations[callee]
	in, effects := o.Instr, effectsOf(s.effects(o.Op))
	switch {
	case callee == nil:
		s.refuse()
		return
	case callee == s.check:
		s.addProbe(call.Value)
		return
	case isOwn:
		in, effects = wasm.FuncInstr(wasm.OpCall, id), codegen.AllEffects
		if !call.MayWrite() {
			effects &^= codegen.WritesMemory | codegen.WritesGlobal
		}
	case !isOperation:
		s.intrinsic(call)
		return
	case in.Op == wasm.OpI8x16Shuffle:
		in = s.g.Body.VectorInstr(in.Op, o.lanes)
	case in.Op == wasm.OpRefIsNull:
		in = wasm.Plain(in.Op)
	}
	s.args = s.args[:0]
	for _, arg := range call.Args() {
		s.args = append(s.args, s.parts(arg)...)
	}
	if isOperation && isHarmlessDivision(in.Op, s.args) {
		effects = 0
	}
	results := s.partsOf(call.Type())
	if call.IsMustTail() {
		in.Op, results = in.Op-wasm.OpCall+wasm.OpReturnCall, nil
	}
	if len(results) == 1 {
		s.define(s.emit(in, results[0], effects, s.args...))
	} else {
		s.values.Set(call.Value, s.g.Results(s.emit(in, wasm.NoType, effects, s.args...), results))
	}
}

func isHarmlessDivision(op wasm.Op, args []*node) bool {
	if int(op) >= len(counterparts) || !counterparts[op].op.IsDivRem() {
		return false
	}
	divisor, known := constantOf(args[1])
	return known && divisor != 0 && divisor != -1
}

// effectsOf counts tables and segments as part of the memory.
func effectsOf(e wasm.Effects) (effects codegen.Effects) {
	if e&(wasm.Calls|wasm.Atomic) != 0 {
		return codegen.AllEffects
	}
	if e&(wasm.ReadsMemory|wasm.ReadsMemorySize|wasm.ReadsTable) != 0 {
		effects |= codegen.ReadsMemory
	}
	if e&(wasm.WritesMemory|wasm.GrowsMemory|wasm.WritesTable|wasm.DropsSegment) != 0 {
		effects |= codegen.WritesMemory
	}
	if e&wasm.Traps != 0 && e&wasm.UsesMemory != 0 {
		effects |= codegen.OutOfBounds
	} else if e&wasm.Traps != 0 {
		effects |= codegen.Traps
	}
	return effects
}

// emit appends an instruction to the current block.
func (s *selector) emit(in wasm.Instr, t wasm.ValType, effects codegen.Effects, args ...*node) *node {
	if effects&(codegen.WritesMemory|codegen.WritesGlobal|codegen.Traps) != 0 {
		s.pending = s.pending[:0]
	}
	return s.g.Append(s.at, in, t, effects, args...)
}
