package coro

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/pipeline"
)

// Elide is the pass coro-elide.
var Elide = pipeline.FunctionPass{
	Name: "coro-elide",
	Doc: "Where a coroutine's ramp has been inlined, calls its parts directly, " +
		"and moves its frame from the heap to the stack if the caller always destroys it.",
	Run: runElide,
}

// maxElisions bounds the searches in one function, each of which may cross all of it.
const maxElisions = 256

func runElide(c *pipeline.Context, f *ir.Function) (change pipeline.Change) {
	if f.Module().Function("llvm.coro.id") == nil {
		return pipeline.Unchanged
	}
	for i, id := range callsOf(f, intrinsic.CoroID) {
		// In the ramp itself, where the frame will be is still for its callers to decide.
		parts, begins := partTable(id), usersOf(id.Value, intrinsic.CoroBegin)
		if parts == nil || id.Arg(idCoroutine).StripCasts() == f.Value() || len(begins) != 1 {
			continue
		}
		begin := begins[0]
		change |= devirtualize(begin, resume, parts.Elem(uint64(resume)))
		if len(usersOf(id.Value, intrinsic.CoroAlloc)) == 0 {
			change |= devirtualize(begin, destroy, parts.Elem(uint64(destroy)))
			continue
		}
		size, align := frameOf(parts)
		if size == 0 || i >= maxElisions || !diesInCaller(id, begin) {
			continue
		}
		c.Count("frames moved to the stack", 1)
		c.Remark(pipeline.Passed, id.Value, "'%s' elided in '%s' (frame_size=%d, align=%d)",
			id.Arg(idCoroutine).StripCasts().Name(), f.Name(), size, align)
		devirtualize(begin, destroy, parts.Elem(uint64(cleanup)))
		moveToStack(id, begin, size, align)
		change = pipeline.ChangedInstructions
	}
	return change
}

// devirtualize answers the queries for one part of the coroutine that starts at begin.
func devirtualize(begin ir.Call, r role, part *ir.Value) (change pipeline.Change) {
	for _, query := range usersOf(begin.Value, intrinsic.CoroSubfnAddr) {
		if asksFor(query, r) && part != nil && part.Type() == query.Type() {
			query.ReplaceAndErase(part)
			change = pipeline.ChangedInstructions
		}
	}
	return change
}

func asksFor(query ir.Call, r role) bool {
	which, ok := query.Arg(1).Int64()
	return ok && role(which) == r
}

// frameOf reads a frame's size and alignment from the parameter of its resume part. The size is 0 if
// it is not known.
func frameOf(parts *ir.Value) (size uint64, align ir.Align) {
	if parts.Type().Len() <= uint64(cleanup) {
		return 0, 0
	}
	f, ok := parts.Elem(uint64(resume)).AsFunction()
	if !ok {
		return 0, 0
	}
	attrs := f.Attrs().Param(0)
	return attrs.Number(ir.AttrDereferenceable), max(ir.Align(attrs.Number(ir.AttrAlign)), 1)
}

// diesInCaller reports whether every path from begin destroys or frees the frame before it leaves the
// function or begins again.
func diesInCaller(id, begin ir.Call) bool {
	var seen ir.BlockMap[bool]
	for work := []*ir.Value{begin.Next()}; len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for ; v != nil && !endsFrame(v, id, begin); v = v.Next() {
			if v == begin.Value || v.Op() == ir.OpRet || v.MayThrow() {
				return false
			}
			for i := range successorsThatKeepLocals(v) {
				if to := v.Succ(i); !seen.Get(to) {
					seen.Set(to, true)
					work = append(work, to.First())
				}
			}
		}
	}
	return true
}

// successorsThatKeepLocals yields the edges of a terminator, but for that by which a coroutine that is
// not yet split suspends: its locals outlive that return.
func successorsThatKeepLocals(v *ir.Value) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		if !v.IsTerminator() {
			return
		}
		for i := range v.NumSuccs() {
			if !(i == 0 && suspendsByDefault(v)) && !yield(i) {
				return
			}
		}
	}
}

// suspendsByDefault reports whether v is a switch on llvm.coro.suspend with cases to resume and to destroy.
func suspendsByDefault(v *ir.Value) bool {
	s, ok := v.AsSwitch()
	if !ok || s.Condition().Intrinsic() != intrinsic.CoroSuspend {
		return false
	}
	t := s.Condition().Type()
	return s.Target(ir.ConstInt(t, int64(resume))) != s.Default() && s.Target(ir.ConstInt(t, int64(destroy))) != s.Default()
}

func endsFrame(v *ir.Value, id, begin ir.Call) bool {
	call, ok := v.AsCall()
	if !ok {
		return false
	}
	if call.Intrinsic() == intrinsic.CoroFree {
		return call.Arg(0) == id.Value
	}
	query := ir.Call{Value: call.Callee()}
	return query.Intrinsic() == intrinsic.CoroSubfnAddr && query.Arg(0) == begin.Value && asksFor(query, destroy) &&
		call.NumArgs() == 1 && call.Arg(0) == begin.Value && !v.IsMustTail()
}

// moveToStack gives a coroutine a frame among the locals of the function that it begins in.
func moveToStack(id, begin ir.Call, size uint64, align ir.Align) {
	f, m := id.Function(), id.Module()
	for _, alloc := range usersOf(id.Value, intrinsic.CoroAlloc) {
		alloc.ReplaceAndErase(m.Bool(false))
	}
	for _, free := range usersOf(id.Value, intrinsic.CoroFree) {
		free.ReplaceAndErase(ir.Zero(free.Type()))
	}
	frame := newLocal(f, ir.ArrayOf(m.Int(8), size)).SetAlign(align).SetName("frame")
	begin.ReplaceAndErase(castPointer(ir.Before(begin.Value), frame, begin.Type()))
	for v := range f.Instrs() {
		if call, ok := v.AsCall(); ok && call.Tail() == ir.Tail {
			call.SetTail(ir.TailUnmarked)
		}
	}
}

// newLocal makes an alloca at the start of f.
func newLocal(f *ir.Function, t *ir.Type) *ir.Value {
	b := ir.Before(f.Entry().First())
	b.Loc = nil
	return b.Alloca(t)
}

func castPointer(b *ir.Builder, p *ir.Value, to *ir.Type) *ir.Value {
	if p.Type() == to {
		return p
	}
	return b.AddrSpaceCast(p, to)
}
