package upgrade

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/internal/prototype"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// rewriteRetyped handles an intrinsic that once had another signature.
func rewriteRetyped(f *ir.Function, id intrinsic.ID) rewrite {
	m, result := f.Module(), f.Signature().Result()
	no := m.Bool(false)
	switch id {
	case intrinsic.Ctlz, intrinsic.Cttz:
		return withMoreArgs(f, id, no)
	case intrinsic.CoroEnd:
		return withoutRampResult(f)
	case intrinsic.ObjectSize:
		if len(f.Args()) == 2 {
			return withMoreArgs(f, id, no, no)
		}
		return withMoreArgs(f, id, no)
	case intrinsic.VarAnnotation, intrinsic.PtrAnnotation:
		return withMoreArgs(f, id, ir.Zero(m.Ptr()))
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd:
		return withoutSize(f, id)
	case intrinsic.Memcpy, intrinsic.Memmove, intrinsic.Memset:
		return withAlignedBuffers(f, id)
	case intrinsic.MaskedLoad, intrinsic.MaskedGather:
		return withAlignedLanes(f, id, 0)
	case intrinsic.MaskedStore, intrinsic.MaskedScatter:
		return withAlignedLanes(f, id, 1)
	}
	if result.IsStruct() && prototype.Of(id).Result().Type.Kind() == prototype.KindStruct {
		return withLiteralResult(f, id)
	}
	return nil
}

// withMoreArgs appends constants to each call.
func withMoreArgs(f *ir.Function, id intrinsic.ID, more ...*ir.Value) rewrite {
	params := slices.Clone(f.Signature().Params())
	for _, arg := range more {
		params = append(params, arg.Type())
	}
	current := declare(f.Module(), id, ir.FuncOf(f.Signature().Result(), params...))
	if current == nil {
		return nil
	}
	return func(call ir.Call) bool {
		replaceWith(call, current, append(call.AppendArgs(nil), more...)...)
		return true
	}
}

// withoutRampResult upgrades llvm.coro.end, which up to LLVM 21 returned false in the ramp and true elsewhere.
func withoutRampResult(f *ir.Function) rewrite {
	m, params := f.Module(), f.Signature().Params()
	var more []*ir.Value
	if len(params) == 2 {
		params, more = append(slices.Clone(params), m.Token()), append(more, ir.Zero(m.Token()))
	}
	current := declare(m, intrinsic.CoroEnd, ir.FuncOf(m.Void(), params...))
	if current == nil {
		return nil
	}
	return func(call ir.Call) bool {
		if call.HasUses() {
			if call.IsTerminator() || !call.Type().IsBool() {
				return false
			}
			b, query := ir.Before(call.Next()), declare(m, intrinsic.CoroIsInRamp, ir.FuncOf(call.Type()))
			call.ReplaceAllUsesWith(b.Not(b.CallWith(&ir.CallSpec{Callee: query.Value()}).Value))
		}
		replaceWith(call, current, append(call.AppendArgs(nil), more...)...)
		return true
	}
}

// withoutSize upgrades a lifetime marker. One that marks anything but an alloca is dropped.
func withoutSize(f *ir.Function, id intrinsic.ID) rewrite {
	m, params := f.Module(), f.Signature().Params()
	if len(params) != 2 || !params[0].IsInt() || !params[1].IsPointer() || !f.Signature().Result().IsVoid() {
		return nil
	}
	// opt leaves this unused declaration behind, so it is in the output that people compare with.
	f.SetName(f.Name() + ".old")
	m.Declare(ir.IntrinsicName(id, params[0]), ir.FuncOf(m.Void(), params[0]), nil)
	return func(call ir.Call) bool {
		if call.IsTerminator() {
			return false
		}
		if object := call.Arg(1).StripCasts(); object.Op() == ir.OpAlloca {
			replaceWith(call, declare(m, id, ir.FuncOf(m.Void(), object.Type())), object)
		} else {
			call.Erase()
		}
		return true
	}
}

// declareWithout declares the intrinsic that has f's signature but for an integer parameter.
func declareWithout(f *ir.Function, id intrinsic.ID, dropped int) *ir.Function {
	params := f.Signature().Params()
	if dropped >= len(params) || !params[dropped].IsInt() {
		return nil
	}
	return declare(f.Module(), id, ir.FuncOf(f.Signature().Result(), slices.Delete(slices.Clone(params), dropped, dropped+1)...))
}

// alignArg returns an argument that is 0 or a valid alignment.
func alignArg(call ir.Call, i int) (uint64, bool) {
	align, ok := call.Arg(i).Uint64()
	return align, ok && align&(align-1) == 0 && align <= uint64(ir.MaxAlign)
}

// withAlignedBuffers turns the alignment argument of memcpy, memmove or memset into attributes.
func withAlignedBuffers(f *ir.Function, id intrinsic.ID) rewrite {
	const alignAt = 3
	current := declareWithout(f, id, alignAt)
	if current == nil {
		return nil
	}
	return func(call ir.Call) bool {
		align, ok := alignArg(call, alignAt)
		if !ok {
			return false
		}
		old := call.Attrs()
		call = replaceWith(call, current, call.Arg(0), call.Arg(1), call.Arg(2), call.Arg(4))
		call.SetAttrs(f.Module().AttrList(old.Func(), nil, old.Param(0), old.Param(1), old.Param(2), old.Param(4)))
		for i := range 2 {
			if call.RemoveAttrs(ir.OnParam(i), ir.AttrAlign); align != 0 && call.Arg(i).Type().IsPointer() {
				call.AddAttrs(ir.OnParam(i), ir.AttrAlign.Of(align))
			}
		}
		return true
	}
}

// withAlignedLanes turns the alignment that follows the address of a masked access into an attribute.
func withAlignedLanes(f *ir.Function, id intrinsic.ID, addressAt int) rewrite {
	current := declareWithout(f, id, addressAt+1)
	if current == nil {
		return nil
	}
	return func(old ir.Call) bool {
		align, ok := alignArg(old, addressAt+1)
		if align == 0 && old.Arg(addressAt).Type().IsVector() {
			data := old.Value
			if addressAt > 0 {
				data = old.Arg(0)
			}
			align = uint64(data.Type().Scalar().Align())
		}
		if !ok || align == 0 {
			return false
		}
		call := replaceWith(old, current, slices.Delete(old.AppendArgs(nil), addressAt+1, addressAt+2)...)
		call.AddAttrs(ir.OnParam(addressAt), ir.AttrAlign.Of(align))
		call.SetTail(old.Tail())
		call.CopyMetadata(old.Value)
		return true
	}
}

// withLiteralResult upgrades an intrinsic that is declared to return a named or packed struct.
func withLiteralResult(f *ir.Function, id intrinsic.ID) rewrite {
	m, named := f.Module(), f.Signature().Result()
	current := declare(m, id, ir.FuncOf(m.Struct(named.Fields()...), f.Signature().Params()...))
	if current == nil {
		return nil
	}
	return func(old ir.Call) bool {
		if old.IsTerminator() {
			return false
		}
		b := ir.Before(old.Value)
		call := b.CallWith(&ir.CallSpec{Callee: current.Value(), Args: old.AppendArgs(nil), Attrs: old.Attrs()})
		call.TakeRecords(old.Value)
		result := ir.Poison(named)
		for i := range uint32(named.Len()) {
			result = b.InsertValue(result, b.ExtractValue(call.Value, i), i)
		}
		old.ReplaceAndErase(result)
		return true
	}
}

// barriers gives the present name of each of NVPTX's old barriers.
var barriers = map[string]string{
	"nvvm.barrier0":         "aligned.all",
	"nvvm.barrier.n":        "aligned.all",
	"nvvm.bar.sync":         "aligned.all",
	"nvvm.barrier":          "aligned.count",
	"nvvm.barrier.sync":     "all",
	"nvvm.barrier.sync.cnt": "count",
}

// rewriteRetired handles an intrinsic that no longer exists. Most of those that targets have retired
// stay calls of a function that nothing is known of, and LLVM's code generator upgrades them.
func rewriteRetired(name string) rewrite {
	switch variant := barriers[name]; {
	case name == "stackprotectorcheck":
		return func(call ir.Call) bool {
			erasable := !call.HasResult() && !call.IsTerminator()
			if erasable {
				call.Erase()
			}
			return erasable
		}
	case strings.HasPrefix(strings.TrimPrefix(name, "experimental."), "vector.splice"):
		return replaceSplice
	case variant != "":
		return func(call ir.Call) bool {
			return replaceBarrier(call, intrinsic.Lookup("llvm.nvvm.barrier.cta.sync."+variant))
		}
	}
	return nil
}

// replaceSplice picks the direction by the sign of the offset.
func replaceSplice(call ir.Call) bool {
	if call.NumArgs() != 3 {
		return false
	}
	offset, ok := call.Arg(2).Int64()
	id := intrinsic.VectorSpliceLeft
	if offset < 0 {
		id, offset = intrinsic.VectorSpliceRight, -offset
	}
	current := declare(call.Module(), id, call.Signature())
	if !ok || current == nil {
		return false
	}
	replaceWith(call, current, call.Arg(0), call.Arg(1), ir.ConstInt(call.Arg(2).Type(), offset)).SetName("")
	return true
}

func replaceBarrier(call ir.Call, id intrinsic.ID) bool {
	m, args := call.Module(), call.AppendArgs(nil)
	if len(args) == 0 {
		args = append(args, ir.Zero(m.Int(32)))
	}
	if call.HasResult() {
		return false
	}
	replaceWith(call, declare(m, id, m.IntrinsicSignature(id)), args...)
	return true
}
