package debuginfo

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// LineZero returns the location that has the scope of loc but belongs to no line, or nil for nil.
func LineZero(m *ir.Module, loc *ir.Metadata) *ir.Metadata {
	if loc == nil {
		return nil
	}
	return m.MDLocation(0, 0, loc.Ref(di.FieldScope), loc.Ref(di.FieldInlinedAt))
}

// DropLocation takes the source line from an instruction that has moved to where that line may not have been reached.
// A call keeps a location in its function, because inlining it needs one.
func DropLocation(v *ir.Value) {
	if v.Loc() == nil {
		return
	}
	v.SetLoc(nil)
	if f := v.Function(); v.Op().IsCall() && f != nil && f.Subprogram() != nil {
		v.SetLoc(v.Module().MDLocation(0, 0, f.Subprogram(), nil))
	}
}

// MergeInto gives kept the location that is true of both it and the instruction other, which it stands for from now on.
func MergeInto(kept, other *ir.Value) {
	if merged := MergeLocations(kept.Module(), kept.Loc(), other.Loc()); merged != nil {
		kept.SetLoc(merged)
	} else {
		DropLocation(kept)
	}
}

// MergeLocations returns the location for an instruction that stands for two of one function: as much of the chain of
// inlined calls, the scope, the line and the column as they share. It is nil if either is.
func MergeLocations(m *ir.Module, a, b *ir.Metadata) *ir.Metadata {
	if a == nil || b == nil {
		return nil
	}
	if a == b {
		return a
	}
	left, right := inlineChain(make([]*ir.Metadata, 0, 8), a), inlineChain(make([]*ir.Metadata, 0, 8), b)
	var merged *ir.Metadata
	for i, j := len(left)-1, len(right)-1; i >= 0 && j >= 0; i, j = i-1, j-1 {
		if left[i] == right[j] {
			merged = left[i] // the very same call, whose identity tells its inlined copy from others
		} else if scope := commonScope(left[i], right[j]); scope != nil {
			merged = mergeFrame(m, left[i], right[j], scope, merged)
		} else {
			break
		}
	}
	if merged == nil {
		return LineZero(m, left[len(left)-1])
	}
	return merged
}

// inlineChain appends loc and the calls that it is inlined at, from the inside out.
func inlineChain(chain []*ir.Metadata, loc *ir.Metadata) []*ir.Metadata {
	for ; loc != nil; loc = loc.Ref(di.FieldInlinedAt) {
		chain = append(chain, loc)
	}
	return chain
}

// commonScope returns the innermost scope around two locations, or nil if they are in different functions.
func commonScope(a, b *ir.Metadata) *ir.Metadata {
	depth := func(scope *ir.Metadata) (n int) {
		for ; scope != nil && !scope.Is(di.Subprogram); scope = scope.Ref(di.FieldScope) {
			n++
		}
		return n
	}
	a, b = a.Ref(di.FieldScope), b.Ref(di.FieldScope)
	for i, j := depth(a), depth(b); a != b; {
		switch {
		case i > j:
			a, i = a.Ref(di.FieldScope), i-1
		case j > 0:
			b, j = b.Ref(di.FieldScope), j-1
		default:
			return nil
		}
	}
	return a
}

func mergeFrame(m *ir.Module, a, b, scope, inlinedAt *ir.Metadata) *ir.Metadata {
	file := scope.Ref(di.FieldFile) // a line means nothing under the scope of another file
	sameFile := a.Ref(di.FieldScope).Ref(di.FieldFile) == file && b.Ref(di.FieldScope).Ref(di.FieldFile) == file
	line, column := a.Int(di.FieldLine), a.Int(di.FieldColumn)
	if !sameFile || line != b.Int(di.FieldLine) {
		line, column = 0, 0
	} else if column != b.Int(di.FieldColumn) {
		column = 0
	}
	return m.MDLocation(line, column, scope, inlinedAt)
}
