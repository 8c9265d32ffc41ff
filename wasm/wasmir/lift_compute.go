package wasmir

import (
	"encoding/binary"
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/wasm"
)

// compute lifts an instruction that has to do with neither control nor locals.
func (l *lifter) compute(in wasm.Instr) {
	params, result, _ := in.Op.Signature()
	switch op := in.Op; op {
	case wasm.OpI32Const, wasm.OpI64Const:
		l.push(ir.ConstUint(l.typeOf(result), in.Bits()))
	case wasm.OpF32Const, wasm.OpF64Const:
		t := l.typeOf(result)
		l.push(ir.ConstAPFloat(t, apfloat.FromBits(t.Format(), in.Bits(), 0)))
	case wasm.OpV128Const:
		l.pushVector(l.body.Vector(in))
	case wasm.OpRefNull:
		l.push(ir.Zero(l.typeOf(in.ValType())))
	case wasm.OpRefIsNull:
		l.callOperation(operation{Instr: wasm.TypeInstr(op, valTypeOf(l.top(1)[0].Type()))})
	case wasm.OpI8x16Shuffle:
		l.callOperation(operation{wasm.Plain(op), l.body.Vector(in)})
	case wasm.OpSelect, wasm.OpSelectTyped:
		condition, isInverted := l.popCondition()
		arms := l.popMany(2)
		if isInverted {
			slices.Reverse(arms)
		}
		l.push(l.b.Select(condition, arms[0], arms[1]))
	case wasm.OpI32Eqz, wasm.OpI64Eqz:
		l.push(l.isZero(l.popAsIs()))
	case wasm.OpI32Extend8S, wasm.OpI64Extend8S:
		l.extend(8)
	case wasm.OpI32Extend16S, wasm.OpI64Extend16S:
		l.extend(16)
	case wasm.OpI64Extend32S:
		l.extend(32)
	case wasm.OpGlobalGet:
		l.getGlobal(in.Global())
	case wasm.OpGlobalSet:
		if v, g := l.pop(), l.globals[in.Global()]; g.address != nil {
			l.b.Store(v, g.address).SetMark(ir.MarkVolatile, g.mayAlias)
		}
	default:
		switch {
		case op >= wasm.OpI32Load && op <= wasm.OpI64Store32:
			l.access(in)
		case int(op) < len(counterparts) && counterparts[op] != counterpart{} && !l.mayTrap(op):
			v := l.numeric(counterparts[op], l.popMany(len(params)), l.typeOf(result))
			if quietsNaN(op) { // LLVM's own arithmetic may pass a signaling NaN through
				v = l.b.Intrinsic(intrinsic.Canonicalize, []*ir.Type{v.Type()}, v).Value
			}
			l.push(v)
		default:
			l.callOperation(operation{Instr: in})
		}
	}
}

func (l *lifter) pushVector(bytes [16]byte) {
	low, high := binary.LittleEndian.Uint64(bytes[:]), binary.LittleEndian.Uint64(bytes[8:])
	l.push(ir.ConstAggregate(l.typeOf(wasm.V128), ir.ConstUint(l.i64, low), ir.ConstUint(l.i64, high)))
}

func (l *lifter) extend(width int) {
	x := l.pop()
	l.push(l.b.SExt(l.b.Trunc(x, l.module.Int(width)), x.Type()))
}

// mayTrap reports whether op is a division by what is not known to be harmless.
func (l *lifter) mayTrap(op wasm.Op) bool {
	if op.Effects()&wasm.Traps == 0 {
		return false
	}
	divisor, known := l.top(1)[0].Int64()
	return !known || divisor == 0 || divisor == -1
}

func (l *lifter) numeric(c counterpart, args []*ir.Value, result *ir.Type) *ir.Value {
	x := args[0]
	switch {
	case c.op == ir.OpICmp:
		return l.compare(c.predicate, x, args[1])
	case c.op == ir.OpFNeg:
		return l.b.FNeg(x)
	case c.op == ir.OpTrunc || c.op == ir.OpZExt:
		return l.resize(x, result)
	case c.op.IsCast():
		return l.b.Cast(c.op, x, result)
	case c.op.IsShift():
		mask := uint64(result.Width() - 1)
		if amount, known := args[1].Uint64(); known {
			return l.b.Binary(c.op, x, ir.ConstUint(result, amount&mask))
		}
		return l.b.Binary(c.op, x, l.b.And(args[1], ir.ConstUint(result, mask)))
	case c.op.IsBinary():
		return l.binary(c.op, x, args[1])
	case c.intrinsic == intrinsic.Ctlz || c.intrinsic == intrinsic.Cttz:
		args = []*ir.Value{x, l.module.Bool(false)}
	case c.intrinsic == intrinsic.FShl || c.intrinsic == intrinsic.FShr:
		args = []*ir.Value{x, x, args[1]}
	}
	return l.b.Intrinsic(c.intrinsic, []*ir.Type{result}, args...).Value
}

// derived is what has been made of a value since control last merged. Using it again spares the passes
// the commonest repetitions.
type derived struct {
	stretch          int
	resized, pointer *ir.Value
	checked          uint64 // the bytes at this address that are in bounds
}

func (l *lifter) derivedFrom(v *ir.Value) *derived {
	if !v.IsLocal() {
		l.underived = derived{}
		return &l.underived
	}
	d := l.derived.At(v)
	if d.stretch != l.stretch {
		*d = derived{stretch: l.stretch}
	}
	return d
}

func (l *lifter) getGlobal(id wasm.GlobalID) {
	switch g := l.globals[id]; {
	case g.constant == nil:
		load := l.b.Load(l.typeOf(l.source.Globals.At(id).Type), g.address)
		load.SetMark(ir.MarkVolatile, g.mayAlias)
		l.push(load)
	case g.constant.Op == wasm.OpV128Const:
		l.pushVector(g.constant.Vector)
	default:
		l.compute(g.constant.Instr)
	}
}

// access lifts a load or store of a number to a check of its bounds and a plain access.
func (l *lifter) access(in wasm.Instr) {
	params, result, _ := in.Op.Signature()
	args := l.popMany(len(params))
	pointer := l.pointerTo(args[0], uint64(in.Offset()), uint64(in.Op.Width()))
	stored := l.module.Int(8 * in.Op.Width())
	if result == wasm.NoType {
		if v := args[1]; v.Type().IsInt() {
			args[1] = l.b.Resize(v, stored, false)
		}
		l.b.Store(args[1], pointer).SetAlign(1)
	} else if t := l.typeOf(result); t.IsInt() {
		l.push(l.b.Resize(l.b.Load(stored, pointer).SetAlign(1), t, loadsSigned(in.Op)))
	} else {
		l.push(l.b.Load(t, pointer).SetAlign(1))
	}
}

// pointerTo checks that size bytes at an address plus an offset are in bounds, and returns their place.
func (l *lifter) pointerTo(address *ir.Value, offset, size uint64) *ir.Value {
	if c, known := address.Uint64(); known && c+offset+size <= l.minMemory {
		return ir.ConstGEP(0, l.module.Int(8), l.memory, ir.ConstUint(l.i32, c+offset))
	}
	d := l.derivedFrom(address)
	if offset+size > d.checked {
		d.checked = offset + size
		check := l.b.Call(l.check, address, ir.ConstUint(l.i64, d.checked))
		check.SetTail(ir.Tail)
		l.checks = append(l.checks, check.Value)
	}
	if offset == 0 && address.Op() == ir.OpAdd && address.Operand(1).Op() == ir.OpConstInt {
		return l.field(l.pointerAt(address.Operand(0)), address.Operand(1), 0)
	} else if offset == 0 {
		return l.pointerAt(address)
	}
	return l.field(l.pointerAt(address), ir.ConstUint(l.i32, offset), ir.NUW)
}

func (l *lifter) pointerAt(address *ir.Value) *ir.Value {
	d := l.derivedFrom(address)
	if d.pointer == nil {
		d.pointer = l.b.PtrAdd(l.memory, address)
	}
	return d.pointer
}

// A field is a pointer plus a constant.
type field struct {
	sum     *ir.Value
	stretch int
}

// field returns pointer + offset, which it has often made a moment ago.
func (l *lifter) field(pointer, offset *ir.Value, flags ir.Flags) *ir.Value {
	bytes, _ := offset.Uint64()
	recent := &l.fields[(bytes/4+31*uint64(pointer.ID()))%uint64(len(l.fields))]
	if v := recent.sum; recent.stretch != l.stretch || v.Operand(0) != pointer || v.Operand(1) != offset || v.Flags() != flags {
		*recent = field{l.b.PtrAdd(pointer, offset).SetFlags(flags), l.stretch}
	}
	return recent.sum
}

// loadsSigned tells the narrow loads apart, which the binary format lists signed and unsigned in turn.
func loadsSigned(op wasm.Op) bool {
	return op >= wasm.OpI32Load8S && op <= wasm.OpI64Load32U && (op-wasm.OpI32Load8S)%2 == 0
}

// removeCoveredChecks leaves the passes free to treat the accesses that cannot trap like any others.
func (l *lifter) removeCoveredChecks() {
	l.bounds.reset(&l.dom, l.minMemory)
	for _, check := range l.checks {
		if !l.bounds.learn(check) {
			check.Erase()
		}
	}
}
