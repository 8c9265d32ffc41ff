package wasm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A bodyChecker validates bodies an instruction at a time, by the algorithm in
// the specification's appendix: a stack of operand types, and one of open
// blocks. An operand of unknown type, which only unreachable code has, is NoType.
type bodyChecker struct {
	m         *Module
	hasMemory bool

	body      *Body
	signature *FuncType
	localEnds []uint32 // the ID after the last of each group of locals
	operands  []ValType
	frames    []frame
	floor     int   // the innermost frame's height
	err       error // the current instruction's first fault
}

type frame struct {
	params, results []ValType
	height          int
	op              Op
	unreachable     bool
}

// carried returns the types that a branch to the frame takes along.
func (f *frame) carried() []ValType {
	if f.op == OpLoop {
		return f.params
	}
	return f.results
}

func newBodyChecker(m *Module) bodyChecker {
	_, memory := m.Memory()
	return bodyChecker{m: m, hasMemory: memory != nil}
}

// check validates a whole body.
func (c *bodyChecker) check(f *Func) error {
	if err := c.begin(f); err != nil {
		return err
	}
	for i, in := range f.Code {
		if c.done() {
			return fmt.Errorf("instruction %d (%v) follows the function's end", i, in.Op)
		}
		if err := c.step(in); err != nil {
			return fmt.Errorf("instruction %d (%v): %w", i, in.Op, err)
		}
	}
	if !c.done() {
		return errors.New("the function lacks an end")
	}
	return nil
}

// begin starts on a function, and checks its locals.
func (c *bodyChecker) begin(f *Func) error {
	c.body, c.signature, c.err = &f.Body, c.m.Types.At(f.Type), nil
	c.operands, c.frames, c.localEnds = c.operands[:0], c.frames[:0], c.localEnds[:0]
	c.open(OpBlock, nil, c.signature.Results)
	total := uint64(len(c.signature.Params))
	for _, group := range f.Locals {
		if total += uint64(group.Count); total > MaxLocals {
			return fmt.Errorf("too many locals: the limit is %d", MaxLocals)
		}
		c.note(checkValType(group.Type))
		c.localEnds = append(c.localEnds, uint32(total))
	}
	return c.err
}

// done reports whether the function's closing end has been seen.
func (c *bodyChecker) done() bool { return len(c.frames) == 0 }

// step checks the next instruction. It must not be called after an error, or once done.
func (c *bodyChecker) step(in Instr) error {
	info := in.Op.info()
	if info.imm != ImmNone {
		if c.immediates(in, info); c.err != nil {
			return c.err
		}
	}
	switch {
	case info.fixed:
		c.popAll(info.params[:info.arity])
		if info.result != NoType {
			c.push(info.result)
		}
	case info.effects&Calls != 0:
		c.call(in)
	case info.effects&Control != 0:
		c.control(in)
	default:
		c.polymorphic(in)
	}
	if len(c.operands) > MaxOperands {
		c.failf("the operand stack exceeds the limit of %d values", MaxOperands)
	}
	return c.err
}

func (c *bodyChecker) note(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *bodyChecker) failf(format string, args ...any) { c.note(fmt.Errorf(format, args...)) }

// immediates checks that the immediates are in range, so that what follows may look them up.
func (c *bodyChecker) immediates(in Instr, info *opInfo) {
	if info.effects&UsesMemory != 0 && !c.hasMemory {
		c.failf("unknown memory 0")
	}
	switch info.imm {
	case ImmLocal, ImmI32, ImmI64:
	case ImmMemArg:
		c.alignment(in)
	case ImmMemArgLane:
		c.alignment(in)
		c.lane(in.Lane(), 16/info.width)
	case ImmLane:
		c.lane(in.Lane(), 16/info.width)
	case ImmLabel:
		c.label(in.Label())
	case ImmLabels, ImmV128, ImmShuffle:
		c.pooledImmediates(in)
	case ImmValType:
		c.note(checkValType(in.ValType()))
	case ImmRefType:
		c.note(checkRefType(in.ValType()))
	default:
		if info.imm == ImmBlock && in.ValType() != NoType {
			c.note(checkValType(in.ValType()))
		}
		for i, kind := range in.refKinds() {
			c.note(c.m.checkRef(Ref{kind, in.args[i]}))
		}
		c.copiedTypes(in)
	}
}

func (c *bodyChecker) pooledImmediates(in Instr) {
	switch words := c.body.pooled(in); {
	case words == 0 || in.Op != OpBrTable && words != vectorWords:
		c.failf("it was not made by this body")
	case in.Op == OpBrTable:
		for _, target := range c.body.Targets(in) {
			c.label(target)
		}
	case in.Op == OpI8x16Shuffle:
		for _, lane := range c.body.Vector(in) {
			c.lane(lane, 32)
		}
	}
}

// copiedTypes checks that what is copied to a table has the table's type.
func (c *bodyChecker) copiedTypes(in Instr) {
	switch {
	case c.err != nil:
	case in.Op == OpTableInit:
		c.note(checkSame(c.tableType(in), c.m.Elems.At(in.Elem()).Type))
	case in.Op == OpTableCopy:
		c.note(checkSame(c.tableType(in), c.m.Tables.At(in.SourceTable()).Type))
	}
}

func (c *bodyChecker) tableType(in Instr) ValType { return c.m.Tables.At(in.Table()).Type }

func (c *bodyChecker) alignment(in Instr) {
	switch natural := in.Op.NaturalAlign(); {
	case in.Align() > natural:
		c.failf("alignment must not be larger than natural")
	case in.Align() < natural && in.Op.Effects()&Atomic != 0:
		c.failf("the alignment of an atomic access must be natural")
	}
}

func (c *bodyChecker) lane(lane, count uint8) {
	if lane >= count {
		c.failf("invalid lane index %d", lane)
	}
}

func (c *bodyChecker) label(target Label) {
	if uint(target) >= uint(len(c.frames)) && c.err == nil {
		c.failf("unknown label %d", target)
	}
}

func (c *bodyChecker) frame(target Label) *frame { return &c.frames[len(c.frames)-1-int(target)] }

func (c *bodyChecker) localType(id LocalID) ValType {
	if uint(id) < uint(len(c.signature.Params)) {
		return c.signature.Params[id]
	}
	if id < MaxLocals {
		if group, _ := slices.BinarySearch(c.localEnds, uint32(id)+1); group < len(c.localEnds) {
			return c.body.Locals[group].Type
		}
	}
	c.failf("unknown local %d", id)
	return NoType
}

func (c *bodyChecker) push(t ValType) { c.operands = append(c.operands, t) }

func (c *bodyChecker) pushAll(types []ValType) { c.operands = append(c.operands, types...) }

// pop removes an operand of the wanted type, or of any if that is NoType, and returns the type that it had.
func (c *bodyChecker) pop(want ValType) ValType {
	top := len(c.operands) - 1
	if top < c.floor {
		c.underflow(want)
		return NoType
	}
	got := c.operands[top]
	c.operands = c.operands[:top]
	if got != want && got != NoType && want != NoType && c.err == nil {
		c.err = checkSame(want, got)
	}
	return got
}

func (c *bodyChecker) underflow(want ValType) {
	if !c.frame(0).unreachable && c.err == nil {
		c.failf("type mismatch: expected %s, found nothing", cmp.Or(valTypeNames[want], "a value"))
	}
}

func (c *bodyChecker) popAll(types []ValType) {
	for i := len(types) - 1; i >= 0; i-- {
		c.pop(types[i])
	}
}

func (c *bodyChecker) open(op Op, params, results []ValType) {
	c.floor = len(c.operands)
	c.frames = append(c.frames, frame{params: params, results: results, height: c.floor, op: op})
	c.pushAll(params)
}

func (c *bodyChecker) close() frame {
	closed := *c.frame(0)
	c.popAll(closed.results)
	if extra := len(c.operands) - c.floor; extra > 0 {
		c.failf("type mismatch: %d more on the stack than the block's results %v", extra, closed.results)
	}
	if c.frames = c.frames[:len(c.frames)-1]; !c.done() {
		c.floor = c.frame(0).height
	}
	return closed
}

// leave makes the rest of the block unreachable.
func (c *bodyChecker) leave() {
	c.operands = c.operands[:c.floor]
	c.frame(0).unreachable = true
}

func (c *bodyChecker) control(in Instr) {
	switch in.Op {
	case OpBlock, OpLoop, OpIf:
		if in.Op == OpIf {
			c.pop(I32)
		}
		params, results := c.m.BlockSignature(in.BlockType())
		c.popAll(params)
		c.open(in.Op, params, results)
	case OpElse:
		if c.frame(0).op != OpIf {
			c.failf("there is no if to belong to")
		}
		closed := c.close()
		c.open(OpElse, closed.params, closed.results)
	case OpEnd:
		closed := c.close()
		if closed.op == OpIf && !slices.Equal(closed.params, closed.results) {
			c.failf("type mismatch: an if without else takes %v and leaves %v", closed.params, closed.results)
		}
		c.pushAll(closed.results)
	case OpBr:
		c.popAll(c.frame(in.Label()).carried())
		c.leave()
	case OpBrIf:
		c.pop(I32)
		carried := c.frame(in.Label()).carried()
		c.popAll(carried)
		c.pushAll(carried)
	case OpBrTable:
		c.brTable(c.body.Targets(in))
	case OpReturn:
		c.popAll(c.signature.Results)
		c.leave()
	case OpUnreachable:
		c.leave()
	}
}

func (c *bodyChecker) brTable(targets []Label) {
	c.pop(I32)
	arity, operands := len(c.frame(targets[0]).carried()), c.operands
	for _, target := range targets {
		carried := c.frame(target).carried()
		if len(carried) != arity {
			c.failf("type mismatch: one target takes %d values and another %d", arity, len(carried))
			return
		}
		c.popAll(carried)
		c.operands = operands
	}
	c.leave()
}

func (c *bodyChecker) call(in Instr) {
	var callee *FuncType
	if in.Op.Immediate() == ImmFunc {
		callee = c.m.Signature(in.Func())
	} else {
		callee = c.m.Types.At(in.Type())
		c.note(checkSame(FuncRef, c.tableType(in)))
		c.pop(I32)
	}
	c.popAll(callee.Params)
	if in.Op.Effects()&Control == 0 {
		c.pushAll(callee.Results)
		return
	}
	if !slices.Equal(callee.Results, c.signature.Results) {
		c.failf("type mismatch: the callee returns %v and the caller %v", callee.Results, c.signature.Results)
	}
	c.leave()
}

// polymorphic checks the remaining operations whose signature is not fixed.
func (c *bodyChecker) polymorphic(in Instr) {
	switch in.Op {
	case OpLocalGet:
		c.push(c.localType(in.Local()))
	case OpLocalSet:
		c.pop(c.localType(in.Local()))
	case OpLocalTee:
		t := c.localType(in.Local())
		c.pop(t)
		c.push(t)
	case OpGlobalGet:
		c.push(c.m.Globals.At(in.Global()).Type)
	case OpGlobalSet:
		g := c.m.Globals.At(in.Global())
		if !g.Mutable {
			c.failf("global %d is immutable", in.Global())
		}
		c.pop(g.Type)
	case OpDrop:
		c.pop(NoType)
	case OpSelect:
		c.pop(I32)
		t := c.pop(NoType)
		if t = cmp.Or(c.pop(t), t); t.IsRef() {
			c.failf("type mismatch: a select of references must state its type")
		}
		c.push(t)
	case OpSelectTyped:
		c.popAll([]ValType{in.ValType(), in.ValType(), I32})
		c.push(in.ValType())
	case OpRefNull:
		c.push(in.ValType())
	case OpRefIsNull:
		if t := c.pop(NoType); t != NoType && !t.IsRef() {
			c.failf("type mismatch: expected a reference, found %v", t)
		}
		c.push(I32)
	case OpTableGet:
		c.pop(I32)
		c.push(c.tableType(in))
	case OpTableSet:
		c.popAll([]ValType{I32, c.tableType(in)})
	case OpTableGrow:
		c.popAll([]ValType{c.tableType(in), I32})
		c.push(I32)
	case OpTableFill:
		c.popAll([]ValType{I32, c.tableType(in), I32})
	default:
		c.failf("unknown operation")
	}
}
