package reduce

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

func isRemovable(v *ir.Value) bool {
	return !v.IsTerminator() && !v.Op().IsPad() && !(v.Type().IsTokenLike() && v.HasUses())
}

// replaceInstrs returns the edit that replaces instructions by their substitutes, where they have one.
func replaceInstrs(substitute func(*ir.Value) (*ir.Value, bool)) func(*ir.Function, picker) {
	applies := func(v *ir.Value) bool {
		_, ok := substitute(v)
		return ok && isRemovable(v)
	}
	return func(f *ir.Function, pick picker) {
		for _, v := range picked(f.Instrs(), pick, applies) {
			if v.Block() == nil {
				continue
			}
			if with, ok := substitute(v); ok {
				replace(v, with)
			}
		}
	}
}

// replace erases an instruction, with the lifetime markers that would be invalid without it.
func replace(v, with *ir.Value) {
	for _, user := range slices.Collect(v.Users()) {
		if user.IsLifetimeMarker() {
			user.Erase()
		}
	}
	if v.HasUses() {
		v.ReplaceAllUsesWith(with)
	}
	v.Erase()
}

func zeroOf(v *ir.Value) (*ir.Value, bool) { return zero(v.Type()), true }

func operandOfSameType(v *ir.Value) (*ir.Value, bool) {
	for i, operand := range v.Operands() {
		// In a phi, an instruction is seldom available where the phi's users are.
		available := v.Op() != ir.OpPhi || !operand.IsInstruction() || v.NumOperands() == 1
		if v.HasUses() && operand.Type() == v.Type() && operand != v && available && !v.OperandUse(i).IsCallee() {
			return operand, true
		}
	}
	return nil, false
}

func zeroOperands(f *ir.Function, pick picker) {
	for v := range f.Instrs() {
		for i, operand := range v.Operands() {
			simple := !operand.IsLocal() && !operand.ContainsAddress()
			if simple || !v.CanBeVariable(i) || v.OperandUse(i).IsCallee() || !pick() {
				continue
			}
			if phi, ok := v.AsPhi(); ok {
				phi.SetValueFor(phi.IncomingBlock(i), zero(v.Type()))
			} else {
				v.SetOperand(i, zero(operand.Type()))
			}
		}
	}
}

func removeFlags(f *ir.Function, pick picker) {
	for v := range f.Instrs() {
		for flag := ir.Flags(1); flag != 0; flag <<= 1 {
			if v.HasFlags(flag) && pick() {
				v.DropFlags(flag)
			}
		}
		if call, ok := v.AsCall(); ok && call.Tail() != 0 && pick() {
			call.SetTail(0)
		}
	}
}

func removeBundles(f *ir.Function, pick picker) {
	for v := range f.Instrs() {
		if call, ok := v.AsCall(); ok && call.HasBundles() {
			spec := call.Spec()
			spec.Bundles = slices.DeleteFunc(slices.Clone(spec.Bundles), func(ir.Bundle) bool { return pick() })
			replace(v, call.Rebuild(spec).Value)
		}
	}
}

func removeAttributes(m *ir.Module, pick picker) {
	keep := func(ir.Attr) bool { return !pick() }
	filter := func(list *ir.AttrList) *ir.AttrList {
		for place, set := range list.All() {
			list = list.WithSet(m, place, set.Filter(m, keep))
		}
		return list
	}
	for _, g := range m.Variables() {
		g.SetVariableAttrs(g.VariableAttrs().Filter(m, keep))
	}
	for _, f := range m.Functions() {
		if !f.IsIntrinsic() { // the reader would put them back
			f.SetAttrs(filter(f.Attrs()))
		}
		for v := range f.Instrs() {
			if call, ok := v.AsCall(); ok {
				call.SetAttrs(filter(call.Attrs()))
			}
		}
	}
}
