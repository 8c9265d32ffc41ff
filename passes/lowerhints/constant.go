package lowerhints

import (
	"math/bits"
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// ConstantIntrinsics is lower-constant-intrinsics.
var ConstantIntrinsics = pipeline.FunctionPass{
	Name:       "lower-constant-intrinsics",
	Doc:        "Gives llvm.is.constant and llvm.objectsize their final answers, and removes the code that those rule out.",
	Run:        lowerConstantIntrinsics,
	Idempotent: true,
}

// maxObjects bounds the phis and selects through which the size of an object is sought.
const maxObjects = 64

func isQuestion(v *ir.Value) bool {
	id := v.Intrinsic()
	return v.Op() == ir.OpCall && (id == intrinsic.IsConstant || id == intrinsic.ObjectSize)
}

func lowerConstantIntrinsics(c *pipeline.Context, f *ir.Function) pipeline.Change {
	asks := false
	for v := range f.Instrs() {
		if asks = isQuestion(v); asks {
			break
		}
	}
	if !asks {
		return pipeline.Unchanged
	}
	// In this order an answer is known before the questions that depend on it.
	order := analysis.Order.Of(c.Cache)
	local.RemoveUnreachableBlocks(f, order.Contains)
	var questions []*ir.Value
	for _, b := range order.ReversePostorder() {
		for v := range b.Instrs() {
			if isQuestion(v) {
				questions = append(questions, v)
			}
		}
	}
	var work local.Worklist
	for _, v := range questions {
		if v.Block() != nil {
			work.PushUsers(v)
			v.ReplaceAndErase(answer(alias.Of(c.Cache), ir.Call{Value: v}))
			propagate(&work)
		}
	}
	c.Count("questions answered", len(questions))
	local.RemoveUnreachableBlocks(f, cfg.NewOrder(f).Contains)
	return pipeline.ChangedCFG
}

// propagate simplifies the instructions in a worklist, and their users in turn.
func propagate(work *local.Worklist) {
	for v := work.Pop(); v != nil; v = work.Pop() {
		if v.IsTerminator() {
			local.FoldTerminator(v.Block())
		} else if simpler := simplify.Instruction(nil, v); simpler != nil && simpler != v && v.IsSafeToRemove() {
			work.PushUsers(v)
			v.ReplaceAndErase(simpler)
		}
	}
}

func answer(aa alias.Oracle, call ir.Call) *ir.Value {
	t := call.Type()
	if call.Intrinsic() == intrinsic.IsConstant {
		return ir.ConstBool(t, call.Arg(0).IsConstant() && !call.Arg(0).ContainsAddress())
	}
	least := call.Arg(1).IsOne()
	if size, ok := bytesLeft(aa, call, least); ok && bits.Len64(size) <= t.Width() {
		return ir.ConstUint(t, size)
	}
	if least {
		return ir.Zero(t)
	}
	return ir.AllOnes(t)
}

// bytesLeft returns the least or the most bytes from the pointer of an llvm.objectsize to the end of
// its object.
func bytesLeft(aa alias.Oracle, call ir.Call, least bool) (size uint64, ok bool) {
	type place struct {
		base   *ir.Value
		offset int64
	}
	var sizes []uint64
	for work, i := []place{{base: call.Arg(0)}}, 0; i < len(work); i++ {
		base, offset := work[i].base.StripOffsets(0)
		offset += work[i].offset
		whole, known := aa.ObjectSize(base)
		switch {
		case len(work) > maxObjects:
			return 0, false
		case base.Op() == ir.OpPhi || base.Op() == ir.OpSelect:
			for _, operand := range base.Operands() {
				if operand.Type() == base.Type() {
					work = append(work, place{operand, offset})
				}
			}
		case base.IsUndefOrPoison() || base.Op() == ir.OpNull && call.Arg(2).IsZero() && base.Type().AddrSpace() == 0:
			sizes = append(sizes, 0)
		case !known || base.Op() == ir.OpNull:
			return 0, false
		default:
			sizes = append(sizes, whole-min(uint64(offset), whole))
		}
	}
	if len(sizes) == 0 {
		return 0, false
	}
	if least {
		return slices.Min(sizes), true
	}
	return slices.Max(sizes), true
}
