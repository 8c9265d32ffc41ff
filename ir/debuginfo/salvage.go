package debuginfo

import (
	"slices"

	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// Beyond these sizes a record is given up, which keeps the cost of salvaging a long chain linear.
const (
	maxExprElements = 128
	maxRecordValues = 16
	maxRecords      = 128 // of one value, which inherits those of the instructions salvaged before it
)

// Salvage rewrites the debug records that refer to the instruction v, which is about to be erased, to compute its
// result from its operands. Those for which that fails say that their variable is unknown.
func Salvage(v *ir.Value) {
	if !v.HasDebugUsers() {
		return
	}
	records := v.DebugUsers()
	for _, r := range records[:min(len(records), maxRecords)] {
		if a := r.Assignment(); a.Address == v {
			salvageAddress(r, a)
		}
		if !salvageValues(r, v) {
			r.Kill()
		}
	}
	v.ReplaceDebugUsesWith(ir.Poison(v.Type()))
}

func salvageAddress(r *ir.Record, a ir.Assignment) {
	v := a.Address
	if c, ok := computationOf(v, 1); ok && len(c.extra) == 0 && len(a.AddressExpr.Ints()) < maxExprElements {
		a.Address, a.AddressExpr = v.Operand(0), ExprOf(a.AddressExpr).Prepend(0, c.ops...).Simplify().Node(v.Module())
	} else {
		a.Address = ir.Poison(v.Type())
	}
	r.SetAssignment(a)
}

func salvageValues(r *ir.Record, v *ir.Value) bool {
	values := r.Values()
	if !slices.Contains(values, v) {
		return true
	}
	c, ok := computationOf(v, len(values))
	isAddress := r.Kind == ir.RecordDeclare || r.Kind == ir.RecordDeclareValue
	if !ok || len(c.extra) > 0 && (isAddress || len(values)+len(c.extra) > maxRecordValues) {
		return false
	}
	e := ExprOf(r.Expression)
	if len(c.extra) > 0 {
		e = e.Variadic()
	}
	for i, value := range values {
		if value == v {
			e, values[i] = e.Prepend(i, c.ops...), v.Operand(0)
		}
	}
	if len(c.ops) > 0 && r.Kind != ir.RecordDeclare {
		e = e.AsValue()
	}
	if e = e.Simplify(); len(e) > maxExprElements || !di.IsValidExpression(e) {
		return false
	}
	if r.Expression = e.Node(v.Module()); r.IsList() || len(c.extra) > 0 {
		r.SetValueList(append(values, c.extra...)...)
	} else {
		r.SetValue(values[0])
	}
	return true
}

// A computation turns the first operand of an instruction, on top of the stack, into its result.
type computation struct {
	ops      Expr
	extra    []*ir.Value // the further values that it needs
	firstArg int         // the number by which ops refer to the first of those
}

func computationOf(v *ir.Value, firstArg int) (c computation, ok bool) {
	c.firstArg = firstArg
	switch op := v.Op(); {
	case v.NumOperands() == 0 || v.Operand(0) == v:
	case op == ir.OpBitCast:
		ok = true
	case v.Type().IsVector():
	case op.IsCast():
		ok = c.cast(v)
	case op == ir.OpGEP:
		ok = c.address(ir.GEP{Value: v})
	case op == ir.OpICmp:
		ok = c.apply(comparisons[v.Predicate()], v.Operand(1), v.Predicate().IsSigned())
	case op.IsBinary():
		ok = c.binary(v)
	}
	return c, ok
}

func (c *computation) cast(v *ir.Value) bool {
	switch v.Op() {
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr:
		if from, to := v.Operand(0).Type().Width(), v.Type().Width(); from != to {
			c.ops = Resize(from, to, v.Op() == ir.OpSExt)
		}
		return true
	}
	return false
}

func (c *computation) address(gep ir.GEP) bool {
	var offset int64
	for _, step := range gep.Steps() {
		index, isConstant := step.Index.Int64()
		switch {
		case step.Scalable && !step.Index.IsZero():
			return false
		case isConstant:
			offset += int64(step.Offset) + index*int64(step.Stride)
		default:
			c.push(step.Index)
			c.ops = append(c.ops, di.OpConstu, step.Stride, di.OpMul, di.OpPlus)
		}
	}
	c.ops = append(c.ops, Offset(offset)...)
	return true
}

func (c *computation) binary(v *ir.Value) bool {
	n, isConstant := v.Operand(1).Int64()
	switch {
	case !isConstant || v.Type().Width() > 64:
	case v.Op() == ir.OpAdd:
		c.ops = Offset(n)
		return true
	case v.Op() == ir.OpSub:
		c.ops = Offset(-n)
		return true
	}
	return c.apply(arithmetic[v.Op()], v.Operand(1), false)
}

// apply adds the binary operation op, which is 0 if DWARF has none, with right as its second operand.
func (c *computation) apply(op uint64, right *ir.Value, signed bool) bool {
	n, isConstant := right.Int64()
	switch {
	case op == 0 || right.Op() == ir.OpConstInt && right.Type().Width() > 64:
		return false
	case !isConstant:
		c.push(right)
	case signed:
		c.ops = append(c.ops, di.OpConsts, uint64(n))
	default:
		c.ops = append(c.ops, di.OpConstu, uint64(n))
	}
	c.ops = append(c.ops, op)
	return true
}

func (c *computation) push(v *ir.Value) {
	c.ops = append(c.ops, di.OpArg, uint64(c.firstArg+len(c.extra)))
	c.extra = append(c.extra, v)
}

// DWARF has no unsigned division, and takes the signedness of a comparison from its operands.
var (
	arithmetic = [private.NumOpcodes]uint64{
		ir.OpAdd: di.OpPlus, ir.OpSub: di.OpMinus, ir.OpMul: di.OpMul, ir.OpSDiv: di.OpDiv, ir.OpSRem: di.OpMod,
		ir.OpAnd: di.OpAnd, ir.OpOr: di.OpOr, ir.OpXor: di.OpXor,
		ir.OpShl: di.OpShl, ir.OpLShr: di.OpShr, ir.OpAShr: di.OpShra,
	}
	comparisons = [...]uint64{
		ir.EQ: di.OpEq, ir.NE: di.OpNe, ir.UGT: di.OpGt, ir.UGE: di.OpGe, ir.ULT: di.OpLt, ir.ULE: di.OpLe,
		ir.SGT: di.OpGt, ir.SGE: di.OpGe, ir.SLT: di.OpLt, ir.SLE: di.OpLe,
	}
)
