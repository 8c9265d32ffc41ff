// Package memcpyopt removes and cheapens copies of memory.
package memcpyopt

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/memssa"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is memcpyopt.
var Pass = pipeline.FunctionPass{
	Name: "memcpyopt",
	Doc: "Shortens chains of copies, lets a call write straight to where its result is copied, merges stack " +
		"slots of which one is copied to the other, and turns runs of stores into memset.",
	Run: run,
}

// maxRounds bounds how often the function is gone through.
const maxRounds = 4

// maxScan bounds the instructions that are looked at between two others.
const maxScan = 256

type optimizer struct {
	c       *pipeline.Context
	aa      alias.Oracle
	work    []*ir.Value
	changed bool
	// After a longjmp, a slot that was not assigned must be as it was, which the CFG does not show.
	mayJumpBack bool

	hasMemset ir.BlockMap[bool]
	inRun     ir.ValueMap[bool] // the stores that have been considered for a memset
	run       []fill
	users     [2]slotUsers
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	o := pipeline.Scratch[optimizer](c)
	o.c, o.aa = c, alias.Of(c.Cache)
	memssa.Key.Keep(c.Cache)
	change := pipeline.Unchanged
	for range maxRounds {
		o.changed = false
		o.collect()
		for i := 0; i < len(o.work); i++ {
			if v := o.work[i]; v.Block() != nil {
				o.visit(v)
			}
		}
		if !o.changed {
			break
		}
		change = pipeline.ChangedInstructions
	}
	return change
}

func (o *optimizer) collect() {
	o.work, o.mayJumpBack = o.work[:0], false
	o.inRun.Reset()
	o.hasMemset.Reset()
	for _, b := range analysis.Order.Of(o.c.Cache).ReversePostorder() {
		for v := b.First(); v != nil; v = v.Next() {
			if v.Op() == ir.OpStore || v.Op().IsCall() {
				o.work = append(o.work, v)
				o.mayJumpBack = o.mayJumpBack || v.Op().IsCall() && ir.Call{Value: v}.ReturnsTwice()
			}
		}
	}
}

func (o *optimizer) visit(v *ir.Value) {
	if store, ok := v.AsStore(); ok {
		if store.IsSimple() && v.Metadata(ir.MDNonTemporal) == nil && !o.storeOfLoad(store) {
			o.formMemset(v)
		}
		return
	}
	mem, ok := v.AsMemIntrinsic()
	switch {
	case !ok:
		o.forwardArguments(ir.Call{Value: v})
	case v.IsVolatile() || mem.HasBundles() || v.IsMustTail():
	case mem.IsSet():
		o.hasMemset.Set(v.Block(), true)
		o.formMemset(v)
	case v.Intrinsic() == intrinsic.Memmove:
		o.move(mem)
	default:
		o.copy(mem)
	}
}

func (o *optimizer) graph() *memssa.Graph { return memssa.Of(o.c.Cache) }

func (o *optimizer) count(statistic string) {
	o.c.Count(statistic, 1)
	o.changed = true
}

// placed tells memory SSA, if it has been built, of a new or moved instruction.
func (o *optimizer) placed(v *ir.Value) {
	if graph := memssa.Key.Cached(o.c.Cache); graph != nil {
		graph.Place(v)
	}
}

// isWrittenBetween reports whether loc may change between two accesses, of which the first dominates.
func (o *optimizer) isWrittenBetween(loc alias.Location, first, last *ir.Value) bool {
	graph := o.graph()
	clobber := graph.ClobberBefore(loc, last)
	return graph.Instr(clobber) != first && !graph.Dominates(clobber, first)
}

// isUndefined reports whether loc holds nothing, given the last def or phi that may have written it.
func (o *optimizer) isUndefined(loc alias.Location, clobber memssa.Access) bool {
	object := alias.Object(loc.Ptr)
	if object.Op() != ir.OpAlloca {
		return false
	}
	writer := o.graph().Instr(clobber)
	return clobber == memssa.LiveOnEntry || writer != nil && writer.Intrinsic() == intrinsic.LifetimeStart && writer.Operand(0) == object
}

// A place is an address and its alignment.
type place struct {
	ptr   *ir.Value
	align ir.Align
}

func destOf(m ir.MemIntrinsic) place   { return place{m.Dest(), m.DestAlign()} }
func sourceOf(m ir.MemIntrinsic) place { return place{m.Source(), m.SourceAlign()} }

// plus returns the place some bytes on, which must be in the same object.
func (p place) plus(offset int64, at *ir.Value) place {
	if offset == 0 {
		return p
	}
	ptr := ir.Before(at).PtrAdd(p.ptr, ir.ConstInt(p.ptr.Type().IndexType(), offset)).SetFlags(ir.InBounds)
	return place{ptr, p.align.AtOffset(offset)}
}

// emit puts a memcpy, memmove or memset before at. The source of a memset is its byte.
func (o *optimizer) emit(at *ir.Value, id intrinsic.ID, dest, source place, length *ir.Value) ir.Call {
	overloads := []*ir.Type{dest.ptr.Type(), source.ptr.Type(), length.Type()}
	if !source.ptr.Type().IsPointer() {
		overloads = []*ir.Type{dest.ptr.Type(), length.Type()}
	}
	call := ir.Before(at).Intrinsic(id, overloads, dest.ptr, source.ptr, length, at.Module().Bool(false))
	for i, p := range [...]place{dest, source} {
		if p.align != 0 {
			call.AddAttrs(ir.OnParam(i), ir.AttrAlign.Of(uint64(p.align)))
		}
	}
	o.placed(call.Value)
	return call
}

// replace puts a memcpy, memmove or memset in the place of the write old.
func (o *optimizer) replace(old *ir.Value, id intrinsic.ID, dest, source place, length *ir.Value) {
	o.emit(old, id, dest, source, length).CopyMetadata(old, ir.MDAssignID)
	old.Erase()
}

// dropTags removes from an instruction that now accesses other memory what it promised of the old.
func dropTags(v *ir.Value) {
	for _, kind := range [...]ir.MDKind{ir.MDTBAA, ir.MDTBAAStruct, ir.MDAliasScope, ir.MDNoAlias, ir.MDInvariantGroup, ir.MDAccessGroup, ir.MDInvariantLoad} {
		v.SetMetadata(kind, nil)
	}
}

// mayCall reports whether a call of memset or memcpy may be made up in f, which it may not in the C
// library's own.
func (o *optimizer) mayCall(f *ir.Function, name string) bool {
	return o.c.Target().Library.Has(f, name)
}

// raiseAlign reports whether ptr has an alignment, after raising that of its alloca if need be.
func raiseAlign(p place, want ir.Align) bool {
	if max(p.align, p.ptr.KnownAlign()) >= want {
		return true
	}
	base, offset := p.ptr.StripOffsets(0)
	if base.Op() != ir.OpAlloca || want.AtOffset(offset) < want {
		return false
	}
	base.SetAlign(want)
	return true
}
