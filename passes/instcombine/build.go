package instcombine

// Unlike the builder's, these return an existing value or a constant where one will do.

import (
	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// moveTo makes the place before an instruction the one at which to build and to ask.
func (c *combiner) moveTo(at *ir.Value) {
	c.b.MoveBefore(at)
	c.facts = c.facts.At(at)
	c.simplify = simplify.From(c.facts)
}

func (c *combiner) binary(op ir.Opcode, flags ir.Flags, x, y *ir.Value) *ir.Value {
	if v := c.simplify.Binary(op, flags, x, y); v != nil {
		return v
	}
	return c.b.Binary(op, x, y).SetFlags(flags)
}

func (c *combiner) withInt(op ir.Opcode, x *ir.Value, y apint.Int) *ir.Value {
	return c.binary(op, 0, x, ir.ConstAPInt(x.Type(), y))
}

func (c *combiner) compare(pred ir.Predicate, x, y *ir.Value) *ir.Value {
	if v := c.simplify.Compare(pred, 0, x, y); v != nil {
		return v
	}
	return c.b.Cmp(pred, x, y)
}

func (c *combiner) compareWith(pred ir.Predicate, x *ir.Value, y apint.Int) *ir.Value {
	return c.compare(pred, x, ir.ConstAPInt(x.Type(), y))
}

func (c *combiner) cast(op ir.Opcode, x *ir.Value, to *ir.Type) *ir.Value {
	if x.Type() == to {
		return x
	}
	if v := c.simplify.Cast(op, 0, x, to); v != nil {
		return v
	}
	return c.b.Cast(op, x, to)
}

// resize truncates an integer, or extends it by ext.
func (c *combiner) resize(ext ir.Opcode, x *ir.Value, to *ir.Type) *ir.Value {
	if to.Width() < x.Type().Width() {
		ext = ir.OpTrunc
	}
	return c.cast(ext, x, to)
}

// reinterpret gives the bits of x another type of their size.
func (c *combiner) reinterpret(x *ir.Value, to *ir.Type) *ir.Value {
	switch from := x.Type(); {
	case from == to:
		return x
	case from.Scalar().IsPointer() && !to.Scalar().IsPointer():
		return c.cast(ir.OpBitCast, c.cast(ir.OpPtrToInt, x, from.IntPtrType()), to)
	case to.Scalar().IsPointer() && !from.Scalar().IsPointer():
		return c.cast(ir.OpIntToPtr, c.cast(ir.OpBitCast, x, to.IntPtrType()), to)
	}
	return c.cast(ir.OpBitCast, x, to)
}

func (c *combiner) not(x *ir.Value) *ir.Value {
	return c.binary(ir.OpXor, 0, x, ir.AllOnes(x.Type()))
}

// negatedIf returns the condition x, or its inverse.
func (c *combiner) negatedIf(negate bool, x *ir.Value) *ir.Value {
	if negate {
		return c.not(x)
	}
	return x
}

func (c *combiner) choose(cond, t, f *ir.Value) *ir.Value {
	if v := c.simplify.Select(0, cond, t, f); v != nil {
		return v
	}
	return c.b.Select(cond, t, f)
}

// reselect makes a select with the condition and the branch weights of like.
func (c *combiner) reselect(like, t, f *ir.Value) *ir.Value {
	made := c.b.Select(like.Operand(0), t, f)
	made.CopyMetadata(like, ir.MDProf, ir.MDUnpredictable)
	return made
}

// intrinsic calls one that is overloaded on the type of its first argument.
func (c *combiner) intrinsic(id intrinsic.ID, flags ir.Flags, args ...*ir.Value) *ir.Value {
	return c.b.Intrinsic(id, []*ir.Type{args[0].Type()}, args...).SetFlags(flags)
}

func (c *combiner) fneg(flags ir.Flags, x *ir.Value) *ir.Value {
	if v := c.simplify.FNeg(flags, x); v != nil {
		return v
	}
	return c.b.FNeg(x).SetFlags(flags)
}

// frozen returns a value that all its users see alike, and that is x wherever x is defined.
func (c *combiner) frozen(x *ir.Value) *ir.Value {
	if c.facts.NeverUndefOrPoison(x) {
		return x
	}
	return c.b.Freeze(x)
}

// steady returns a value that is x, and the same for two uses.
func (c *combiner) steady(x *ir.Value) *ir.Value {
	if c.facts.NeverUndef(x) {
		return x
	}
	return c.b.Freeze(x)
}

// ptrAdd returns the address that is offset bytes past base.
func (c *combiner) ptrAdd(flags ir.Flags, base *ir.Value, offset int64) *ir.Value {
	return c.gep(flags, base.Module().Int(8), base, ir.ConstInt(base.Type().IndexType().Scalar(), offset))
}

func (c *combiner) gep(flags ir.Flags, source *ir.Type, base *ir.Value, indices ...*ir.Value) *ir.Value {
	if v := c.simplify.GEP(flags, source, base, indices...); v != nil {
		return v
	}
	return c.b.GEP(source, base, indices...).SetFlags(flags)
}

// remake inserts a copy of v with other leading operands. Its type is t.
func (c *combiner) remake(v *ir.Value, t *ir.Type, operands ...*ir.Value) *ir.Value {
	switch op := v.Op(); {
	case t == v.Type() && operands[0].Type() == v.Operand(0).Type():
		made := v.Clone().SetName("")
		for i, operand := range operands {
			made.SetOperand(i, operand)
		}
		return c.b.Insert(made)
	case op.IsCompare():
		return c.b.Cmp(v.Predicate(), operands[0], operands[1]).SetFlags(v.Flags())
	case op == ir.OpCall:
		return c.intrinsic(v.Intrinsic(), v.Flags(), operands...)
	}
	return c.b.Insert(c.f.Arena().NewInstr(v.Op(), t, operands...).SetFlags(v.Flags()))
}

// losslessTrunc returns the constant of type t that ext turns into k, or nil.
func losslessTrunc(ext ir.Opcode, k *ir.Value, t *ir.Type) *ir.Value {
	if !k.IsPlainConstant() {
		return nil
	}
	trunc := ir.OpTrunc
	if ext == ir.OpFPExt {
		trunc = ir.OpFPTrunc
	}
	if narrow := fold.Cast(trunc, 0, k, t); narrow != nil && fold.Cast(ext, 0, narrow, k.Type()) == k {
		return narrow
	}
	return nil
}

func pick[T any](condition bool, ifTrue, ifFalse T) T {
	if condition {
		return ifTrue
	}
	return ifFalse
}

// soleUse reports whether v is an operation op with one use.
func soleUse(v *ir.Value, op ir.Opcode) bool { return v.Op() == op && v.HasOneUse() }

// soleCall reports whether v calls an intrinsic and has one use.
func soleCall(v *ir.Value, id intrinsic.ID) bool { return v.Intrinsic() == id && v.HasOneUse() }

func isBool(v *ir.Value) bool    { return v.Type().Scalar().IsBool() }
func isInteger(v *ir.Value) bool { return v.Type().Scalar().IsInt() }
