// Package lowerhints replaces the intrinsics by which a front end talks to the optimizer: llvm.expect,
// llvm.is.constant and llvm.objectsize.
package lowerhints

import (
	"math"
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/pipeline"
)

// Expect is lower-expect.
var Expect = pipeline.FunctionPass{
	Name:       "lower-expect",
	Doc:        "Turns calls of llvm.expect into branch weights.",
	Options:    []pipeline.Setting{likelyOption, unlikelyOption},
	Run:        lowerExpect,
	Idempotent: true,
}

var (
	likelyOption   = &pipeline.Option[int]{Flag: "likely-branch-weight", Default: 2000, Doc: "The weight of the expected edge."}
	unlikelyOption = &pipeline.Option[int]{Flag: "unlikely-branch-weight", Default: 1, Doc: "The weight of each other edge."}
)

// maxConversions bounds the casts and xors between a phi and the expectation of it.
const maxConversions = 8

// An expectation is a call of llvm.expect or llvm.expect.with.probability.
type expectation struct {
	c    *pipeline.Context
	call *ir.Value
}

func lowerExpect(c *pipeline.Context, f *ir.Function) (change pipeline.Change) {
	for v := range f.Instrs() {
		if id := v.Intrinsic(); v.Op() != ir.OpCall || id != intrinsic.Expect && id != intrinsic.ExpectWithProbability {
			continue
		}
		if expected := v.Operand(1); expected.Op() == ir.OpConstInt {
			e := expectation{c, v}
			e.weighUsers(v, expected, true)
			e.weighSources()
		}
		if v.Operand(0) == v { // only in unreachable code
			v.SetOperand(0, ir.Poison(v.Type()))
		}
		v.ReplaceAndErase(v.Operand(0))
		c.Count("expectations lowered", 1)
		change = pipeline.ChangedInstructions
	}
	return change
}

// weigh gives an instruction n weights, of which that at index likely is the expected one.
func (e expectation) weigh(v *ir.Value, n, likely int) {
	high, low := uint64(likelyOption.Get(e.c)), uint64(unlikelyOption.Get(e.c))
	if e.call.Intrinsic() == intrinsic.ExpectWithProbability {
		given, _ := e.call.Operand(2).Float()
		p := given.Float64()
		if !(p >= 0 && p <= 1) {
			return
		}
		scale := func(p float64) uint64 { return uint64(math.Ceil(p*(math.MaxInt32-1))) + 1 }
		high, low = scale(p), scale((1-p)/float64(max(n-1, 1)))
	}
	weights := slices.Repeat([]uint64{low}, n)
	weights[likely] = high
	v.SetBranchWeights(ir.BranchWeights{Weights: weights, Expected: true})
}

// weighUsers weighs the branches, switches and selects on v, which is expected to be a constant.
func (e expectation) weighUsers(v, expected *ir.Value, throughComparisons bool) {
	for user := range v.Users() {
		if user.Operand(0) != v {
			continue
		}
		switch user.Op() {
		case ir.OpCondBr, ir.OpSelect:
			truth, _ := expected.Uint64()
			e.weigh(user, 2, 1-int(truth))
		case ir.OpSwitch:
			sw, likely := ir.Switch{Value: user}, 0
			for i := range sw.NumCases() {
				if value, _ := sw.Case(i); value == expected {
					likely = i + 1
				}
			}
			e.weigh(user, sw.NumSuccs(), likely)
		case ir.OpICmp:
			if throughComparisons && user.Predicate().IsEquality() && user.Operand(1).Op() == ir.OpConstInt {
				e.weighUsers(user, fold.Compare(user.Predicate(), 0, expected, user.Operand(1)), false)
			}
		}
	}
}

// weighSources handles the expectation of a phi, as of "a && b": a branch that makes it another constant
// is not expected to be taken.
func (e expectation) weighSources() {
	var steps []*ir.Value
	v := e.call.Operand(0)
	for ; len(steps) < maxConversions && isConversion(v); v = v.Operand(0) {
		steps = append(steps, v)
	}
	phi, ok := v.AsPhi()
	if !ok || e.call.Intrinsic() != intrinsic.Expect {
		return
	}
	for value, from := range phi.Incoming() {
		if value.Op() != ir.OpConstInt {
			continue
		}
		for _, step := range slices.Backward(steps) {
			operands := step.AppendOperands(nil)
			operands[0] = value
			value = fold.WithOperands(step, operands)
		}
		to := phi.Block()
		if from.Last().Op() == ir.OpBr && from.SinglePred() != nil {
			from, to = from.SinglePred(), from
		}
		if br := from.Last(); value != e.call.Operand(1) && br.Op() == ir.OpCondBr {
			likely := 0
			if br.Succ(0) == to {
				likely = 1
			}
			e.weigh(br, 2, likely)
		}
	}
}

func isConversion(v *ir.Value) bool {
	return v.Op() == ir.OpZExt || v.Op() == ir.OpSExt || v.Op() == ir.OpXor && v.Operand(1).Op() == ir.OpConstInt
}
