package reassociate

import (
	"slices"

	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/fold"
)

// maxFactored bounds the terms of a sum that are compared in search of a common factor.
const maxFactored = 32

// A term is a leaf of a tree. Only those of sums can be negated.
type term struct {
	value   *ir.Value
	negated bool
}

func (r *regrouper) isSum() bool { return r.op == ir.OpAdd || r.op == ir.OpFAdd }

func (r *regrouper) isSumOfProducts() bool {
	return r.isSum() && slices.ContainsFunc(r.terms, func(t term) bool { return r.isProduct(t.value) })
}

// multiply returns the multiplication that goes with a sum.
func (r *regrouper) multiply() ir.Opcode {
	if r.op == ir.OpFAdd {
		return ir.OpFMul
	}
	return ir.OpMul
}

// isProduct reports whether a term of a sum is a product that the sum alone needs.
func (r *regrouper) isProduct(v *ir.Value) bool {
	return family(v) == r.multiply() && v.Block() == r.root.Block() && !v.HasAtLeastUses(2)
}

// combine folds the constants into one, and merges or cancels the terms that repeat.
func (r *regrouper) combine() {
	constant := r.identity()
	r.termOf.Reset()
	kept := r.terms[:0]
	for _, t := range r.terms {
		if t.value.IsConstant() {
			if folded := r.foldInto(constant, t); folded != nil {
				constant = folded
				continue
			}
		} else if i, seen := r.termOf.Lookup(r.baseOf(t.value)); seen && kept[i].value != nil {
			if merged, ok := r.merge(kept[i], t); ok {
				if r.flags &= ir.FastMath; merged.value != nil && merged.value.IsConstant() {
					if folded := r.foldInto(constant, merged); folded != nil {
						constant, merged = folded, term{}
					}
				}
				kept[i] = merged
				continue
			}
		} else {
			r.termOf.Set(r.baseOf(t.value), len(kept))
		}
		kept = append(kept, t)
	}
	r.terms = slices.DeleteFunc(kept, func(t term) bool { return t.value == nil })
	switch {
	case (r.op == ir.OpAnd || r.op == ir.OpMul) && constant.IsZero(), r.op == ir.OpOr && constant.IsAllOnes():
		r.terms = append(r.terms[:0], term{value: constant})
	case constant != r.identity():
		r.terms = append(r.terms, term{value: constant})
	}
}

// foldInto combines a constant term with a constant, or returns nil.
func (r *regrouper) foldInto(constant *ir.Value, t term) *ir.Value {
	switch {
	case t.value.ContainsExpr() || t.value.ContainsUndef():
		return nil
	case t.negated && r.op == ir.OpFAdd:
		return fold.Binary(ir.OpFSub, 0, constant, t.value)
	case t.negated:
		return fold.Binary(ir.OpSub, 0, constant, t.value)
	}
	return fold.Binary(r.op, 0, constant, t.value)
}

// baseOf returns the local value that a term is a multiple or the complement of.
func (r *regrouper) baseOf(v *ir.Value) *ir.Value {
	base := v
	if r.isSum() {
		base, _ = r.scaled(v)
	} else if inner := match.Not(v); inner != nil && r.op.IsBitwise() {
		base = inner
	}
	if base.IsConstant() {
		return v
	}
	return base
}

// scaled reads a term of a sum as a value times a constant.
func (r *regrouper) scaled(v *ir.Value) (base, scale *ir.Value) {
	t := v.Type()
	switch {
	case r.isProduct(v) && v.Operand(1).IsPlainConstant() && !v.Operand(1).ContainsUndef():
		return v.Operand(0), v.Operand(1)
	case r.op == ir.OpFAdd && v.Op() == ir.OpFNeg:
		return v.Operand(0), ir.ConstFloat(t, -1)
	case r.op == ir.OpFAdd:
		return v, ir.ConstFloat(t, 1)
	case match.Neg(v) != nil:
		return v.Operand(1), ir.AllOnes(t)
	}
	if x, amount := match.WithInt(v, ir.OpShl); x != nil && v.HasOneUse() && amount.Limited(amount.Width()) < amount.Width() {
		return x, ir.ConstAPInt(t, apint.OneBit(amount.Width(), amount.Limited(amount.Width())))
	}
	return v, ir.ConstInt(t, 1)
}

// merge returns the one term for two with the same base. Its value is nil if they cancel.
func (r *regrouper) merge(x, y term) (merged term, ok bool) {
	t := r.root.Type()
	switch {
	case r.isSum():
		return r.add(x, y)
	case !r.op.IsBitwise():
		return x, false
	case x.value == y.value && r.op == ir.OpXor:
		return term{}, true
	case x.value == y.value:
		return x, true
	case match.Not(x.value) != y.value && match.Not(y.value) != x.value:
		return x, false
	case r.op == ir.OpAnd:
		return term{value: ir.Zero(t)}, true
	}
	return term{value: ir.AllOnes(t)}, true
}

func (r *regrouper) add(x, y term) (sum term, ok bool) {
	base, first := r.scaled(x.value)
	other, second := r.scaled(y.value)
	scale := r.foldInto(r.identity(), term{first, x.negated})
	if scale != nil {
		scale = r.foldInto(scale, term{second, y.negated})
	}
	switch {
	case scale == nil || base != other:
		return x, false
	case scale.IsZero():
		return term{}, r.op == ir.OpAdd || r.flags.Has(ir.NoNaNs|ir.NoInfs)
	}
	if r.op == ir.OpAdd && (scale.IsOne() || scale.IsAllOnes()) {
		return term{base, scale.IsAllOnes()}, true
	}
	return term{value: r.emit(r.multiply(), base, scale)}, true
}

// square takes the powers in a product by repeated squaring.
func (r *regrouper) square() {
	r.sort(r.terms)
	rest := append(r.stack[:0], r.terms...)
	for r.stack, r.terms = rest, r.terms[:0]; len(rest) > 0; {
		base, power := rest[0], 1
		for power < len(rest) && rest[power] == base {
			power++
		}
		for rest = rest[power:]; power >= 4; power /= 2 {
			if power%2 == 1 {
				r.terms = append(r.terms, base)
			}
			base.value = r.emit(r.op, base.value, base.value)
		}
		for range power {
			r.terms = append(r.terms, base)
		}
	}
}

// factor turns a*b + a*c into a*(b+c), for the factor that most products of a sum have, until none is shared.
func (r *regrouper) factor() {
	for len(r.terms) <= maxFactored {
		shared := r.commonestFactor()
		if shared == nil {
			return
		}
		var inner []term
		r.flags &= ir.FastMath
		r.terms = slices.DeleteFunc(r.terms, func(t term) bool {
			rest := r.without(t.value, shared)
			if rest != nil {
				r.flags &= t.value.Flags()
				inner = append(inner, term{rest, t.negated})
			}
			return rest != nil
		})
		r.terms = append(r.terms, term{value: r.emit(r.multiply(), r.build(inner), shared)})
	}
}

// without returns the other factor of a product that has the given one, or nil.
func (r *regrouper) without(v, factor *ir.Value) *ir.Value {
	if !r.isProduct(v) {
		return nil
	}
	return match.Other(v, r.multiply(), factor)
}

func (r *regrouper) commonestFactor() (best *ir.Value) {
	most := 1
	for i, t := range r.terms {
		if !r.isProduct(t.value) {
			continue
		}
		for _, factor := range t.value.Operands() {
			n := 0
			for _, other := range r.terms[i:] {
				if r.without(other.value, factor) != nil {
					n++
				}
			}
			if n > most {
				best, most = factor, n
			}
		}
	}
	return best
}
