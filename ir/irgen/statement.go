package irgen

import (
	"math"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

var floatFormats = [...]apfloat.Format{apfloat.Half, apfloat.Single, apfloat.Double}

func (g *generator) statement() {
	t := pick(g, g.types...)
	switch kind := g.IntN(20); {
	case kind < 4:
		g.access()
	case kind < 5:
		g.call()
	case kind < 7:
		g.keep(g.choice(t))
	case kind < 8 && g.chance(2):
		g.keep(g.Freeze(g.operand(t)))
	case t.IsFloat():
		g.keep(g.floatOperation(t))
	case t.IsVector() && g.chance(2):
		g.keep(g.laneOperation(t))
	case t.IsBool() && g.chance(2):
		g.keep(g.condition(pick(g, g.word(), g.types[3])))
	case kind < 10 && !t.IsVector():
		g.keep(g.conversion(t))
	case kind < 12:
		g.keep(g.intrinsic(t))
	default:
		g.keep(g.binary(t))
	}
}

// flag sometimes gives v some of the flags that it can have, of those with an exact meaning.
func (g *generator) flag(v *ir.Value) *ir.Value {
	if v.IsInstruction() && g.chance(3) {
		v.SetFlags(v.AllowedFlags() & (ir.PoisonFlags | ir.NoSignedZeros) & ir.Flags(g.Uint32()))
	}
	return v
}

func (g *generator) binary(t *ir.Type) *ir.Value {
	op := pick(g, ir.OpAdd, ir.OpAdd, ir.OpSub, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpAnd, ir.OpOr, ir.OpOr, ir.OpXor, ir.OpXor,
		ir.OpShl, ir.OpLShr, ir.OpAShr, pick(g, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem))
	x, y := g.operand(t), g.second(t)
	switch {
	case op.IsShift() && !g.chance(4):
		y = ir.ConstInt(t, int64(g.IntN(t.Width())))
	case op.IsDivRem() && (y.IsZero() || !y.IsConstant() && g.chance(2)):
		y = g.Or(y, ir.ConstInt(t, 1))
	case !op.IsDivRem() && g.chance(6):
		x, y = y, x
	}
	return g.flag(g.Binary(op, x, y))
}

// condition compares values of type t.
func (g *generator) condition(t *ir.Type) *ir.Value {
	p := ir.EQ + ir.Predicate(g.IntN(int(ir.SLE-ir.EQ)+1))
	if t.IsFloat() {
		p = ir.Predicate(g.IntN(int(ir.FloatTrue) + 1))
	} else if g.chance(4) {
		p = pick(g, ir.EQ, ir.NE)
	}
	c := g.Cmp(p, g.operand(t), g.second(t))
	if g.chance(3) {
		g.flag(c)
	}
	return c
}

func (g *generator) choice(t *ir.Type) *ir.Value {
	if g.chance(2) {
		return g.flag(g.Select(g.operand(g.module.Int(1)), g.operand(t), g.second(t)))
	}
	c := g.condition(t)
	if !t.IsVector() {
		g.keep(c)
	}
	arms := []*ir.Value{c.Operand(0), c.Operand(1), g.second(t)}
	return g.flag(g.Select(c, pick(g, arms...), pick(g, arms...)))
}

func (g *generator) conversion(to *ir.Type) *ir.Value {
	from := pick(g, g.types...)
	switch {
	case from.IsFloat():
		return g.Cast(pick(g, ir.OpFPToSI, ir.OpFPToUI), g.operand(from), to)
	case from.IsVector() || from == to: // there and back
		narrow := g.flag(g.Resize(g.binary(to), g.module.Int(1+g.IntN(to.Width()+8)), g.chance(2)))
		return g.flag(g.Resize(narrow, to, g.chance(2)))
	}
	return g.flag(g.Resize(g.operand(from), to, g.chance(2)))
}

func (g *generator) intrinsic(t *ir.Type) *ir.Value {
	x := g.operand(t)
	switch g.IntN(6) {
	case 0:
		return g.callIntrinsic(pick(g, intrinsic.Abs, intrinsic.Ctlz, intrinsic.Cttz), x, g.module.Bool(g.chance(3)))
	case 1:
		return g.callIntrinsic(pick(g, intrinsic.Ctpop, intrinsic.BitReverse), x)
	case 2:
		return g.callIntrinsic(pick(g, intrinsic.FShl, intrinsic.FShr), x, pick(g, x, g.operand(t)), g.second(t))
	case 3:
		pair := g.callIntrinsic(pick(g, intrinsic.SAddWithOverflow, intrinsic.UAddWithOverflow, intrinsic.SSubWithOverflow,
			intrinsic.USubWithOverflow, intrinsic.SMulWithOverflow, intrinsic.UMulWithOverflow), x, g.second(t))
		g.keep(g.ExtractValue(pair, 1))
		return g.ExtractValue(pair, 0)
	}
	return g.callIntrinsic(pick(g, intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax, intrinsic.SAddSat,
		intrinsic.UAddSat, intrinsic.SSubSat, intrinsic.USubSat, pick(g, intrinsic.SShlSat, intrinsic.UShlSat)), x, g.second(t))
}

// callIntrinsic calls an intrinsic that is overloaded on the type of its first argument.
func (g *generator) callIntrinsic(id intrinsic.ID, args ...*ir.Value) *ir.Value {
	return g.Call(g.module.Intrinsic(id, args[0].Type()), args...).Value
}

func (g *generator) laneOperation(t *ir.Type) *ir.Value {
	lanes := int(t.Len())
	index := ir.ConstInt(g.module.Int(32), int64(g.IntN(lanes)))
	switch g.IntN(4) {
	case 0:
		return g.ExtractElement(g.operand(t), index)
	case 1:
		return g.InsertElement(g.operand(t), g.second(t.Elem()), index)
	case 2:
		return g.callIntrinsic(pick(g, intrinsic.VectorReduceAdd, intrinsic.VectorReduceOr, intrinsic.VectorReduceSMax), g.operand(t))
	}
	mask := make([]int, lanes)
	for i := range mask {
		mask[i] = g.IntN(2*lanes+1) - 1
	}
	return g.ShuffleVector(g.operand(t), g.second(t), g.module.ShuffleMask(mask...))
}

func (g *generator) floatConstant(t *ir.Type) *ir.Value {
	return ir.ConstFloat(t, pick(g, 0, math.Copysign(0, -1), 1, -1, 2, 0.5, 3, 0.1, math.Inf(1), math.Inf(-1), math.NaN()))
}

func (g *generator) floatOperation(t *ir.Type) *ir.Value {
	x := g.operand(t)
	switch g.IntN(8) {
	case 0:
		return g.flag(g.FNeg(x))
	case 1:
		return g.Cast(pick(g, ir.OpSIToFP, ir.OpUIToFP), g.operand(g.word()), t)
	case 2:
		return g.flag(g.callIntrinsic(pick(g, intrinsic.FAbs, intrinsic.FAbs, intrinsic.Floor, intrinsic.Trunc, intrinsic.Round), x))
	case 3:
		return g.flag(g.callIntrinsic(pick(g, intrinsic.CopySign, intrinsic.MinNum, intrinsic.Maximum), x, g.second(t)))
	case 4:
		return g.condition(t)
	}
	return g.flag(g.Binary(pick(g, ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv), x, g.second(t)))
}

// slot returns the address of an element of an array.
func (g *generator) slot() *ir.Value {
	array, wide := pick(g, g.arrays...), g.module.Int(64)
	if g.chance(10) {
		array = g.Select(g.operand(g.module.Int(1)), array, pick(g, g.arrays...))
	}
	index := ir.ConstInt(wide, int64(g.IntN(slots)))
	switch {
	case g.chance(3):
		return array
	case g.chance(5):
		index = g.And(g.Resize(g.operand(g.word()), wide, false), ir.ConstInt(wide, slots-1))
	}
	return g.GEP(g.word(), array, index).SetFlags(pick(g, 0, ir.InBounds|ir.NUSW, ir.InBounds|ir.NUSW|ir.NUW))
}

func (g *generator) access() {
	t := g.word()
	if t.Width()%8 == 0 && g.chance(6) {
		t = g.module.Int(8)
	}
	size := ir.ConstUint(g.module.Int(64), g.word().Size()*uint64(1+g.IntN(slots)))
	switch ptr := g.module.Ptr(); g.IntN(12) {
	case 0:
		move := g.module.Intrinsic(intrinsic.Memmove, ptr, ptr, size.Type())
		g.Call(move, pick(g, g.arrays...), pick(g, g.arrays...), size, g.module.Bool(false))
	case 1:
		set := g.module.Intrinsic(intrinsic.Memset, ptr, size.Type())
		g.Call(set, pick(g, g.arrays...), ir.Zero(g.module.Int(8)), size, g.module.Bool(false))
	case 2, 3, 4, 5, 6:
		g.Store(g.second(t), g.slot())
	default:
		g.keep(g.Load(t, g.slot()))
	}
}

func (g *generator) call() {
	callee := pick(g, g.callees...)
	var args []*ir.Value
	for _, t := range callee.Signature().Params() {
		if t.IsPointer() {
			args = append(args, pick(g, g.arrays...))
		} else {
			args = append(args, g.second(t))
		}
	}
	if call := g.Call(callee, args...); call.HasResult() {
		g.keep(call.Value)
	}
}
