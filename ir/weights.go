package ir

import (
	"math"
	"math/bits"
	"slices"
)

// BranchWeights are the relative frequencies of a terminator's successors or a select's arms, or
// the one count of a call.
type BranchWeights struct {
	Weights []uint64
	// Expected says that they come from llvm.expect and not from a profile.
	Expected bool
}

// BranchWeights returns the weights in v's !prof.
func (v *Value) BranchWeights() (w BranchWeights, ok bool) {
	node := v.Metadata(MDProf)
	if node.Operand(0).Text() != "branch_weights" {
		return w, false
	}
	operands := node.Operands()[1:]
	if w.Expected = node.Operand(1).Text() == "expected"; w.Expected {
		operands = operands[1:]
	}
	w.Weights = make([]uint64, len(operands))
	for i, operand := range operands {
		if w.Weights[i], ok = operand.Uint64(); !ok {
			return BranchWeights{}, false
		}
	}
	return w, ok
}

// SetBranchWeights sets v's !prof, scaled down to 32 bits if need be. No weights remove it.
func (v *Value) SetBranchWeights(w BranchWeights) {
	if len(w.Weights) == 0 {
		v.SetMetadata(MDProf, nil)
		return
	}
	m := v.Module()
	operands := []*Metadata{m.MDString("branch_weights")}
	if w.Expected {
		operands = append(operands, m.MDString("expected"))
	}
	excess := max(bits.Len64(slices.Max(w.Weights))-32, 0)
	for _, weight := range w.Weights {
		operands = append(operands, MDConst(ConstUint(m.common.i32, weight>>excess)))
	}
	v.SetMetadata(MDProf, m.MDTuple(operands...))
}

// SwapBranchWeights exchanges the weights of a two-way branch or select, if it has any.
func (v *Value) SwapBranchWeights() {
	if w, ok := v.BranchWeights(); ok && len(w.Weights) == 2 {
		slices.Reverse(w.Weights)
		v.SetBranchWeights(w)
	}
}

// Total returns the sum of the weights.
func (w BranchWeights) Total() uint64 {
	var total uint64
	for _, weight := range w.Weights {
		total += weight
	}
	return total
}

// Scale multiplies the weights by numerator/denominator, saturating.
func (w BranchWeights) Scale(numerator, denominator uint64) {
	for i, weight := range w.Weights {
		w.Weights[i] = math.MaxUint64
		if hi, lo := bits.Mul64(weight, numerator); hi < denominator {
			w.Weights[i], _ = bits.Div64(hi, lo, denominator)
		}
	}
}
