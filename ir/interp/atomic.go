package interp

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

func (m *Machine) compareExchange(inst *ir.Value, p, expected, replacement Value) Value {
	o, offset := m.access(p, m.sizeOf(expected.typ), inst.Align(), writing)
	old := o.read(offset, expected.typ)
	success := m.compare(ir.EQ, 0, m.module.Int(1), old, expected)
	if inst.HasMark(ir.MarkWeak) {
		m.choices |= EnvironmentChoice // it might have failed for no reason
	}
	o.write(offset, m.selectValue(success, replacement, old))
	return Aggregate(inst.Type(), []Value{old, success})
}

var (
	modifyingOps = map[ir.RMWOp]ir.Opcode{
		ir.RMWAdd: ir.OpAdd, ir.RMWSub: ir.OpSub, ir.RMWAnd: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor,
		ir.RMWFAdd: ir.OpFAdd, ir.RMWFSub: ir.OpFSub,
	}
	modifyingIntrinsics = map[ir.RMWOp]intrinsic.ID{
		ir.RMWMax: intrinsic.SMax, ir.RMWMin: intrinsic.SMin, ir.RMWUMax: intrinsic.UMax, ir.RMWUMin: intrinsic.UMin,
		ir.RMWFMax: intrinsic.MaxNum, ir.RMWFMin: intrinsic.MinNum,
		ir.RMWFMaximum: intrinsic.Maximum, ir.RMWFMinimum: intrinsic.Minimum, ir.RMWUSubSat: intrinsic.USubSat,
	}
)

// modify returns what an atomicrmw stores.
func (m *Machine) modify(op ir.RMWOp, old, v Value) Value {
	if op == ir.RMWXchg {
		return v
	}
	if opcode, ok := modifyingOps[op]; ok {
		return m.binary(opcode, 0, old, v)
	}
	if id, ok := modifyingIntrinsics[op]; ok {
		return m.lanewise(id, 0, v.typ, []Value{old, v})
	}
	if old.poison || v.poison {
		return Poison(v.typ)
	}
	a, b := m.use(old), m.use(v)
	switch {
	case op == ir.RMWNand:
		a = a.And(b).Not()
	case op == ir.RMWUIncWrap && a.Uge(b):
		return Zero(v.typ)
	case op == ir.RMWUIncWrap:
		a = a.Inc()
	case op == ir.RMWUDecWrap:
		a = a.Dec().UMin(b)
	case op == ir.RMWUSubCond && a.Uge(b):
		a = a.Sub(b)
	}
	return Scalar(v.typ, a)
}
