package instcombine

// A call of the C library is replaced by its result, by an intrinsic, or by a cheaper call. The functions
// here return what the call gives, or the call itself where nothing needs that, after building whatever
// has its effects.

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/ir/target"
)

var libraryCalls = map[target.LibID]rewrite{
	"strlen": do.strlen, "strnlen": do.strnlen, "strcmp": do.strcmp, "strncmp": do.strncmp, "memcmp": do.memcmp, "bcmp": do.bcmp,
	"strchr": do.strchr, "strrchr": do.strrchr, "memchr": do.memchr, "memrchr": do.memrchr,
	"strstr": do.strstr, "strspn": do.strspn, "strcspn": do.strcspn, "strpbrk": do.strpbrk,
	"atoi": do.atoi, "atol": do.atoi, "atoll": do.atoi, "strtol": do.strtol, "strtoll": do.strtol, "strtoul": do.strtol, "strtoull": do.strtol,

	"memcpy": do.memcpy, "memmove": do.memmove, "memset": do.memset, "mempcpy": do.mempcpy, "bcopy": do.bcopy, "bzero": do.bzero,
	"strcpy": do.strcpy, "stpcpy": do.stpcpy, "strncpy": do.strncpy, "strcat": do.strcat,
	"__memcpy_chk": fortified(do.memcpy), "__memmove_chk": fortified(do.memmove), "__memset_chk": fortified(do.memset),
	"__mempcpy_chk": fortified(do.mempcpy), "__strncpy_chk": fortified(do.strncpy), "__strcpy_chk": do.checkedStrcpy,

	"printf": do.printf, "fprintf": do.fprintf, "sprintf": do.sprintf, "snprintf": do.snprintf, "fputs": do.fputs, "fwrite": do.fwrite,

	"abs": do.abs, "labs": do.abs, "llabs": do.abs, "ffs": do.ffs, "ffsl": do.ffs, "ffsll": do.ffs,
	"isdigit": do.isdigit, "isascii": do.isascii, "toascii": do.toascii,

	"fabs": asIntrinsic(intrinsic.FAbs), "copysign": asIntrinsic(intrinsic.CopySign), "floor": asIntrinsic(intrinsic.Floor),
	"ceil": asIntrinsic(intrinsic.Ceil), "trunc": asIntrinsic(intrinsic.Trunc), "round": asIntrinsic(intrinsic.Round),
	"roundeven": asIntrinsic(intrinsic.RoundEven), "rint": asIntrinsic(intrinsic.Rint), "nearbyint": asIntrinsic(intrinsic.NearbyInt),
	"fmin": asIntrinsic(intrinsic.MinNum), "fmax": asIntrinsic(intrinsic.MaxNum), "sqrt": do.sqrt, "pow": do.pow,
	"cos": do.evenFunction, "cosh": do.evenFunction,
}

func (c *combiner) simplifyLibraryCall(v *ir.Value) *ir.Value {
	call := ir.Call{Value: v}
	if v.Op() != ir.OpCall || call.Target() == nil || !call.Target().IsDeclaration() {
		return nil
	}
	fn := c.library.Called(v)
	if fn == nil || call.HasBundles() || call.Has(ir.AttrStrictFP) || call.Conv() != ir.ConvC || call.Tail() == ir.NoTail {
		return nil
	}
	var result *ir.Value
	if simplify := libraryCalls[fn.ID]; simplify != nil {
		result = simplify(c, v)
	}
	if result == nil {
		return nil
	}
	c.ctx.Count("library calls simplified", 1)
	if result == v {
		return c.erase(v)
	}
	return c.replace(v, result)
}

// callLibrary calls a function of the C library, or returns nil if that may not be done here.
func (c *combiner) callLibrary(name string, result *ir.Type, args ...*ir.Value) *ir.Value {
	types := make([]*ir.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	callee := c.library.Declare(c.f, name, ir.FuncOf(result, types...))
	if callee == nil || callee == c.f || callee.Conv != ir.ConvC {
		return nil
	}
	return c.b.Call(callee, args...).Value
}

// done returns the result of a call that was rewritten, unless making its replacement failed.
func done(replacement, result *ir.Value) *ir.Value { return pick(replacement != nil, result, nil) }

func (c *combiner) size(n int) *ir.Value { return ir.ConstInt(c.library.Size(), int64(n)) }

// sizeIn returns a constant count, or the largest int for one beyond that.
func sizeIn(v *ir.Value) (n int, ok bool) {
	k, ok := v.Int()
	return k.Limited(1<<31 - 1), ok
}

func (c *combiner) abs(v *ir.Value) *ir.Value {
	return c.intrinsic(intrinsic.Abs, 0, v.Operand(0), v.Module().Bool(true))
}

func (c *combiner) ffs(v *ir.Value) *ir.Value {
	x := c.frozen(v.Operand(0))
	position := c.binary(ir.OpAdd, 0, c.intrinsic(intrinsic.Cttz, 0, x, v.Module().Bool(true)), ir.ConstInt(x.Type(), 1))
	return c.choose(c.compare(ir.EQ, x, ir.Zero(x.Type())), ir.Zero(v.Type()), c.resize(ir.OpZExt, position, v.Type()))
}

func (c *combiner) isdigit(v *ir.Value) *ir.Value {
	t := v.Type()
	return c.cast(ir.OpZExt, c.compare(ir.ULT, c.binary(ir.OpAdd, 0, v.Operand(0), ir.ConstInt(t, -'0')), ir.ConstInt(t, 10)), t)
}

func (c *combiner) isascii(v *ir.Value) *ir.Value {
	return c.cast(ir.OpZExt, c.compare(ir.ULT, v.Operand(0), ir.ConstInt(v.Type(), 128)), v.Type())
}

func (c *combiner) toascii(v *ir.Value) *ir.Value {
	return c.binary(ir.OpAnd, 0, v.Operand(0), ir.ConstInt(v.Type(), 127))
}

// asIntrinsic is for a function that never fails.
func asIntrinsic(id intrinsic.ID) rewrite {
	return func(c *combiner, v *ir.Value) *ir.Value {
		return c.intrinsic(id, v.Flags(), ir.Call{Value: v}.AppendArgs(nil)...)
	}
}

func maySetErrno(call *ir.Value) bool { return call.MayWrite() }

func (c *combiner) sqrt(v *ir.Value) *ir.Value {
	if maySetErrno(v) && !c.facts.NeverIn(v.Operand(0), ir.FPNegInf|ir.FPNegNormal|ir.FPNegSubnormal) {
		return nil
	}
	return c.intrinsic(intrinsic.Sqrt, v.Flags(), v.Operand(0))
}

// pow is also the rewrite of llvm.pow.
func (c *combiner) pow(v *ir.Value) *ir.Value {
	x, y := v.Operand(0), v.Operand(1)
	is := func(k *ir.Value, want float64) bool { return k == ir.ConstFloat(v.Type(), want) }
	one := ir.ConstFloat(v.Type(), 1)
	switch {
	case x == one || y.IsConstant() && c.facts.NeverIn(y, ir.FPAll&^ir.FPZero):
		return one
	case y == one:
		return x
	case maySetErrno(v):
		return nil
	case is(y, 2):
		x = c.steady(x)
		return c.binary(ir.OpFMul, v.Flags(), x, x)
	case is(y, -1):
		return c.binary(ir.OpFDiv, v.Flags(), one, x)
	case is(y, 0.5) && v.HasFlags(ir.NoSignedZeros|ir.NoInfs):
		return c.intrinsic(intrinsic.Sqrt, v.Flags(), x)
	case is(x, 2) && c.library.Has(c.f, "exp2"):
		return c.intrinsic(intrinsic.Exp2, v.Flags(), y)
	}
	return nil
}

// evenFunction drops a change of sign from the argument. It is also the rewrite of llvm.cos.
func (c *combiner) evenFunction(v *ir.Value) *ir.Value {
	if x := v.Operand(0); x.Op() == ir.OpFNeg || x.Intrinsic() == intrinsic.FAbs || x.Intrinsic() == intrinsic.CopySign {
		made := c.remake(v, v.Type(), x.Operand(0))
		ir.Call{Value: made}.RemoveAttrs(ir.OnParam(0), ir.AttrNoFPClass)
		return made
	}
	return nil
}

// narrowLibraryCall calls the form for float of a function that may be approximated, where its arguments
// and its result are no more precise.
func (c *combiner) narrowLibraryCall(v *ir.Value) *ir.Value {
	wide, t := v.Operand(0), v.Type()
	if !soleUse(wide, ir.OpCall) || !wide.HasFlags(ir.ApproxFunc|ir.NoInfs) || (ir.Call{Value: wide}).Has(ir.AttrStrictFP) {
		return nil
	}
	fn := c.library.Called(wide)
	if fn == nil || (ir.Call{Value: wide}).HasBundles() {
		return nil
	}
	args := ir.Call{Value: wide}.AppendArgs(nil)
	for i, arg := range args {
		if arg.Type() != wide.Type() {
			return nil
		} else if args[i] = beforeExtension(ir.OpFPExt, arg, t); args[i] == nil {
			return nil
		}
	}
	c.moveTo(wide)
	narrow := c.callLibrary(fn.Name+"f", t, args...)
	if narrow == nil {
		c.moveTo(v)
		return nil
	}
	c.replace(v, narrow.SetFlags(wide.Flags()&^(ir.NoInfs&^v.Flags())))
	c.erase(wide)
	return v
}
