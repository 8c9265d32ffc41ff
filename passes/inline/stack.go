package inline

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// manageStack frees the callee's stack where it returned. Its static allocas move to the caller's entry,
// with lifetimes so that their slots can be shared, and its dynamic ones are undone by llvm.stackrestore.
func (x *expansion) manageStack() {
	if len(x.allocas) == 0 {
		return
	}
	entry, start := x.copies[0], x.call.Function().Entry().First()
	var hoisted []*ir.Value
	var dynamic *ir.Value
	for _, v := range x.allocas {
		if v.Block() != entry || v.Operand(0).Op() != ir.OpConstInt || v.HasMark(ir.MarkInAlloca) {
			dynamic = v
			continue
		}
		v.InsertBefore(start)
		if size, _ := (ir.Alloca{Value: v}).Size(); size > 0 && v.HasUses() && !hasLifetime(v) && !v.HasMark(ir.MarkSwiftError) {
			hoisted = append(hoisted, v)
		}
	}
	for _, v := range hoisted {
		x.before(entry.First()).Intrinsic(intrinsic.LifetimeStart, []*ir.Type{v.Type()}, v)
		x.atReturns(intrinsic.LifetimeEnd, v)
	}
	if dynamic != nil {
		x.atReturns(intrinsic.StackRestore, x.before(entry.First()).Intrinsic(intrinsic.StackSave, []*ir.Type{dynamic.Type()}).Value)
	}
}

func hasLifetime(alloca *ir.Value) bool {
	for user := range alloca.Users() {
		if user.IsLifetimeMarker() {
			return true
		}
	}
	return false
}

// before returns a builder for what the expansion adds to the callee's code.
func (x *expansion) before(at *ir.Value) *ir.Builder {
	b := ir.Before(at)
	b.Loc = x.call.Loc()
	return b
}

func (x *expansion) atReturns(id intrinsic.ID, pointer *ir.Value) {
	for _, ret := range x.returns {
		x.before(ret).Intrinsic(id, []*ir.Type{pointer.Type()}, pointer)
	}
}
