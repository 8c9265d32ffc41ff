package coro

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/ssa"
)

// An object is memory on the ramp's stack: an alloca, or an argument that is passed as a copy.
type object struct {
	root  *ir.Value
	size  uint64
	sized bool
	align ir.Align

	pointers       []*ir.Value // the root and what is derived from it, each after what it is first found from
	reads, escapes []*ir.Value
	starts         []*ir.Value // of its lifetime
	writtenEarly   bool        // before there is a frame
	pinned         bool        // to the stack
}

// The searches in one coroutine may take this many steps for each of its instructions. An object whose
// search is cut short goes in the frame.
const stepsPerInstr = 512

// A sorter decides which objects must be in the frame.
type sorter struct {
	*coroutine
	probe   *part
	loops   *cfg.Loops
	repeats ir.BlockMap[bool] // the headers of the outermost loops in which the coroutine suspends
	steps   int
	seen    ir.BlockMap[bool]
	derived ir.ValueMap[bool]
}

// moveLocals starts the frame with the promise and the objects that outlive a suspension.
func (co *coroutine) moveLocals() {
	s := &sorter{coroutine: co, probe: co.probe(), loops: cfg.NewLoops(co.dom), steps: stepsPerInstr * co.f.NumInstrs()}
	for _, p := range co.points {
		if header := s.outermostHeader(p.landing()); header != nil {
			s.repeats.Set(header, true)
		}
	}
	promise := co.id.Arg(idPromise).StripCasts()
	co.id.SetOperand(idPromise, ir.Zero(co.f.Module().Ptr()))

	var first, moved []*object
	for _, v := range slices.AppendSeq(slices.Clone(co.f.Args()), co.f.Instrs()) {
		switch o := s.objectAt(v); {
		case o == nil:
		case v == promise:
			first = append(first, o)
		case s.outlivesSuspension(o):
			moved = append(moved, o)
		case s.reachesSuspension(o.starts, forwards, o.isEnd): // and so a part would miss the start
			eraseLifetimeMarkers(v)
		}
	}
	slices.SortStableFunc(moved, func(a, b *object) int { return cmp.Compare(b.align, a.align) })
	co.frame = newLayout(co.f.Module())
	for _, o := range append(first, moved...) {
		if !o.sized {
			co.refuse(o.root, "an alloca of no fixed size is used across a suspension")
			return
		}
		co.moveObject(o, co.frame.add(max(o.size, 1), o.align))
	}
}

// objectAt returns the object that v is, or nil.
func (s *sorter) objectAt(v *ir.Value) *object {
	o := &object{root: v, pointers: []*ir.Value{v}}
	if alloca, ok := v.AsAlloca(); ok {
		o.size, o.sized = alloca.Size()
		o.align, o.pinned = v.Align(), v.HasMark(ir.MarkSwiftError) || v.Metadata(ir.MDCoroOutsideFrame) != nil
	} else if t := v.ArgAttrs().Type(ir.AttrByVal); t != nil {
		o.size, o.sized, o.writtenEarly = t.Size(), t.HasFixedSize(), true
		o.align = cmp.Or(ir.Align(v.ArgAttrs().Number(ir.AttrAlign)), t.Align())
	} else {
		return nil
	}
	s.derived.Reset()
	for i := 0; i < len(o.pointers); i++ {
		for u := range o.pointers[i].Uses() {
			s.addUse(o, u)
		}
	}
	return o
}

func (s *sorter) addUse(o *object, u *ir.Use) {
	user := u.User()
	if user.IsLifetimeMarker() {
		if user.Intrinsic() == intrinsic.LifetimeStart {
			o.starts = append(o.starts, user)
		}
		return
	}
	captured, passedOn := alias.UseCaptures(u)
	if passedOn != 0 && !s.derived.Get(user) {
		s.derived.Set(user, true)
		o.pointers = append(o.pointers, user)
	}
	if captured != 0 {
		o.escapes = append(o.escapes, user)
	}
	if captured != 0 || user.MayRead() {
		o.reads = append(o.reads, user)
	}
	o.writtenEarly = o.writtenEarly || (captured != 0 || user.MayWrite()) && !s.hasFrame(user)
	o.pinned = o.pinned || user.Op() == ir.OpCatchPad // the unwinder finds it by its offset on the stack
}

func (o *object) isEnd(v *ir.Value) bool {
	return v.Intrinsic() == intrinsic.LifetimeEnd && v.Operand(0) == o.root
}

// isOverwrite reports whether nothing that o held before v can be read after it.
func (o *object) isOverwrite(v *ir.Value) bool {
	if store, ok := v.AsStore(); ok {
		return store.Pointer() == o.root && o.sized && store.AccessedType().StoreSize() >= o.size
	}
	return v.IsLifetimeMarker() && v.Operand(0) == o.root
}

func (s *sorter) outlivesSuspension(o *object) bool {
	switch {
	case o.pinned || len(s.points) == 0:
		return false
	case slices.ContainsFunc(o.pointers, func(p *ir.Value) bool { return len(s.probe.strandedUses(p)) > 0 }):
		return true
	case o.root.Op() != ir.OpAlloca || !o.sized: // which the front end has not meant to last
		return false
	}
	// An address that has escaped must stay the same if the object's life starts again.
	if len(o.escapes) > 0 && (len(o.starts) > 1 || len(o.starts) == 1 && s.maySuspendAndReturnTo(o.starts[0].Block())) {
		return true
	}
	return s.reachesSuspension(o.escapes, forwards, o.isEnd) || s.reachesSuspension(o.reads, backwards, o.isOverwrite)
}

func (s *sorter) maySuspendAndReturnTo(b *ir.Block) bool {
	header := s.outermostHeader(b)
	return s.loops.HasIrreducibleCycle() || header != nil && s.repeats.Get(header)
}

func (s *sorter) outermostHeader(b *ir.Block) *ir.Block {
	l := s.loops.Of(b)
	for l.Depth() > 1 {
		l = l.Parent()
	}
	return l.Header()
}

type direction bool

const forwards, backwards direction = true, false

// reachesSuspension reports whether a path from some instructions comes to a suspension before it comes to
// one that stops it. Backwards, only the code that runs in the parts counts.
func (s *sorter) reachesSuspension(from []*ir.Value, way direction, stops func(*ir.Value) bool) bool {
	step, neighbours, enter := (*ir.Value).Next, (*ir.Block).Succs, (*ir.Block).First
	if way == backwards {
		step, neighbours, enter = (*ir.Value).Prev, (*ir.Block).Preds, (*ir.Block).Last
	}
	s.seen.Reset()
	for work := slices.Clone(from); len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		b := v.Block()
		if way == backwards && !s.probe.runs(b) {
			continue
		}
		for ; v != nil && !stops(v); v = step(v) {
			if s.steps--; s.steps < 0 || v.Intrinsic() == intrinsic.CoroSuspend {
				return true
			}
		}
		for next := range neighbours(b) {
			if v == nil && !s.seen.Get(next) {
				s.seen.Set(next, true)
				work = append(work, enter(next))
			}
		}
	}
	return false
}

// moveObject makes all that follows llvm.coro.begin find o in the frame.
func (co *coroutine) moveObject(o *object, offset int64) {
	eraseLifetimeMarkers(o.root)
	b := co.atBegin()
	home := castPointer(b, offsetBy(b, co.begin.Value, offset), o.root.Type()).SetName(o.root.Name())
	o.root.ReplaceDebugUsesWith(home)
	if !co.dom.InstrDominates(o.root, co.begin.Value) {
		if co.hasFrame(o.root) {
			o.root.ReplaceAndErase(home)
		}
		return
	}
	moved := map[*ir.Value]*ir.Value{o.root: home}
	for _, p := range o.pointers {
		if !co.dom.InstrDominates(p, co.begin.Value) {
			continue
		}
		if p != o.root && (p.Op() == ir.OpGEP || p.Op().IsCast()) && moved[p.Operand(0)] != nil {
			moved[p] = b.Insert(p.Clone())
			moved[p].SetOperand(0, moved[p.Operand(0)])
		}
		co.redirect(p, moved[p])
	}
	if o.writtenEarly {
		size := ir.ConstUint(home.Type().IndexType(), o.size)
		b.Intrinsic(intrinsic.Memcpy, []*ir.Type{home.Type(), o.root.Type(), size.Type()}, home, o.root, size, b.Module().Bool(false))
	}
	if o.root.IsInstruction() && !o.root.HasUses() {
		o.root.Erase()
	}
}

// redirect makes a pointer from before llvm.coro.begin be another after it. That is nil if it is not known.
func (co *coroutine) redirect(old, with *ir.Value) {
	var updater *ssa.Updater
	defined := cmp.Or(old.Block(), co.f.Entry())
	for _, u := range slices.Collect(old.Uses()) {
		switch after := co.dom.DominatesUse(co.begin.Value, u); {
		case with == nil:
			if after {
				co.refuse(old, "a pointer to a local is chosen before the frame exists, and used after")
			}
		case after:
			u.Set(with)
		case u.Block() != defined && u.Block() != co.begin.Block(): // perhaps where paths with and without a frame meet
			if updater == nil {
				updater = &co.updater
				updater.Reset(old.Type(), old.Name())
				updater.Define(defined, old)
				updater.Define(co.begin.Block(), with)
			}
			updater.Rewrite(u)
		}
	}
}
