package inline

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
)

const (
	instructionCost = 5
	callPenalty     = 25
)

// An estimator walks the part of a callee that one call's arguments leave reachable, and adds up what
// will not fold away. It stops as soon as the sum is over the threshold.
type estimator struct {
	target *analysis.Target
	known  ir.ValueMap[knowledge]
	blocks ir.BlockMap[blockState]
	queue  []*ir.Block
	// savings has, for each alloca of the caller, what its accesses would cost if it stayed in memory,
	// or escaped once it must.
	savings  []int
	operands []*ir.Value

	cost, instructions, vectors int
	frame                       uint64
}

const escaped = -1

// knowledge is what the call tells of a value of the callee.
type knowledge struct {
	constant *ir.Value
	slot     int // one more than the index in savings, for a constant offset from an alloca
	nonNull  bool
}

type blockState struct {
	queued bool
	only   *ir.Block // the one successor that can be taken, if that is known
}

// estimate returns the cost, the threshold that applied, and why the call should stay, or "".
func (e *estimator) estimate(call ir.Call, b budget, target *analysis.Target) (cost, threshold int, refusal string) {
	e.start(call, target)
	e.cost = -b.credit - callCost(call)
	threshold = b.threshold + b.straightBonus + b.vectorBonus
	for i := 0; i < len(e.queue); i++ {
		block := e.queue[i]
		for v := range block.Instrs() {
			if alloca, ok := v.AsAlloca(); ok && !e.reserve(alloca, b.frame) {
				return e.cost, threshold, "its stack frame is large or dynamic"
			}
			if e.visit(v); e.cost >= max(threshold, 1) {
				return e.cost, threshold, tooCostly
			}
		}
		if e.follow(block) > 1 {
			threshold, b.straightBonus = threshold-b.straightBonus, 0
		}
	}
	if e.vectors <= e.instructions/10 {
		threshold -= b.vectorBonus
	} else if e.vectors <= e.instructions/2 {
		threshold -= b.vectorBonus / 2
	}
	if e.cost >= max(threshold, 1) {
		refusal = tooCostly
	}
	return e.cost, threshold, refusal
}

func (e *estimator) start(call ir.Call, target *analysis.Target) {
	callee := call.Target()
	e.target, e.instructions, e.vectors, e.frame = target, 0, 0, 0
	e.known.Reset()
	e.blocks.Reset()
	e.savings, e.queue = e.savings[:0], append(e.queue[:0], callee.Entry())
	for i, param := range callee.Args() {
		arg := call.Arg(i)
		switch {
		case arg.IsConstant() && !param.ArgAttrs().PassesCopy():
			e.known.Set(param, knowledge{constant: arg})
		case !arg.Type().IsPointer():
		case isInAlloca(arg):
			e.savings = append(e.savings, 0)
			e.known.Set(param, knowledge{slot: len(e.savings), nonNull: true})
		default:
			e.known.Set(param, knowledge{nonNull: call.HasAt(ir.OnParam(i), ir.AttrNonNull)})
		}
	}
}

func isInAlloca(ptr *ir.Value) bool {
	base, _ := ptr.StripOffsets(0)
	return base.Op() == ir.OpAlloca
}

// callCost returns what it costs to make a call.
func callCost(call ir.Call) int {
	const mostCopiedWords = 8
	cost := instructionCost + callPenalty
	for i := range call.NumArgs() {
		cost += instructionCost
		if t := call.Attrs().Param(i).Type(ir.AttrByVal); t != nil {
			cost += 2 * instructionCost * int(min(t.Size()/8, mostCopiedWords))
		}
	}
	return cost
}

func (e *estimator) reserve(alloca ir.Alloca, most uint64) bool {
	size, _ := alloca.Size()
	e.frame += min(size, most+1)
	return alloca.IsStatic() && e.frame <= most
}

func (e *estimator) constantOf(v *ir.Value) *ir.Value {
	if v.IsConstant() {
		return v
	}
	return e.known.Get(v).constant
}

// follow queues the successors of b that can be reached, and returns how many there are.
func (e *estimator) follow(b *ir.Block) (taken int) {
	state := e.blocks.At(b)
	if term := b.Last(); term.Op() == ir.OpCondBr || term.Op() == ir.OpSwitch {
		state.only = local.SuccessorFor(term, e.constantOf(term.Operand(0)))
	}
	only := state.only
	for succ := range b.Succs() {
		if only != nil && succ != only {
			continue
		}
		taken++
		if next := e.blocks.At(succ); !next.queued {
			next.queued, e.queue = true, append(e.queue, succ)
		}
	}
	return taken
}

func (e *estimator) visit(v *ir.Value) {
	if e.instructions++; v.Type().IsVector() {
		e.vectors++
	}
	if c := e.folded(v); c != nil {
		e.known.Set(v, knowledge{constant: c})
		return
	}
	if !e.staysInRegisters(v) {
		for _, operand := range v.Operands() {
			e.escape(operand)
		}
		e.cost += e.costOf(v)
	}
}

// folded returns the constant that v becomes, or nil.
func (e *estimator) folded(v *ir.Value) *ir.Value {
	switch op := v.Op(); {
	case op == ir.OpPhi:
		return e.foldedPhi(ir.Phi{Value: v})
	case op == ir.OpICmp && v.Predicate().IsEquality() && v.Operand(1).Op() == ir.OpNull && e.known.Get(v.Operand(0)).nonNull:
		return v.Module().Bool(v.Predicate() == ir.NE)
	case op == ir.OpAnd || op == ir.OpMul || op == ir.OpSelect:
		if c := e.constantOf(v.Operand(0)); c != nil && c.IsZero() {
			if op == ir.OpSelect {
				return e.constantOf(v.Operand(2))
			}
			return c
		}
	case v.Intrinsic() == intrinsic.IsConstant:
		return v.Module().Bool(e.constantOf(v.Operand(0)) != nil)
	}
	if !canFold(v) {
		return nil
	}
	e.operands = e.operands[:0]
	for _, operand := range v.Operands() {
		c := e.constantOf(operand)
		if c == nil {
			return nil
		}
		e.operands = append(e.operands, c)
	}
	return fold.WithOperands(v, e.operands)
}

// canFold reports whether v may become a constant, and go, when its operands do.
func canFold(v *ir.Value) bool {
	if load, ok := v.AsLoad(); ok {
		return load.IsSimple()
	}
	return v.Op().IsPure() || v.Op() == ir.OpCall && v.HasResult() && v.Intrinsic() != intrinsic.None
}

func (e *estimator) foldedPhi(phi ir.Phi) (common *ir.Value) {
	for value, pred := range phi.Incoming() {
		if only := e.blocks.Get(pred).only; only != nil && only != phi.Block() {
			continue
		}
		c := e.constantOf(value)
		if c == nil || common != nil && c != common {
			return nil
		}
		common = c
	}
	return common
}

// staysInRegisters reports whether v addresses or accesses an alloca of the caller in a way that lets it
// be promoted.
func (e *estimator) staysInRegisters(v *ir.Value) bool {
	if gep, ok := v.AsGEP(); ok && e.hasConstantIndices(gep) {
		base := e.known.Get(gep.Pointer())
		e.known.Set(v, knowledge{slot: base.slot, nonNull: base.nonNull && v.HasFlags(ir.InBounds)})
		return true
	}
	access, ok := v.AsAccess()
	if !ok || !access.IsSimple() {
		return v.IsAssumeLike()
	}
	if stored := access.Stored(); stored != nil {
		e.escape(stored)
	}
	slot := e.known.Get(access.Pointer()).slot
	if slot == 0 || e.savings[slot-1] == escaped {
		return false
	}
	e.savings[slot-1] += instructionCost
	return true
}

func (e *estimator) hasConstantIndices(gep ir.GEP) bool {
	for i := 1; i < gep.NumOperands(); i++ {
		if e.constantOf(gep.Operand(i)) == nil {
			return false
		}
	}
	return true
}

func (e *estimator) escape(v *ir.Value) {
	if slot := e.known.Get(v).slot; slot != 0 && e.savings[slot-1] != escaped {
		e.cost += e.savings[slot-1]
		e.savings[slot-1] = escaped
	}
}

// costOf returns the cost of an instruction that does not fold.
func (e *estimator) costOf(v *ir.Value) int {
	switch v.Op() {
	case ir.OpPhi, ir.OpBr, ir.OpRet, ir.OpUnreachable, ir.OpAlloca, ir.OpExtractValue, ir.OpFreeze, ir.OpBitCast,
		ir.OpPtrToInt, ir.OpIntToPtr:
		return 0
	case ir.OpTrunc:
		if e.target.Machine.FreeTruncate {
			return 0
		}
	case ir.OpZExt, ir.OpSExt:
		if v.Operand(0).Op() == ir.OpLoad || v.Op() == ir.OpZExt && v.Operand(0).Type().Width() == 32 && e.target.Machine.FreeTruncate {
			return 0
		}
	case ir.OpGEP:
		if isAddressingMode(ir.GEP{Value: v}) {
			return 0
		}
	case ir.OpCondBr, ir.OpSwitch:
		return e.branchCost(v)
	case ir.OpCall, ir.OpInvoke:
		if call, _ := v.AsCall(); call.Callee().Op() != ir.OpInlineAsm && !isCheapIntrinsic(call) {
			return instructionCost*(1+call.NumArgs()) + callPenalty
		}
	}
	return instructionCost
}

func isCheapIntrinsic(call ir.Call) bool {
	callee := call.Target()
	return callee != nil && callee.IsIntrinsic()
}

// isAddressingMode reports whether gep is a base plus one index that is scaled by 1, 2, 4 or 8.
func isAddressingMode(gep ir.GEP) bool {
	variables := 0
	for _, step := range gep.Steps() {
		if step.Index.IsConstant() {
			continue
		}
		if variables++; variables > 1 || step.Stride > 8 || step.Stride&(step.Stride-1) != 0 {
			return false
		}
	}
	return true
}

func (e *estimator) branchCost(term *ir.Value) int {
	const fewCases, tableOverhead = 3, 4
	cases := term.NumSuccs() - 1
	switch {
	case e.constantOf(term.Operand(0)) != nil:
		return 0
	case term.Op() == ir.OpCondBr:
		return instructionCost
	case cases <= fewCases:
		return 2 * cases * instructionCost
	}
	return (cases + tableOverhead) * instructionCost
}
