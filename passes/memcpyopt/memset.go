package memcpyopt

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/membytes"
)

// A fill is a store or memset that gives the same value to each of a known number of bytes.
type fill struct {
	write      *ir.Value
	place      place
	value      *ir.Value
	start, end int64 // from the first fill of its run
}

// fillOf returns a fill without a value for any other instruction.
func fillOf(v *ir.Value) fill {
	if store, ok := v.AsStore(); ok && store.IsSimple() && v.Metadata(ir.MDNonTemporal) == nil {
		if size, ok := alias.SizeOf(store.AccessedType()).Exact(); ok {
			return fill{v, place{store.Pointer(), v.Align()}, membytes.Repeated(store.Stored()), 0, size}
		}
	}
	if set, ok := v.AsMemIntrinsic(); ok && v.Intrinsic() == intrinsic.Memset && !v.IsVolatile() && !set.HasBundles() {
		if size, ok := alias.DestOf(set).Size.Exact(); ok {
			return fill{v, destOf(set), set.Source(), 0, size}
		}
	}
	return fill{}
}

// formMemset merges the fills that start with v into memsets, where they are next to each other.
func (o *optimizer) formMemset(v *ir.Value) {
	if o.inRun.Get(v) {
		return
	}
	first := fillOf(v)
	if first.value == nil {
		return
	}
	value, at := o.gatherRun(first)
	slices.SortStableFunc(o.run, func(a, b fill) int { return cmp.Compare(a.start, b.start) })
	for rest := o.run; len(rest) > 0; {
		n, end := 1, rest[0].end
		for ; n < len(rest) && rest[n].start <= end; n++ {
			end = max(end, rest[n].end)
		}
		group, size := rest[:n], end-rest[0].start
		if rest = rest[n:]; !isWorthMemset(group, size) || !o.mayCall(at.Function(), "memset") {
			continue
		}
		set := o.emit(at, intrinsic.Memset, group[0].place, place{ptr: value}, ir.ConstInt(v.Module().Int(64), size))
		set.SetLoc(group[0].write.Loc())
		for _, f := range group {
			set.CopyMetadata(f.write, ir.MDAssignID)
			f.write.Erase()
		}
		o.count("memsets formed")
	}
}

// gatherRun collects the fills from first on that have one value and one base, with no other access
// between them. It returns that value and the instruction after the last.
func (o *optimizer) gatherRun(first fill) (value, after *ir.Value) {
	o.run, value, after = append(o.run[:0], first), first.value, first.write.Next()
	for v := after; !v.IsTerminator(); v = v.Next() {
		if v.Op().IsPure() || v.AlwaysContinues() && !touchesVisibleMemory(v) {
			continue
		}
		next := fillOf(v)
		common := membytes.Common(value, next.value)
		if common == nil {
			break
		}
		offset, ok := o.aa.Distance(next.place.ptr, first.place.ptr)
		if !ok || offset != int64(int32(offset)) {
			break
		}
		next.start, next.end = offset, offset+next.end
		o.run, value, after = append(o.run, next), common, v.Next()
		o.inRun.Set(v, true)
	}
	return value, after
}

func touchesVisibleMemory(v *ir.Value) bool {
	call, ok := v.AsCall()
	return v.Access() != ir.NoModRef && (!ok || !call.Memory().OnlyTouches(ir.InaccessibleMem) || call.Attrs().FindParam(ir.AttrByVal) >= 0)
}

// isWorthMemset reports whether a memset is likely to take fewer machine stores than the group.
func isWorthMemset(group []fill, size int64) bool {
	first := group[0].write
	switch {
	case len(group) == 1:
		return first.Op() == ir.OpStore && first.Operand(0).Type().IsAggregate()
	case len(group) >= 4 || size >= 16 || slices.ContainsFunc(group, func(f fill) bool { return f.write.Op() != ir.OpStore }):
		return true
	case len(group) == 2:
		return false // the back end pairs them
	}
	word := int64(max(first.Module().Layout().LargestLegalWidth()/8, 1))
	return int64(len(group)) > size/word+size%word
}
