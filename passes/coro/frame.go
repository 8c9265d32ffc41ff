package coro

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// A layout is a frame to which fields are added.
type layout struct {
	end   uint64
	align ir.Align
}

// newLayout returns a frame that has only the addresses of the parts.
func newLayout(m *ir.Module) layout { return layout{end: 2 * m.Ptr().Size(), align: m.Ptr().Align()} }

func (l *layout) size() uint64 { return l.align.RoundUp(l.end) }

// add makes room for an object, and returns its offset.
func (l *layout) add(size uint64, align ir.Align) int64 {
	offset := align.RoundUp(l.end)
	l.end, l.align = offset+size, max(l.align, align)
	return int64(offset)
}

// addValue makes room for a value, which never makes the frame need more alignment than it has.
func (l *layout) addValue(t *ir.Type) field {
	align := min(t.Align(), l.align)
	return field{t, l.add(t.Size(), align), align}
}

// A field is the place of a value in the frame.
type field struct {
	t      *ir.Type
	offset int64
	align  ir.Align
}

func (f field) store(b *ir.Builder, frame, v *ir.Value) {
	b.Store(v, offsetBy(b, frame, f.offset)).SetAlign(f.align)
}

func (f field) load(b *ir.Builder, frame *ir.Value) *ir.Value {
	return b.Load(f.t, offsetBy(b, frame, f.offset)).SetAlign(f.align)
}

// A spill is a value that is used after a suspension that follows its definition.
type spill struct {
	value *ir.Value
	field field
	// lags says that the field is written on suspending, and not as soon as the value is known.
	lags bool
}

// spillValues stores in the frame each value that a part needs and may not have computed itself.
func (co *coroutine) spillValues() {
	probe := co.probe()
	for _, v := range slices.AppendSeq(slices.Clone(co.f.Args()), co.f.Instrs()) {
		if v.Op() == ir.OpIndirectBr && probe.runs(v.Block()) {
			co.refuse(v, "it has an indirect branch after a suspension")
		}
		if len(probe.strandedUses(v)) == 0 {
			continue
		}
		if !v.Type().HasFixedSize() || v.Type().IsTokenLike() {
			co.refuse(v, "a value of type "+v.Type().String()+" is used across a suspension")
			return
		}
		co.spills = append(co.spills, &spill{value: v})
	}
	slices.SortStableFunc(co.spills, func(a, b *spill) int { return cmp.Compare(b.value.Type().Align(), a.value.Type().Align()) })
	for _, s := range co.spills {
		s.field = co.frame.addValue(s.value.Type())
		places := []*ir.Value{co.afterDefinition(s.value)}
		if s.lags = places[0] == nil; s.lags {
			places = co.exitsAfter(s.value)
		}
		for _, at := range places {
			s.field.store(ir.Before(at), co.begin.Value, s.value)
		}
	}
}

// afterDefinition returns the first instruction before which v can be stored in the frame, or nil if
// there is no such place that every path from v passes at once.
func (co *coroutine) afterDefinition(v *ir.Value) *ir.Value {
	b := v.Block()
	switch {
	case b == nil || co.dom.InstrDominates(v, co.begin.Value):
		return co.begin.Block().Terminator()
	case co.frameless.Get(b):
		return nil
	case v.Op() == ir.OpPhi:
		return b.FirstInsertionPoint()
	case v.Op() == ir.OpInvoke && v.Succ(0).SinglePred() != nil:
		return v.Succ(0).FirstInsertionPoint()
	}
	return v.Next()
}

// exitsAfter returns the places, of those that v dominates, at which the coroutine gives up its frame.
func (co *coroutine) exitsAfter(v *ir.Value) (exits []*ir.Value) {
	for _, p := range co.points {
		if co.dom.InstrDominates(v, p.save) {
			exits = append(exits, p.save)
		} else if co.dom.InstrDominates(v, p.fork) {
			exits = append(exits, p.fork)
		}
	}
	for _, end := range co.ends {
		if end.IsUnwind() && co.dom.InstrDominates(v, end.Value) {
			exits = append(exits, end.Value)
		}
	}
	return exits
}
