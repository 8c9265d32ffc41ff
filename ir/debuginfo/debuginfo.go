// Package debuginfo keeps debug info true while passes change the code, and strips it.
//
// A pass calls [Salvage] before it erases an instruction, [MergeLocations] when two instructions become one, and
// [DropLocation] when one moves to where it may not have run. A [Promotion] follows a variable from a stack slot into
// registers, and an [Inlining] follows a body into its caller. All but the strippers expect verified debug info.
package debuginfo

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// CurrentVersion is the only version of debug info that LLVM 22 keeps.
const CurrentVersion = 3

// Version returns the version of debug info that m declares, or 0.
func Version(m *ir.Module) uint64 {
	version, _ := m.ModuleFlag("Debug Info Version").Uint64()
	return version
}

// ExprOf returns the elements of a DIExpression.
func ExprOf(n *ir.Metadata) Expr { return n.Ints() }

// Node returns the DIExpression of e.
func (e Expr) Node(m *ir.Module) *ir.Metadata { return m.MDNode(di.Expression, nil, e) }

// VariableBits returns the size of a source variable, if its type gives one.
func VariableBits(variable *ir.Metadata) (bits uint64, ok bool) {
	const budget = 1000 // types are not checked for cycles
	t := variable.Ref(di.FieldType)
	for range budget {
		if bits, _ := t.Ref(di.FieldSize).Uint64(); bits != 0 {
			return bits, true
		}
		if !t.Is(di.DerivedType) {
			break
		}
		t = t.Ref(di.FieldBaseType)
	}
	return 0, false
}

// DescribedBits returns how many bits of its variable r describes, if that is known.
func DescribedBits(r *ir.Record) (bits uint64, ok bool) {
	if _, size, ok := ExprOf(r.Expression).Fragment(); ok {
		return size, true
	}
	return VariableBits(r.Variable)
}
