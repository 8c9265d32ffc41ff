package lazyrange

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

const (
	maxUses  = 64  // uses searched for conditions, beyond which there are taken to be some
	maxCases = 256 // cases of a switch that are searched for those of one edge
)

// valueInfo is what holds of a value in every block.
type valueInfo struct {
	defined   rangeID
	isDefined bool // defined is set, if only to the full range while it is being found
	isScanned bool
	isTested  bool // a branch may say something of it; most values need no walk
	isAssumed bool
}

func (r *Ranges) info(v *ir.Value) valueInfo {
	if v.ID() == 0 {
		return valueInfo{}
	}
	info := r.values.At(v)
	if !info.isScanned {
		info.isScanned = true
		budget := maxUses
		info.scan(v, 4, &budget)
	}
	return *info
}

// scan looks for the branches and assumptions that v leads to in a few steps.
func (info *valueInfo) scan(v *ir.Value, steps int, budget *int) {
	for use := v.FirstUse(); use != nil; use = use.Next() {
		if *budget--; *budget < 0 {
			info.isTested, info.isAssumed = true, true
			return
		}
		switch user := use.User(); {
		case user.Op() == ir.OpCondBr || user.Op() == ir.OpSwitch:
			info.isTested = true
		case user.Intrinsic() == intrinsic.Assume:
			info.isAssumed = true
		case user.Type().IsBool() && user.Op().IsPure():
			if steps > 0 {
				info.scan(user, steps-1, budget)
			} else {
				info.isTested = true
			}
		case steps == 4 && (user.Op().IsBinary() || user.Op().IsCast() || user.Intrinsic() != intrinsic.None):
			info.scan(user, steps-1, budget)
		}
	}
}

func nonNull(width int) constrange.Range { return constrange.Region(ir.NE, apint.Zero(width)) }

func constantRange(c *ir.Value) constrange.Range {
	switch width := c.Type().Width(); {
	case c.IsPoison():
		return constrange.Empty(width)
	case !c.Type().IsPointer():
		return values.ConstantRange(c)
	case c.IsZero():
		return constrange.Single(apint.Zero(width))
	case (values.Query{}).IsNonZero(c):
		return nonNull(width)
	default:
		return constrange.Full(width)
	}
}

// before returns the range of v just before an instruction.
func (r *Ranges) before(v, inst *ir.Value) constrange.Range {
	result := r.inBlock(v, inst.Block())
	switch {
	case v.IsConstant():
	case v.Type().IsPointer():
		if result.IsFull() && r.query(inst).IsNonZero(v) {
			return nonNull(result.Width())
		}
	case r.info(v).isAssumed:
		return result.Intersect(r.query(inst).RangeByContext(v))
	}
	return result
}

// inBlock returns the range that v has all through a block.
func (r *Ranges) inBlock(v *ir.Value, b *ir.Block) constrange.Range {
	if v.IsConstant() {
		return constantRange(v)
	}
	defined := r.definition(v)
	if v.Block() == b || !r.info(v).isTested {
		return defined
	}
	return r.walk(v, b, defined)
}

// walk joins the ranges on the edges into b of a value that is defined with the range given.
func (r *Ranges) walk(v *ir.Value, b *ir.Block, defined constrange.Range) constrange.Range {
	if v.Block() == b || b.IsEntry() {
		return defined
	}
	key := key{value: int32(v.ID()), block: int32(b.ID()), epoch: r.blockEpochs.Get(b)}
	if id, ok := r.known.lookup(key); ok {
		return r.known.get(id, defined)
	}
	r.known.set(key, nothingNew) // which is what a cycle back to b finds
	dom := r.dominators()
	result := constrange.Empty(defined.Width())
	for from := range b.Preds() {
		if r.steps--; r.steps < 0 {
			return defined
		}
		// v does not change on the way round a loop.
		if dom != nil && dom.Dominates(b, from) {
			continue
		}
		onEdge := r.byBranch(v, from, b)
		if _, isSingle := onEdge.Single(); isSingle {
			onEdge = onEdge.Intersect(defined)
		} else {
			onEdge = onEdge.Intersect(r.walk(v, from, defined))
		}
		if result = result.Union(onEdge); result.ContainsRange(defined) {
			return defined
		}
	}
	r.known.set(key, r.known.add(result))
	return result
}

// entering returns the range of v on an edge.
func (r *Ranges) entering(v *ir.Value, from, to *ir.Block) constrange.Range {
	if v.IsConstant() {
		return constantRange(v)
	}
	result := r.byBranch(v, from, to)
	if _, isSingle := result.Single(); isSingle {
		return result
	}
	result = result.Intersect(r.before(v, from.Terminator()))
	// The branch may be on what v is computed from.
	if op := v.Op(); op == ir.OpICmp || (op.IsBinary() || op.IsCast()) && v.Operand(0).Type().IsInt() && v.Type().IsInt() {
		result = result.Intersect(operationRange(v, func(operand *ir.Value) constrange.Range {
			if operand.IsConstant() {
				return constantRange(operand)
			}
			return r.byBranch(operand, from, to)
		}))
	}
	return result
}

// byBranch returns what taking an edge says of v.
func (r *Ranges) byBranch(v *ir.Value, from, to *ir.Block) constrange.Range {
	switch term := from.Terminator(); {
	case term.Op() == ir.OpCondBr && term.Succ(0) != term.Succ(1):
		return values.RangeFromCondition(v, term.Operand(0), term.Succ(0) == to, func(other *ir.Value) constrange.Range {
			return r.inBlock(other, from)
		})
	case term.Op() == ir.OpSwitch && term.Operand(0) == v:
		return byCases(ir.Switch{Value: term}, to)
	case term.Op() == ir.OpSwitch:
		if base, offset := match.WithInt(term.Operand(0), ir.OpAdd); base == v {
			return byCases(ir.Switch{Value: term}, to).Offset(offset.Neg())
		}
	}
	return constrange.Full(v.Type().Width())
}

// byCases returns the values for which a switch goes to a block.
func byCases(sw ir.Switch, to *ir.Block) constrange.Range {
	width, isDefault := sw.Condition().Type().Width(), sw.Default() == to
	if !isDefault && to.SinglePred() != nil {
		value, _ := sw.Case(to.Label().FirstUse().SuccIndex() - 1)
		return values.ConstantRange(value)
	}
	if sw.NumCases() > maxCases {
		return constrange.Full(width)
	}
	result := constrange.Empty(width)
	if isDefault {
		result = constrange.Full(width)
	}
	for value, target := range sw.Cases() {
		if isDefault && target != to {
			result = result.Difference(values.ConstantRange(value))
		} else if !isDefault && target == to {
			result = result.Union(values.ConstantRange(value))
		}
	}
	return result
}

// definition returns the range that a local value has where it is defined.
func (r *Ranges) definition(v *ir.Value) constrange.Range {
	full := constrange.Full(v.Type().Width())
	if info := r.values.Get(v); info.isDefined || v.ID() == 0 {
		return r.known.get(info.defined, full)
	}
	if r.steps--; r.steps < 0 {
		return full
	}
	r.values.At(v).isDefined = true
	result := r.computed(v)
	if !result.IsFull() {
		id := r.known.add(result)
		r.values.At(v).defined = id
	}
	return result
}

func (r *Ranges) computed(v *ir.Value) constrange.Range {
	width := v.Type().Width()
	operandRange := func(operand *ir.Value) constrange.Range { return r.before(operand, v) }
	switch {
	case v.Op() == ir.OpPhi:
		result := constrange.Empty(width)
		for incoming, from := range (ir.Phi{Value: v}).Incoming() {
			if r.steps--; r.steps < 0 || result.IsFull() {
				return constrange.Full(width)
			} else if incoming != v {
				result = result.Union(r.entering(incoming, from, v.Block()))
			}
		}
		return result
	case v.Op() == ir.OpSelect:
		return values.SelectRange(v, operandRange, r.query(v).NeverUndef)
	case v.Type().IsPointer():
		if (values.Query{}).IsNonZero(v) {
			return nonNull(width)
		}
		return constrange.Full(width)
	}
	declared, _ := values.DeclaredRange(v)
	if v.Block() == nil {
		return declared
	}
	return declared.Intersect(operationRange(v, operandRange))
}

// operationRange is [values.OperationRange] that also knows comparisons.
func operationRange(v *ir.Value, rangeOf func(*ir.Value) constrange.Range) constrange.Range {
	if pred, x, y := match.Compare(v, true); x != nil && isComparable(pred, x, y) {
		if truth, known := compare(pred, rangeOf(x), rangeOf(y)); known {
			return constrange.Single(apint.FromBool(truth))
		}
	}
	return values.OperationRange(v, rangeOf)
}
