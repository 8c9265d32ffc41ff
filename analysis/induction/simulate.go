package induction

// A test that is not affine, such as that of a mask which is shifted out, is counted by running it.

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
)

const (
	maxSimulated = 100 // iterations
	maxSlice     = 12  // instructions that the test depends on
)

// A slice is the instructions that a test depends on. Each but a phi comes after its operands.
type slice struct {
	instrs []*ir.Value
	budget int
}

// collect adds v to the slice, and reports whether it depends on nothing but constants.
func (a *Analysis) collect(s *slice, v *ir.Value) bool {
	if !a.loop.Defines(v) {
		return v.IsConstant() && !v.ContainsUndef() && !v.ContainsPoison()
	}
	if slices.Contains(s.instrs, v) {
		return true
	}
	if s.budget--; s.budget < 0 {
		return false
	}
	if phi, ok := v.AsPhi(); ok {
		s.instrs = append(s.instrs, v)
		return v.Block() == a.loop.Header() && a.collect(s, phi.ValueFor(a.preheader))
	}
	if !isRepeatable(v) {
		return false
	}
	for _, operand := range v.Operands() {
		if !a.collect(s, operand) {
			return false
		}
	}
	s.instrs = append(s.instrs, v)
	return true
}

// isRepeatable reports whether v has the result at run time that the folder gives it.
func isRepeatable(v *ir.Value) bool {
	switch op := v.Op(); op {
	case ir.OpFreeze, ir.OpBitCast: // of poison and of a NaN, they have a choice
		return false
	case ir.OpLoad:
		return !v.IsVolatile()
	default:
		return (op.IsPure() || op.IsDivRem()) && v.Flags()&ir.FastMath == 0
	}
}

// simulate returns the first iteration in which cond does not have the given truth.
func (a *Analysis) simulate(cond *ir.Value, truth bool) (iteration int, ok bool) {
	s := slice{budget: maxSlice}
	if !a.loop.Defines(cond) || !a.collect(&s, cond) {
		return 0, false
	}
	for i := 0; i < len(s.instrs); i++ {
		if phi, ok := s.instrs[i].AsPhi(); ok && !a.collect(&s, phi.ValueFor(a.latch)) {
			return 0, false
		}
	}
	var now, before [maxSlice]*ir.Value
	for k, from := 0, a.preheader; k < maxSimulated; k, from, before = k+1, a.latch, now {
		if !s.run(now[:], before[:], from) {
			break
		}
		if c, ok := s.valueOf(cond, now[:]).Int(); !ok || c.IsZero() == truth {
			return k, ok
		}
	}
	return 0, false
}

func (s *slice) valueOf(v *ir.Value, state []*ir.Value) *ir.Value {
	if i := slices.Index(s.instrs, v); i >= 0 {
		return state[i]
	}
	return v
}

// run computes the state of an iteration that is entered from a block.
func (s *slice) run(now, before []*ir.Value, from *ir.Block) bool {
	var room [4]*ir.Value
	for i, v := range s.instrs {
		if phi, ok := v.AsPhi(); ok {
			now[i] = s.valueOf(phi.ValueFor(from), before)
			continue
		}
		operands := room[:0]
		for _, operand := range v.Operands() {
			operands = append(operands, s.valueOf(operand, now))
		}
		if now[i] = fold.WithOperands(v, operands); now[i] == nil || now[i].ContainsUndef() && !now[i].IsPoison() {
			return false
		}
	}
	return true
}
