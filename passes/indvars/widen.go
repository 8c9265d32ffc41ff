package indvars

// Widening gives a counter a twin in the type that it is extended to, and likewise each operation on the
// way to an extension. The narrow values that are still used become truncations of their twins.

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/induction"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
)

// maxWidenDepth bounds the operations between a counter and an extension.
const maxWidenDepth = 5

// A twin is a value extended in some orders. It is poison only if the value is.
type twin struct {
	wide   *ir.Value
	orders ir.Flags
}

type widener struct {
	*simplifier
	wide     *ir.Type
	twins    ir.ValueMap[twin]
	narrow   []*ir.Value               // the keys of twins
	extended [2]ir.ValueMap[*ir.Value] // invariants, by the index of the order
}

func isExtension(v *ir.Value) bool { return v.Op() == ir.OpSExt || v.Op() == ir.OpZExt }

// widenCounters removes the extensions of recurrences, and reports whether there were any.
func (s *simplifier) widenCounters() bool {
	w, layout := &s.widener, s.Preheader().Function().Module().Layout()
	w.simplifier, w.wide, w.narrow = s, nil, w.narrow[:0]
	var extensions []*ir.Value
	for _, list := range [...][]*ir.Value{s.affine, s.users} {
		for _, v := range list {
			if isExtension(v) && v.HasUses() && layout.IsLegalWidth(v.Type().Width()) {
				if extensions = append(extensions, v); w.wide == nil || v.Type().Width() > w.wide.Width() {
					w.wide = v.Type()
				}
			}
		}
	}
	w.twins.Reset()
	w.extended[0].Reset()
	w.extended[1].Reset()
	for _, ext := range extensions {
		if ext.Type() == w.wide {
			w.removeExtension(ext)
		}
	}
	for i := 0; i < len(w.narrow); i++ {
		for _, user := range slices.Collect(w.narrow[i].Users()) {
			if user.Op() == ir.OpICmp && user.Operand(0).Type() != w.wide && w.loop.Defines(user) {
				w.widenCompare(user, w.narrow[i])
			}
		}
	}
	for _, v := range w.narrow {
		w.truncate(v)
	}
	return len(w.narrow) > 0
}

func (w *widener) removeExtension(ext *ir.Value) {
	v, fit := ext.Operand(0), ir.NUW
	if ext.Op() == ir.OpSExt {
		fit = ir.NSW
	}
	if ext.HasFlags(ir.NNeg) || w.isNonNegative(v) {
		fit = ir.NSW | ir.NUW
	}
	for _, order := range orders {
		if fit.Has(order) && w.loop.Defines(v) && w.canWiden(v, order, maxWidenDepth) {
			w.replace(ext, w.widen(v, order))
			w.note("extensions removed")
			return
		}
	}
}

func (w *widener) widenCompare(cmp, v *ir.Value) {
	x, y := cmp.Operand(0), cmp.Operand(1)
	// Both extensions keep the unsigned order, but only sext keeps the signed one.
	for _, order := range [...]ir.Flags{ir.NUW, ir.NSW} {
		if w.twins.Get(v).orders.Has(order) && (order == ir.NSW || !cmp.Predicate().IsSigned()) && w.canWiden(x, order, 1) && w.canWiden(y, order, 1) {
			wideX, wideY := w.widen(x, order), w.widen(y, order)
			cmp.SetOperand(0, wideX)
			cmp.SetOperand(1, wideY)
			return
		}
	}
}

// canWiden reports whether v can be computed in the wide type with no extension in the loop.
func (w *widener) canWiden(v *ir.Value, order ir.Flags, depth int) bool {
	if !w.loop.Defines(v) {
		return true
	}
	if t, ok := w.twins.Lookup(v); ok {
		return t.orders.Has(order)
	}
	if phi, ok := v.AsPhi(); ok {
		if !w.Rec(v).IsKnown() {
			return false
		}
		c := w.Counter(phi)
		return isSimple(c) && (induction.Promises(c.Next).Has(order) || c.Next.Op() == ir.OpAdd && stepOf(c).IsConstant() && w.NeverWraps(phi, order))
	}
	return depth > 0 && w.keepsOrder(v, order) && w.canWiden(v.Operand(0), order, depth-1) && w.canWiden(v.Operand(1), order, depth-1)
}

// keepsOrder reports whether v is an operation that gives the same number in a wider type.
func (w *widener) keepsOrder(v *ir.Value, order ir.Flags) bool {
	if !v.Op().IsBinary() || v.Op() == ir.OpShl && !v.Operand(1).IsConstant() {
		return false
	}
	if induction.Promises(v).Has(order) {
		return true
	}
	x, c := match.WithInt(v, ir.OpAdd) // no flag can say that an unsigned value counts down safely
	return x != nil && w.OffsetFits(x, c, order)
}

func (w *widener) widen(v *ir.Value, order ir.Flags) *ir.Value {
	if !w.loop.Defines(v) {
		return w.extend(v, order)
	}
	if t, ok := w.twins.Lookup(v); ok {
		return t.wide
	}
	if phi, ok := v.AsPhi(); ok {
		return w.widenCounter(w.Counter(phi), order)
	}
	x, y := w.widen(v.Operand(0), order), v.Operand(1)
	if w.loop.Defines(y) {
		w.widen(y, order)
	}
	if t, ok := w.twins.Lookup(v); ok { // it was the next value of its operand
		return t.wide
	}
	return w.record(v, w.widenOperation(v, x, order), order)
}

// widenOperation copies v with a wide first operand.
func (w *widener) widenOperation(v, x *ir.Value, order ir.Flags) *ir.Value {
	op, flags, secondOrder := v.Op(), order, order
	if !induction.Promises(v).Has(order) { // a signed constant is added
		flags, secondOrder = 0, ir.NSW
	}
	switch op {
	case ir.OpOr:
		op = ir.OpAdd
	case ir.OpShl:
		secondOrder = ir.NUW
	}
	return ir.Before(v).Binary(op, x, w.widen(v.Operand(1), secondOrder)).SetFlags(flags)
}

func (w *widener) widenCounter(c induction.Counter, order ir.Flags) *ir.Value {
	phi := ir.Before(c.Phi).Phi(w.wide)
	w.record(c.Phi, phi.Value, order)
	if c.Next.Operand(0) != c.Phi {
		c.Next.SwapOperands()
	}
	next := w.widenOperation(c.Next, phi.Value, order)
	if w.keepsOrder(c.Next, order) {
		w.record(c.Next, next, order)
	}
	phi.AddIncoming(w.extend(c.Start, order), w.Preheader())
	phi.AddIncoming(next, w.Latch())
	w.note("counters widened")
	return phi.Value
}

func (w *widener) record(v, wide *ir.Value, valid ir.Flags) *ir.Value {
	if v.Name() != "" {
		wide.SetName(v.Name() + ".wide")
	}
	if w.isNonNegative(v) {
		valid = ir.NSW | ir.NUW
	}
	w.twins.Set(v, twin{wide, valid})
	w.narrow = append(w.narrow, v)
	return wide
}

// extend extends an invariant in the preheader.
func (w *widener) extend(v *ir.Value, order ir.Flags) *ir.Value {
	op, made := ir.OpSExt, &w.extended[0]
	if order == ir.NUW {
		op, made = ir.OpZExt, &w.extended[1]
	}
	ext := made.Get(v)
	if v.IsConstant() {
		ext = fold.Cast(op, 0, v, w.wide)
	}
	if ext == nil {
		if ext = ir.Before(w.Preheader().Terminator()).Cast(op, v, w.wide); v.IsLocal() {
			made.Set(v, ext)
		}
	}
	return ext
}

// truncate computes v from its twin.
func (w *widener) truncate(v *ir.Value) {
	t, at := w.twins.Get(v), v
	if v.Op() == ir.OpPhi {
		at = v.Block().FirstInsertionPoint()
	}
	low := ir.Before(at).Trunc(t.wide, v.Type()).SetFlags(t.orders)
	low.TakeName(v)
	w.replace(v, low)
	w.maybeDead = append(w.maybeDead, low)
}
