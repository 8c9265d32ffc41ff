// Package promise reads what a function's attributes and metadata promise of its accesses.
package promise

import "github.com/ir-opt/iropt/ir"

// IsUnchecked reports whether metadata of a kind makes a promise that neither the
// solver nor the interpreter holds a function to.
func IsUnchecked(kind ir.MDKind) bool {
	switch kind {
	case ir.MDTBAA, ir.MDTBAAStruct, ir.MDAliasScope, ir.MDNoAlias, ir.MDInvariantLoad, ir.MDInvariantGroup,
		ir.MDFPMath, ir.MDCallees, ir.MDNoAliasAddrSpace, ir.MDCaptures, ir.MDNoFree:
		return true
	}
	return false
}

// Root returns what a pointer is computed from by getelementptr.
func Root(pointer *ir.Value) *ir.Value {
	const maxSteps = 64
	for range maxSteps {
		gep, ok := pointer.AsGEP()
		if !ok {
			break
		}
		pointer = gep.Pointer()
	}
	return pointer
}

// Allowed returns what f's attributes let it do through pointers of that root, if the root tells.
func Allowed(f *ir.Function, root *ir.Value) (allowed ir.ModRef, known bool) {
	g, isGlobal := root.AsGlobal()
	switch {
	case root.Op() == ir.OpAlloca, isGlobal && g.Constant:
		return ir.Mod | ir.Ref, true
	case isGlobal:
		return f.Memory().At(ir.OtherMem) | f.Memory().At(ir.ErrnoMem), true
	case root.ArgAttrs().PassesCopy():
		return root.ArgAttrs().Access(), true
	case root.Op() == ir.OpArgument:
		return root.ArgAttrs().Access() & f.Memory().At(ir.ArgMem), true
	}
	return ir.Mod | ir.Ref, false
}

// Escapes reports whether a pointer is used for more than plain accesses.
func Escapes(pointer *ir.Value) bool {
	seen := map[*ir.Value]bool{pointer: true}
	for pending := []*ir.Value{pointer}; len(pending) > 0; {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for use := range v.Uses() {
			switch user := use.User(); user.Op() {
			case ir.OpGEP, ir.OpPhi, ir.OpSelect, ir.OpBitCast:
				if !seen[user] {
					seen[user], pending = true, append(pending, user)
				}
			default:
				if !isPlainAccess(use) {
					return true
				}
			}
		}
	}
	return false
}

// MaxPlainLength is the length of the longest memcpy, memmove or memset that counts as a plain access.
const MaxPlainLength = 512

func isPlainAccess(use *ir.Use) bool {
	if access, ok := use.User().AsAccess(); ok {
		return access.IsSimple() && access.PointerUse() == use
	}
	if m, ok := use.User().AsMemIntrinsic(); ok {
		length, constant := m.Length().Uint64()
		return constant && length <= MaxPlainLength && !m.IsVolatile()
	}
	return use.User().IsLifetimeMarker()
}
