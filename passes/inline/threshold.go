package inline

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// Thresholds and costs are in LLVM's units, so that its flags mean the same here.
var (
	level = &pipeline.Option[string]{
		Param: "level", Choices: []string{"O1", "O2", "O3", "Os", "Oz"}, Default: "O2", Doc: "The optimization level, which sets the threshold.",
	}
	threshold     = &pipeline.Option[int]{Param: "threshold", Flag: "inline-threshold", Default: 225, Doc: "The cost below which a call is inlined; an instruction costs 5."}
	hintThreshold = &pipeline.Option[int]{Flag: "inlinehint-threshold", Default: 325, Doc: "The threshold for a callee marked inlinehint."}
	coldThreshold = &pipeline.Option[int]{Flag: "inline-cold-callsite-threshold", Default: 45, Doc: "The threshold for a call that seldom runs."}
)

const (
	speedThreshold   = 250
	sizeThreshold    = 50
	minSizeThreshold = 5
	// onlyCallBonus is for a callee that can be deleted afterwards.
	onlyCallBonus = 15_000
	// maxOnlyCallDepth keeps a long chain of such callees from being copied once for each of its links.
	maxOnlyCallDepth = 8
)

// A budget is what a callee may cost at one call.
type budget struct {
	threshold int
	// straightBonus is added to it if only one path through the callee is left, and vectorBonus if most
	// of the callee works on vectors.
	straightBonus, vectorBonus int
	credit                     int    // taken off the cost
	frame                      uint64 // bytes that it may add to the caller's frame
}

// frameGrowth is small for a recursive caller, which pays it at every level.
func (in *inliner) frameGrowth() uint64 {
	if in.component.IsRecursive() {
		return 1 << 10
	}
	return 64 << 10
}

func (in *inliner) limitsAt(s site, callee *ir.Function) (b budget) {
	caller := s.call.Function()
	if !endsProgram(s.call) {
		b.threshold = in.baseThreshold(caller, callee)
	}
	if s.call.Has(ir.AttrCold) || isColdBlock(s.call.Block()) {
		return budget{threshold: min(b.threshold, coldThreshold.Get(in.c))}
	}
	if !caller.Has(ir.AttrMinSize) {
		b.straightBonus, b.vectorBonus = b.threshold/2, b.threshold*3/2
	}
	if s.history == nil && in.isCalledOnce(callee) && !in.startsLongChain(callee, maxOnlyCallDepth) {
		b.credit = onlyCallBonus
	}
	return b
}

func (in *inliner) baseThreshold(caller, callee *ir.Function) int {
	limit, given := threshold.Lookup(in.c)
	switch optimization := level.Get(in.c); {
	case given:
	case optimization == "Oz" || caller.Has(ir.AttrMinSize):
		return minSizeThreshold
	case optimization == "Os" || caller.Has(ir.AttrOptSize):
		return sizeThreshold
	case optimization == "O3":
		limit = speedThreshold
	}
	if callee.Has(ir.AttrInlineHint) {
		return max(limit, hintThreshold.Get(in.c))
	}
	return limit
}

func (in *inliner) isCalledOnce(f *ir.Function) bool {
	graph := in.component.Graph()
	return f.Linkage.IsLocal() && graph.NumCalls(f) == 1 && !graph.IsAddressTaken(f)
}

// startsLongChain reports whether depth functions that are each called once follow each other below f.
func (in *inliner) startsLongChain(f *ir.Function, depth int) bool {
	return depth == 0 || slices.ContainsFunc(in.component.Graph().Callees(f), func(callee *ir.Function) bool {
		return in.isCalledOnce(callee) && in.startsLongChain(callee, depth-1)
	})
}

// endsProgram reports whether a call leads straight to unreachable.
func endsProgram(call ir.Call) bool {
	b := call.Block()
	if call.Op() == ir.OpInvoke {
		b = call.Succ(0)
	}
	return b.Last().Op() == ir.OpUnreachable
}

// isColdBlock reports whether the way into b, a few blocks back, is an unwind edge or one that its
// weights give under 2%.
func isColdBlock(b *ir.Block) bool {
	const lookBack, coldShare = 4, 50
	for range lookBack {
		if b.Pad() != nil {
			return true
		}
		pred := b.SinglePred()
		if pred == nil {
			return false
		}
		if term := pred.Last(); term.Op() == ir.OpCondBr {
			if w, ok := term.BranchWeights(); ok && len(w.Weights) == 2 {
				taken := w.Weights[0]
				if term.Succ(1) == b {
					taken = w.Weights[1]
				}
				if taken*coldShare < w.Total() {
					return true
				}
			}
		}
		b = pred
	}
	return false
}
