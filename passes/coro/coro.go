// Package coro lowers coroutines of the switched-resume form, which C++20 uses, to plain functions.
//
// A coroutine becomes a ramp, which keeps its name and runs up to the first suspension, and parts that
// resume and destroy it. What outlives a suspension is kept in a frame. Code from other compilers relies
// on how a frame begins: the address of the resume part, which is null once the coroutine is done, that
// of the destroy part, and then the promise. Both parts are fastcc and take the frame.
package coro

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// A role is what a part does. It is also the part's place in the table that llvm.coro.id names after
// the split and, for the first two, in the frame, and the value of llvm.coro.suspend there.
type role int64

const (
	resume  role = iota
	destroy      // and free the frame
	cleanup      // destroy, in a frame that the caller owns
)

var roleNames = [...]string{resume: "resume", destroy: "destroy", cleanup: "cleanup"}

// The arguments of llvm.coro.id.
const (
	idPromise   = 1
	idCoroutine = 2
	idParts     = 3
)

// otherForms begin the kinds of coroutine that are kept as they are, and cannot be split.
var otherForms = []intrinsic.ID{intrinsic.CoroIDAsync, intrinsic.CoroIDRetcon, intrinsic.CoroIDRetconOnce, intrinsic.CoroBeginCustomABI}

// declaresAny reports whether m declares one of some intrinsics that are not overloaded.
func declaresAny(m *ir.Module, ids ...intrinsic.ID) bool {
	return slices.ContainsFunc(ids, func(id intrinsic.ID) bool { return m.Function(ir.IntrinsicName(id)) != nil })
}

// definitions returns the functions of m that have bodies.
func definitions(m *ir.Module) []*ir.Function {
	return slices.DeleteFunc(slices.Clone(m.Functions()), func(f *ir.Function) bool { return f.IsDeclaration() })
}

// callsOf returns the calls of some intrinsics in f, in order.
func callsOf(f *ir.Function, ids ...intrinsic.ID) (calls []ir.Call) {
	for v := range f.Instrs() {
		if slices.Contains(ids, v.Intrinsic()) {
			calls = append(calls, ir.Call{Value: v})
		}
	}
	return calls
}

// usersOf returns the calls of an intrinsic whose first argument is v.
func usersOf(v *ir.Value, id intrinsic.ID) (calls []ir.Call) {
	for u := range v.Uses() {
		if u.Index() == 0 && u.User().Intrinsic() == id {
			calls = append(calls, ir.Call{Value: u.User()})
		}
	}
	return calls
}

// partTable returns the table of parts that a call of llvm.coro.id names, or nil before the split.
func partTable(id ir.Call) *ir.Value {
	if g, ok := id.Arg(idParts).StripCasts().AsGlobal(); ok && g.Init() != nil && g.Init().Type().IsArray() {
		return g.Init()
	}
	return nil
}

func partSignature(m *ir.Module) *ir.Type { return ir.FuncOf(m.Void(), m.Ptr()) }

// partOffset returns where a frame holds the address of a part.
func partOffset(m *ir.Module, r role) int64 { return int64(r) * int64(m.Ptr().Size()) }

// promiseOffset returns where a frame holds a promise of some alignment.
func promiseOffset(m *ir.Module, align ir.Align) int64 {
	return int64(max(align, 1).RoundUp(2 * m.Ptr().Size()))
}

// offsetBy makes the address that is some bytes from base, within the same object.
func offsetBy(b *ir.Builder, base *ir.Value, offset int64) *ir.Value {
	if offset == 0 {
		return base
	}
	return b.PtrAdd(base, ir.ConstInt(base.Type().IndexType(), offset)).SetFlags(ir.InBounds | ir.NUSW)
}

// partAddress makes the query for a part of the coroutine that has this frame.
func partAddress(b *ir.Builder, frame *ir.Value, r role) *ir.Value {
	return b.Intrinsic(intrinsic.CoroSubfnAddr, nil, frame, ir.ConstInt(b.Module().Int(8), int64(r))).Value
}

// removeDeadPaths folds the branches of f on constants, and erases what is then unreachable.
func removeDeadPaths(f *ir.Function) {
	for b := range f.Blocks() {
		local.FoldTerminator(b)
	}
	local.RemoveUnreachableBlocks(f, cfg.NewOrder(f).Contains)
}
