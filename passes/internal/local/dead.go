// Package local holds the small edits that most passes need: erasing dead code, folding terminators
// and phis, removing and merging blocks, and merging what two equivalent instructions promise.
//
// Nothing here updates an analysis unless it says so.
package local

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/ir/target"
)

// IsTriviallyDead reports whether v is an instruction that nothing uses and that can be erased. With a
// nil lib, no call is known as a library function.
func IsTriviallyDead(v *ir.Value, lib *target.Library) bool {
	return !v.HasUses() && IsDeadIfUnused(v, lib)
}

// IsDeadIfUnused reports whether v is an instruction whose only purpose is its result.
func IsDeadIfUnused(v *ir.Value, lib *target.Library) bool {
	if v.Op() != ir.OpCall {
		return v.IsSafeToRemove() || isConstantLoad(v)
	}
	call := ir.Call{Value: v}
	switch v.Intrinsic() {
	case intrinsic.None:
		return v.IsSafeToRemove() || isIdleAllocatorCall(call, lib)
	case intrinsic.Assume:
		return call.Arg(0).IsOne() && !hasInformativeBundles(call)
	case intrinsic.ExperimentalGuard:
		return call.Arg(0).IsOne()
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd:
		return isOnlyMarked(call.Arg(0))
	case intrinsic.StackSave, intrinsic.LaunderInvariantGroup, intrinsic.AllowRuntimeCheck, intrinsic.AllowUBSanCheck:
		return true
	}
	return v.IsSafeToRemove() || ignoresFloatExceptions(call)
}

// isConstantLoad finds the atomic loads that cannot synchronize, since nothing stores there.
func isConstantLoad(v *ir.Value) bool {
	if v.Op() != ir.OpLoad || v.IsVolatile() {
		return false
	}
	g, ok := v.Operand(0).StripCasts().AsGlobal()
	return ok && g.Constant
}

func hasInformativeBundles(assume ir.Call) bool {
	for _, bundle := range assume.Bundles() {
		if bundle.Tag != "ignore" {
			return true
		}
	}
	return false
}

// isOnlyMarked reports whether lifetime markers are all that use an object.
func isOnlyMarked(object *ir.Value) bool {
	budget := 256
	for user := range object.Users() {
		if budget--; budget == 0 || !user.IsLifetimeMarker() {
			return false
		}
	}
	return true
}

// ignoresFloatExceptions reports whether call is a constrained operation that need not raise any.
func ignoresFloatExceptions(call ir.Call) bool {
	if call.NumArgs() == 0 {
		return false
	}
	mode, ok := call.Arg(call.NumArgs() - 1).AsMetadata()
	return ok && (mode.Text() == "fpexcept.ignore" || mode.Text() == "fpexcept.maytrap")
}

// isIdleAllocatorCall reports whether call only allocates, or frees a null pointer.
func isIdleAllocatorCall(call ir.Call, lib *target.Library) bool {
	kind, _ := call.AttrAt(ir.OnFunc, ir.AttrAllocKind)
	if ir.AllocKind(kind.Number())&ir.Allocates != 0 {
		return true
	}
	freesNothing := call.NumArgs() > 0 && (call.Arg(0).Op() == ir.OpNull || call.Arg(0).IsUndefOrPoison())
	if ir.AllocKind(kind.Number())&ir.Frees != 0 {
		return freesNothing && call.HasAt(ir.OnParam(0), ir.AttrAllocPtr)
	}
	if lib == nil || !freesNothing && !call.Type().IsPointer() {
		return false
	}
	fn := lib.Called(call.Value)
	switch {
	case fn == nil || fn.Family == "" || fn.Alloc&ir.Reallocates != 0:
		return false
	case fn.Alloc&ir.Frees != 0:
		return freesNothing
	}
	return true
}

// An Eraser erases instructions together with the operands that only they kept alive, and salvages
// the debug records of each. The zero value is ready, and one is meant to be reused. What it erases
// may be anywhere in the function, so a loop over instructions must expect to lose its next one.
type Eraser struct {
	// Library, if set, makes unused allocations dead.
	Library *target.Library
	// Erasing, if set, is called with each instruction while it is still whole.
	Erasing func(*ir.Value)

	pending []*ir.Value
}

// EraseIfDead is [Eraser.Erase] for any value that is trivially dead and not yet erased.
func (e *Eraser) EraseIfDead(v *ir.Value) (erased int) {
	if v.Block() == nil || !IsTriviallyDead(v, e.Library) {
		return 0
	}
	return e.Erase(v)
}

// Erase erases an instruction without uses, whatever its effects, and then what has become trivially
// dead. It returns how many instructions that was.
func (e *Eraser) Erase(v *ir.Value) (erased int) {
	e.eraseOne(v)
	for erased = 1; len(e.pending) > 0; {
		v, e.pending = e.pending[len(e.pending)-1], e.pending[:len(e.pending)-1]
		if v.Block() != nil && IsTriviallyDead(v, e.Library) {
			e.eraseOne(v)
			erased++
		}
	}
	return erased
}

func (e *Eraser) eraseOne(v *ir.Value) {
	if e.Erasing != nil {
		e.Erasing(v)
	}
	for _, operand := range v.Operands() {
		if operand.IsInstruction() {
			e.pending = append(e.pending, operand)
		}
	}
	Erase(v)
}

// EraseDeadCycle erases a phi if it leads only to a short chain of instructions without effects
// that ends, or comes round. It returns how many instructions it erased.
func (e *Eraser) EraseDeadCycle(phi ir.Phi) (erased int) {
	const maxChain = 32
	for v, n := phi.Value, 0; v != nil && n < maxChain && v.IsSafeToRemove(); v, n = v.SoleUser(), n+1 {
		if !v.HasUses() {
			return e.Erase(v)
		}
		if n > 0 && v == phi.Value {
			v.ReplaceAllUsesWith(ir.Poison(v.Type()))
			return e.Erase(v)
		}
	}
	return 0
}

// Erase erases one instruction without uses, and salvages the debug records that refer to it.
func Erase(v *ir.Value) {
	if v.HasDebugUsers() {
		debuginfo.Salvage(v)
	}
	v.Erase()
}
