package local

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/debuginfo"
)

// Placement says what happens to the instruction that is kept when it replaces an equivalent one.
type Placement bool

const (
	// Stays is for one that runs just where it did, as in common-subexpression elimination. Promises
	// whose breach is undefined behavior still hold there.
	Stays Placement = false
	// Moves is for one that is hoisted or sunk, and so also runs where only the other did.
	Moves Placement = true
)

// Merge weakens the flags, call attributes and metadata of kept so that it can stand for other, and
// merges their debug locations if it moves. It changes nothing and returns false if they are calls
// whose attributes cannot be reconciled.
func Merge(kept, other *ir.Value, placement Placement) bool {
	if kept.Op().IsCall() && other.Op().IsCall() {
		call, twin := ir.Call{Value: kept}, ir.Call{Value: other}
		attrs, ok := call.Attrs().Intersect(kept.Module(), twin.Attrs())
		if !ok {
			return false
		}
		call.SetAttrs(attrs)
		if placement == Moves && call.Tail() == ir.Tail && twin.Tail() != ir.Tail {
			call.SetTail(twin.Tail())
		}
	}
	kept.SetFlags(kept.Flags() & other.Flags())
	MergeMetadata(kept, other, placement)
	if placement == Moves {
		debuginfo.MergeInto(kept, other)
		if access, ok := kept.AsAccess(); ok && other.Op() == kept.Op() {
			access.SetAlign(min(kept.Align(), other.Align()))
		}
	}
	return true
}

// MergeMetadata is the part of [Merge] that concerns metadata other than the debug location.
func MergeMetadata(kept, other *ir.Value, placement Placement) {
	if !kept.HasAttachments() || kept.SameAttachments(other) {
		return
	}
	m := kept.Module()
	// With noundef, what would make kept poison is undefined behavior where it stays.
	neverPoison := placement == Stays && kept.Metadata(ir.MDNoUndef) != nil
	kept.MapMetadata(func(kind ir.MDKind, own *ir.Metadata) *ir.Metadata {
		switch kind {
		case ir.MDInvariantGroup, ir.MDPreserveAccessIndex, ir.MDAssignID, ir.MDAnnotation:
			if placement == Stays || kind != ir.MDInvariantGroup {
				return own
			}
		case ir.MDRange, ir.MDNonNull, ir.MDAlign:
			if neverPoison {
				return own
			}
		case ir.MDTBAA, ir.MDTBAAStruct, ir.MDAliasScope, ir.MDNoAlias, ir.MDParallelLoopAccess, ir.MDAccessGroup,
			ir.MDInvariantLoad, ir.MDNoUndef, ir.MDDereferenceable, ir.MDDereferenceableOrNull, ir.MDNoAliasAddrSpace,
			ir.MDProf, ir.MDMemProf, ir.MDCallSite:
			if placement == Stays {
				return own
			}
		}
		return mergeNodes(m, kind, own, other.Metadata(kind))
	})
}

// mergeNodes returns a node that promises no more than either of two, or nil.
func mergeNodes(m *ir.Module, kind ir.MDKind, a, b *ir.Metadata) *ir.Metadata {
	if a == b || b == nil {
		return b
	}
	switch kind {
	case ir.MDTBAA:
		return alias.MergeTBAA(m, a, b)
	case ir.MDAliasScope:
		return alias.MergeScopes(m, a, b)
	case ir.MDNoAlias, ir.MDParallelLoopAccess, ir.MDAccessGroup:
		return intersectLists(m, a, b)
	case ir.MDRange:
		return uniteRanges(m, a, b)
	case ir.MDAlign, ir.MDDereferenceable, ir.MDDereferenceableOrNull:
		x, _ := a.Operand(0).Uint64()
		if y, _ := b.Operand(0).Uint64(); x < y {
			return a
		}
		return b
	}
	return nil
}

func intersectLists(m *ir.Module, a, b *ir.Metadata) *ir.Metadata {
	const maxPairs = 1 << 14
	if a.NumOperands()*b.NumOperands() > maxPairs {
		return nil
	}
	both := slices.DeleteFunc(slices.Clone(a.Operands()), func(n *ir.Metadata) bool { return !slices.Contains(b.Operands(), n) })
	if len(both) == 0 {
		return nil
	}
	return m.MDTuple(both...)
}

// uniteRanges returns a !range of one interval that covers all of two.
func uniteRanges(m *ir.Module, a, b *ir.Metadata) *ir.Metadata {
	t := a.Operand(0).Const().Type()
	if b.Operand(0).Const().Type() != t {
		return nil
	}
	union := constrange.Empty(t.Width())
	for bounds := range slices.Chunk(slices.Concat(a.Operands(), b.Operands()), 2) {
		lower, _ := bounds[0].Const().Int()
		upper, _ := bounds[1].Const().Int()
		union = union.Union(constrange.New(lower, upper))
	}
	if union.IsFull() {
		return nil
	}
	return m.MDTuple(ir.MDConst(ir.ConstAPInt(t, union.Lower())), ir.MDConst(ir.ConstAPInt(t, union.Upper())))
}

// CopyLoadMetadata gives a load the metadata of another that reads the same bytes, perhaps as another
// type. What does not fit the new type is left out.
func CopyLoadMetadata(to, from *ir.Value) {
	to.CopyMetadata(from)
	if to.Type() != from.Type() {
		to.KeepMetadata(ir.MDTBAA, ir.MDTBAAStruct, ir.MDInvariantLoad, ir.MDAliasScope, ir.MDNoAlias, ir.MDNonTemporal,
			ir.MDParallelLoopAccess, ir.MDAccessGroup, ir.MDNoUndef, ir.MDNoAliasAddrSpace, ir.MDNoSanitize, ir.MDAnnotation)
	}
}
