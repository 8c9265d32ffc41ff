package induction

import (
	"fmt"
	"slices"

	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

const (
	maxDepth       = 12 // instructions that are followed from one value
	maxExtendDepth = 4  // instructions that an extension is pushed through
	maxSize        = 16 // atoms in the start or step of a value
)

// A Rec is a recurrence: a value that is Start + k*Step in iteration k, counted from 0. The zero Rec
// is a value that has no such form.
type Rec struct {
	Start, Step Expr
	// Base is the pointer from outside the loop that a pointer is based on. Start is a whole address.
	Base *ir.Value
	// NoWrap has ir.NSW or ir.NUW if Step is a constant and, as long as the value has never been
	// poison, moving by the signed Step has not crossed the end of the signed or unsigned numbers.
	NoWrap ir.Flags
}

// IsKnown reports whether r is not the zero Rec.
func (r Rec) IsKnown() bool { return r.Start.known }

// IsInvariant reports whether r is the same in all iterations.
func (r Rec) IsInvariant() bool { return r.Step.IsZero() }

// String returns r in the form "{start, +, step}", and then its flags.
func (r Rec) String() string {
	if !r.IsKnown() || r.IsInvariant() {
		return r.Start.String()
	}
	return fmt.Sprintf("{%v, +, %v}%s", r.Start, r.Step, r.NoWrap.Append(nil))
}

func invariant(e Expr) Rec { return Rec{Start: e, Step: Const(apint.Zero(e.Width()))} }

func (r Rec) add(o Rec) Rec {
	if !r.IsKnown() || !o.IsKnown() {
		return Rec{}
	}
	return Rec{Start: r.Start.Add(o.Start), Step: r.Step.Add(o.Step), Base: r.Base}
}

func (r Rec) times(c apint.Int) Rec {
	if !r.IsKnown() {
		return Rec{}
	}
	return Rec{Start: r.Start.Times(c), Step: r.Step.Times(c)}
}

// At returns the value that r has in iteration k.
func (a *Analysis) At(r Rec, k Expr) Expr {
	step := r.Step
	// Iteration 0 has taken no step, but zero times poison is poison.
	if a.mayAddPoison(step, r.Start) && a.Range(k).Contains(apint.Zero(k.Width())) {
		step = a.intern(atom{kind: frozen, x: step, width: step.Width()})
	}
	return r.Start.Add(a.multiply(a.Resize(k, r.Start.Width()), step))
}

// mayAddPoison reports whether e can be poison while other is not.
func (a *Analysis) mayAddPoison(e, other Expr) bool {
	return slices.ContainsFunc(e.terms, func(t term) bool {
		switch {
		case t.atom.kind == frozen || slices.ContainsFunc(other.terms, func(o term) bool { return o.atom == t.atom }):
			return false
		case t.atom.kind == opaque:
			return !a.entry.NeverPoison(t.atom.value)
		}
		return a.mayAddPoison(t.atom.x, other) || a.mayAddPoison(t.atom.y, other)
	})
}

// Rec returns the recurrence of an integer or pointer that is in the loop or available before it.
func (a *Analysis) Rec(v *ir.Value) Rec {
	a.Exits() // the counts show that extensions do not wrap
	return a.rec(v, maxDepth)
}

func (a *Analysis) rec(v *ir.Value, depth int) Rec {
	if c, ok := v.Int(); ok {
		return invariant(Const(c))
	}
	if widthOf(v.Type()) == 0 || v.IsUndefOrPoison() {
		return Rec{}
	}
	if i, ok := a.recs.Lookup(v); ok {
		return a.found[i]
	}
	var r Rec
	if depth > 0 && (v.IsInstruction() || v.Operator() == ir.OpGEP) {
		r = a.derive(v, depth-1)
	}
	if r.Start.size() > maxSize || r.Step.size() > maxSize {
		r = Rec{}
	}
	if !r.IsKnown() && !a.loop.Defines(v) {
		if r = invariant(a.opaque(v)); v.Type().IsPointer() {
			r.Base = v
		}
	}
	if v.IsLocal() {
		a.remember(v, r)
	}
	return r
}

func (a *Analysis) derive(v *ir.Value, depth int) Rec {
	width := widthOf(v.Type())
	switch v.Operator() {
	case ir.OpPhi:
		return a.derivePhi(v, depth)
	case ir.OpGEP:
		return a.deriveGEP(ir.GEP{Value: v}, depth)
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpOr, ir.OpXor:
		return a.deriveArithmetic(v, depth)
	case ir.OpSExt:
		return a.extendedWithin(v.Operand(0), ir.NSW, width, depth)
	case ir.OpZExt:
		if v.HasFlags(ir.NNeg) && a.loop.Defines(v.Operand(0)) {
			if r := a.extendedWithin(v.Operand(0), ir.NSW, width, depth); r.IsKnown() {
				return r
			}
		}
		return a.extendedWithin(v.Operand(0), ir.NUW, width, depth)
	case ir.OpTrunc, ir.OpPtrToInt:
		if r := a.rec(v.Operand(0), depth); r.IsKnown() && r.Start.Width() >= width {
			return Rec{Start: a.Resize(r.Start, width), Step: a.Resize(r.Step, width)}
		}
	}
	return Rec{}
}

// A Counter is a phi of the header, with its values from the preheader and from the latch.
type Counter struct {
	Phi, Start, Next *ir.Value
}

// Counter returns the parts of a phi of the header.
func (a *Analysis) Counter(phi ir.Phi) Counter {
	return Counter{phi.Value, phi.ValueFor(a.preheader), phi.ValueFor(a.latch)}
}

func (a *Analysis) derivePhi(v *ir.Value, depth int) Rec {
	if v.Block() != a.loop.Header() {
		return Rec{}
	}
	a.remember(v, Rec{}) // a step that depends on the phi is no step
	c := a.Counter(ir.Phi{Value: v})
	r := a.rec(c.Start, depth)
	if !r.IsKnown() {
		return Rec{}
	}
	r.Step, r.NoWrap = Const(apint.Zero(r.Start.Width())), ir.NSW|ir.NUW
	for at := c.Next; at != v; depth-- {
		from, step, noWrap := a.increment(at, depth)
		if from == nil || depth == 0 {
			return Rec{}
		}
		sum := r.Step.Add(step)
		if _, wraps := r.Step.offset.SAddOverflow(step.offset); wraps {
			noWrap = 0
		}
		at, r.Step, r.NoWrap = from, sum, r.NoWrap&noWrap
	}
	return r
}

// increment splits v into a value of the loop and an invariant step, and returns the orders in which a
// constant step does not wrap.
func (a *Analysis) increment(v *ir.Value, depth int) (from *ir.Value, step Expr, noWrap ir.Flags) {
	if !a.loop.Defines(v) {
		return nil, Expr{}, 0
	}
	var amount Rec
	switch op := v.Op(); {
	case op == ir.OpGEP:
		if from = v.Operand(0); a.hasInvariantIndices(v) {
			amount = a.gepOffset(ir.GEP{Value: v}, depth)
		}
	case op == ir.OpAdd || op == ir.OpSub || op == ir.OpOr && v.HasFlags(ir.Disjoint):
		other := v.Operand(1)
		if from = v.Operand(0); op != ir.OpSub && a.loop.Defines(other) {
			from, other = other, from
		}
		if !a.loop.Defines(other) {
			amount = a.rec(other, depth)
		}
		if op == ir.OpSub {
			amount = amount.times(apint.AllOnes(v.Type().Width()))
		}
	}
	if !amount.IsInvariant() {
		return nil, Expr{}, 0
	}
	return from, amount.Start, stepFlags(v, amount.Start)
}

func (a *Analysis) hasInvariantIndices(gep *ir.Value) bool {
	for i := 1; i < gep.NumOperands(); i++ {
		if a.loop.Defines(gep.Operand(i)) {
			return false
		}
	}
	return true
}

// Promises returns ir.NSW and ir.NUW as far as the flags of an arithmetic instruction rule out wrapping.
func Promises(v *ir.Value) ir.Flags {
	if v.HasFlags(ir.Disjoint) {
		return ir.NSW | ir.NUW
	}
	return v.Flags() & (ir.NSW | ir.NUW)
}

// stepFlags returns the orders in which v, which moves an operand by a signed step, cannot wrap.
func stepFlags(v *ir.Value, step Expr) ir.Flags {
	c, ok := step.Const()
	if !ok || c.IsMinSigned() {
		return 0
	}
	flags := Promises(v)
	if c.IsNegative() != (v.Operator() == ir.OpSub) {
		flags &^= ir.NUW // it speaks of a huge step the other way
	}
	if v.HasFlags(ir.NUSW) {
		flags |= ir.NUW
	}
	return flags
}

func (a *Analysis) deriveArithmetic(v *ir.Value, depth int) Rec {
	if v.Op() == ir.OpOr && !v.HasFlags(ir.Disjoint) || v.Op() == ir.OpXor && !v.Operand(1).IsAllOnes() {
		return Rec{}
	}
	x := a.rec(v.Operand(0), depth)
	if !x.IsKnown() {
		return Rec{}
	}
	y := a.rec(v.Operand(1), depth)
	r := a.combine(v, x, y)
	if v.Op() == ir.OpAdd && x.IsInvariant() {
		x, y = y, x
	}
	if r.IsKnown() && y.IsInvariant() && (v.Op() == ir.OpAdd || v.Op() == ir.OpSub || v.Op() == ir.OpOr) {
		r.NoWrap = x.NoWrap & Promises(v)
	}
	return r
}

// combine applies the operation of v to two recurrences.
func (a *Analysis) combine(v *ir.Value, x, y Rec) Rec {
	if !x.IsKnown() || !y.IsKnown() {
		return Rec{}
	}
	width := x.Start.Width()
	switch v.Op() {
	case ir.OpAdd, ir.OpOr:
		return x.add(y)
	case ir.OpSub:
		return x.add(y.times(apint.AllOnes(width)))
	case ir.OpXor:
		return y.add(x.times(apint.AllOnes(width))) // not x is -1 - x
	case ir.OpShl:
		if n, ok := v.Operand(1).Uint64(); ok && n < uint64(v.Type().Width()) {
			return x.times(apint.OneBit(width, int(n)))
		}
	case ir.OpMul:
		if x.IsInvariant() {
			x, y = y, x
		}
		if y.IsInvariant() {
			return Rec{Start: a.multiply(x.Start, y.Start), Step: a.multiply(x.Step, y.Start)}
		}
	}
	return Rec{}
}

func (a *Analysis) deriveGEP(gep ir.GEP, depth int) Rec {
	base := a.rec(gep.Pointer(), depth)
	if !base.IsKnown() {
		return Rec{}
	}
	offset := a.gepOffset(gep, depth)
	r := base.add(offset)
	if offset.IsInvariant() {
		r.NoWrap = base.NoWrap & stepFlags(gep.Value, offset.Start)
	}
	return r
}

func (a *Analysis) gepOffset(gep ir.GEP, depth int) Rec {
	width := widthOf(gep.Type())
	sum := invariant(Const(apint.Zero(width)))
	for _, step := range gep.Steps() {
		switch {
		case step.Scalable || step.Index.Type().Width() > width:
			return Rec{}
		case step.Struct != nil:
			sum = sum.add(invariant(Const(apint.New(width, step.Offset))))
		default:
			sum = sum.add(a.extendedWithin(step.Index, ir.NSW, width, depth).times(apint.New(width, step.Stride)))
		}
	}
	return sum
}

func (a *Analysis) extendedWithin(v *ir.Value, o order, width, depth int) Rec {
	// This also fills the table, so that extended stays shallow.
	if r := a.rec(v, depth); !r.IsKnown() || r.Start.Width() == width {
		return r
	}
	return a.extended(v, o, width, maxExtendDepth)
}

// extended returns the recurrence of the integer v, extended to a greater width.
func (a *Analysis) extended(v *ir.Value, o order, width, depth int) Rec {
	r := a.rec(v, 0)
	if !r.IsKnown() {
		return Rec{}
	}
	if depth > 0 && v.IsInstruction() && v.Op().IsBinary() && Promises(v).Has(o) {
		x, y := a.extended(v.Operand(0), o, width, depth-1), a.extended(v.Operand(1), o, width, depth-1)
		if wide := a.combine(v, x, y); wide.IsKnown() {
			return withWideFlags(wide, o)
		}
	}
	if r.IsInvariant() {
		return invariant(a.extend(r.Start, o, width))
	}
	if phi, ok := v.AsPhi(); ok && depth > 0 {
		c := a.Counter(phi)
		if step := match.Other(c.Next, ir.OpAdd, v); step != nil && c.Next.HasFlags(o) && !a.loop.Defines(step) {
			start, step := a.extended(c.Start, o, width, depth-1), a.extended(step, o, width, depth-1)
			if start.IsKnown() && step.IsKnown() {
				return withWideFlags(Rec{Start: start.Start, Step: step.Start}, o)
			}
		}
	}
	if v.Op() == ir.OpPhi && r.NoWrap.Has(o) || a.stays(r, o) {
		return withWideFlags(Rec{Start: a.extend(r.Start, o, width), Step: a.extend(r.Step, ir.NSW, width)}, o)
	}
	return Rec{}
}

// withWideFlags marks an extension. Its values fill at most half of its type, so a small step from one
// to another cannot be the long way round.
func withWideFlags(r Rec, o order) Rec {
	if c, ok := r.Step.Const(); ok && !c.IsMinSigned() {
		r.NoWrap = o | ir.NSW
	}
	return r
}

func (a *Analysis) remember(v *ir.Value, r Rec) {
	a.recs.Set(v, int32(len(a.found)))
	a.found = append(a.found, r)
}

func (a *Analysis) forgetRecs() {
	a.recs.Reset()
	a.found = a.found[:0]
}
