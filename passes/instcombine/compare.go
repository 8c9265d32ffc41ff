package instcombine

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/internal/truthtable"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/fold"
)

// compareByBits uses the known bits of the operands to decide a comparison, or to make it an unsigned one.
func (c *combiner) compareByBits(v *ir.Value) *ir.Value {
	pred, x, y := match.Compare(v, true)
	if !isInteger(x) {
		return nil
	}
	ky := c.facts.KnownBits(y)
	if ky.IsUnknown() {
		return nil
	}
	kx := c.facts.KnownBits(x)
	if truth, certain := kx.Compare(pred, ky); certain {
		return ir.ConstBool(v.Type(), truth)
	}
	if k, ok := match.Int(y); ok && pred.IsEquality() && k.IsPowerOfTwo() && kx.Zero.Not().Eq(k) {
		return c.compare(pred.Inverse(), x, ir.Zero(x.Type()))
	}
	sameSign := kx.IsNonNegative() && ky.IsNonNegative() || kx.IsNegative() && ky.IsNegative()
	if sameSign && !pred.IsEquality() && (pred.IsSigned() || !v.HasFlags(ir.SameSign)) {
		v.SetPredicate(pred.Unsigned())
		return v.SetFlags(ir.SameSign)
	}
	return nil
}

// compareByRange turns an order with a constant into an equality, if only one value is left on a side.
func (c *combiner) compareByRange(v *ir.Value) *ir.Value {
	pred, x, y := match.Compare(v, true)
	k, ok := match.Int(y)
	if !ok || pred.IsEquality() {
		return nil
	}
	// A branch on the sign is cheaper than one on a constant.
	if (pred == ir.SLT && k.IsZero() || pred == ir.SGT && k.IsAllOnes()) && v.HasOneUse() && v.FirstUse().User().Op() == ir.OpCondBr {
		return nil
	}
	possible, accepted := c.facts.TightRange(x, pred.IsSigned()), constrange.Region(pred, k)
	for _, holds := range [...]bool{true, false} {
		side := possible.Intersect(pick(holds, accepted, accepted.Inverse()))
		if side.IsEmpty() {
			return ir.ConstBool(v.Type(), !holds)
		}
		if only, ok := side.Single(); ok {
			return c.compareWith(pick(holds, ir.EQ, ir.NE), x, only)
		}
	}
	return nil
}

// trimCompared simplifies what is compared with a constant by the bits that cannot tip the outcome.
func (c *combiner) trimCompared(v *ir.Value) *ir.Value {
	pred, _, y := match.Compare(v, true)
	k, ok := match.Int(y)
	if !ok || pred.IsEquality() || !pred.IsStrict() {
		return nil
	}
	if pred.IsGreater() {
		k = k.Inc()
	}
	ignored := min(k.TrailingZeros(), k.Width()-1)
	return pick(c.demand(v, 0, apint.HighBits(k.Width(), k.Width()-ignored), 0), v, nil)
}

// makeVectorOrderStrict is the rule compare-or-equal for a constant whose lanes differ.
func (c *combiner) makeVectorOrderStrict(v *ir.Value) *ir.Value {
	pred, x, y := match.Compare(v, true)
	if y.Op() != ir.OpAggregate || pred.IsEquality() || pred.IsStrict() || !isInteger(x) {
		return nil
	}
	if !match.EveryLane(y, func(lane *ir.Value) bool {
		k, ok := lane.Int()
		return ok && !constrange.Region(pred, k).IsFull()
	}) {
		return nil
	}
	return c.compare(pred.Strict(), x, fold.Binary(ir.OpAdd, 0, y, ir.ConstInt(y.Type(), pick[int64](pred.IsLess(), 1, -1))))
}

// compareFewValues tries each value of a small input that alone decides a comparison with a constant:
// a boolean or two, a shift amount, or the index into a constant table.
func (c *combiner) compareFewValues(v *ir.Value) *ir.Value {
	if !v.Operand(1).IsPlainConstant() {
		return nil
	}
	if load := v.Operand(0); load.Op() == ir.OpLoad || load.Op() == ir.OpAnd && load.Operand(0).Op() == ir.OpLoad {
		return c.compareTableEntry(v)
	}
	input, count := smallInput(v.Operand(0))
	if input == nil {
		return nil
	}
	return c.testAmong(input, count, func(i int) *ir.Value { return evaluate(v, input, ir.ConstInt(input.Type(), int64(i))) })
}

// smallInput returns the value that v is computed from, if v is poison unless that is below count.
func smallInput(v *ir.Value) (input *ir.Value, count int) {
	for range maxDepth / 2 {
		switch op := v.Op(); {
		case op.IsShift() && v.Operand(0).IsPlainConstant() && v.Type().Width() <= 64:
			return v.Operand(1), v.Type().Width()
		case op.IsBinary() && v.Operand(1).IsPlainConstant() && !op.IsDivRem(), op == ir.OpTrunc, op == ir.OpZExt, op == ir.OpSExt:
			v = v.Operand(0)
		default:
			return nil, 0
		}
	}
	return nil, 0
}

// evaluate folds a chain of operations with constants, from v down to input, for a constant input.
func evaluate(v, input, value *ir.Value) *ir.Value {
	if v == input {
		return value
	} else if v.IsConstant() {
		return v
	}
	var buffer [2]*ir.Value
	operands := v.AppendOperands(buffer[:0])
	for i, operand := range operands {
		if operands[i] = evaluate(operand, input, value); operands[i] == nil {
			return nil
		}
	}
	return fold.WithOperands(v, operands)
}

// testAmong returns a condition on x, which is below count, that has the outcomes given, or nil. An
// outcome may be poison.
func (c *combiner) testAmong(x *ir.Value, count int, outcome func(i int) *ir.Value) *ir.Value {
	var spans [2]struct{ first, last, size int } // of the false and of the true outcomes
	for i := range count {
		result := outcome(i)
		if result == nil || !result.IsPoison() && !result.IsOne() && !result.IsZero() {
			return nil
		} else if !result.IsPoison() {
			span := &spans[pick(result.IsOne(), 1, 0)]
			span.first, span.last, span.size = pick(span.size == 0, i, span.first), i, span.size+1
		}
	}
	at := func(i int) *ir.Value { return ir.ConstInt(x.Type(), int64(i)) }
	no, yes := spans[0], spans[1]
	switch {
	case no.size == 0 || yes.size == 0:
		return ir.ConstBool(x.Type().WithScalar(x.Module().Int(1)), no.size == 0)
	case yes.size == 1:
		return c.compare(ir.EQ, x, at(yes.first))
	case no.size == 1:
		return c.compare(ir.NE, x, at(no.first))
	case yes.last < no.first:
		return c.compare(ir.ULT, x, at(no.first))
	case no.last < yes.first:
		return c.compare(ir.UGT, x, at(no.last))
	}
	return nil
}

// maxTable is the most entries of a constant table that are tried.
const maxTable = 256

func (c *combiner) compareTableEntry(v *ir.Value) *ir.Value {
	load := v.Operand(0)
	if load.Op() == ir.OpAnd {
		if load = load.Operand(0); !v.Operand(0).Operand(1).IsPlainConstant() {
			return nil
		}
	}
	p, offset := load.Operand(0).StripOffsets(ir.InBounds)
	index, stride := scaledIndex(p)
	if index == nil || stride == 0 || offset < 0 || uint64(offset) >= stride || !p.HasFlags(ir.InBounds) || load.IsVolatile() || !load.Type().HasFixedSize() || load.Type().IsVector() {
		return nil
	}
	table, ok := p.Operand(0).AsGlobal()
	if !ok || !table.Constant || !table.HasDefinitiveInit() || table.ValueType().Size()%stride != 0 || table.ValueType().Size()/stride > maxTable {
		return nil
	}
	count := int(table.ValueType().Size() / stride)
	outcome := func(i int) *ir.Value {
		if entry := fold.LoadAt(table.Init(), int64(i)*int64(stride)+offset, load.Type()); entry != nil {
			return evaluate(v, load, entry)
		}
		return nil
	}
	if test := c.testAmong(index, count, outcome); test != nil || !load.HasOneUse() || !v.Operand(0).HasOneUse() {
		return test
	}
	return c.testBitOfTable(index, count, outcome)
}

// testBitOfTable is [combiner.testAmong] for outcomes in any order, which it keeps in the bits of a constant.
func (c *combiner) testBitOfTable(x *ir.Value, count int, outcome func(i int) *ir.Value) *ir.Value {
	bits := apint.Zero(x.Type().Width())
	if count > bits.Width() {
		return nil
	}
	for i := range count {
		if result := outcome(i); result == nil || !result.IsPlainConstant() {
			return nil
		} else if result.IsOne() {
			bits = bits.SetBit(i)
		}
	}
	return c.cast(ir.OpTrunc, c.binary(ir.OpLShr, 0, ir.ConstAPInt(x.Type(), bits), x), x.Module().Int(1))
}

// compareBooleans turns a comparison of extended booleans and constants into logic on those.
func (c *combiner) compareBooleans(v *ir.Value) *ir.Value {
	var tree bitwiseTree
	if !isInteger(v.Operand(0)) || !tree.gatherBooleans(v.Operand(0), 2) || !tree.gatherBooleans(v.Operand(1), 1) || tree.inputs[0] == nil {
		return nil
	}
	var table uint8
	for row := range 8 {
		result := tree.evaluateRow(v, row)
		if result == nil || !result.IsOne() && !result.IsZero() && !result.IsPoison() {
			return nil
		}
		table |= pick[uint8](result.IsOne(), 1, 0) << row
	}
	if f := &shortestFormulas()[table]; f.found && int(f.size) <= tree.removable+1 && c.canRead(f, &tree) {
		return c.buildFormula(table, &tree, v.Type())
	}
	return nil
}

// gatherBooleans makes the booleans whose extensions v is computed from the inputs of t.
func (t *bitwiseTree) gatherBooleans(v *ir.Value, levels int) bool {
	t.removable += pick(v.HasOneUse(), 1, 0)
	if b := match.Extended(v); b != nil && isBool(b) {
		_, ok := t.tableOf(b, 0, false)
		return ok
	}
	return v.IsPlainConstant() ||
		levels > 1 && v.Op().IsBinary() && !v.Op().IsDivRem() && t.gatherBooleans(v.Operand(0), levels-1) && t.gatherBooleans(v.Operand(1), levels-1)
}

func (t *bitwiseTree) evaluateRow(v *ir.Value, row int) *ir.Value {
	for i, input := range t.inputs {
		if v == input {
			return ir.ConstBool(v.Type(), truthtable.Inputs[i]>>row&1 != 0)
		}
	}
	if v.IsConstant() {
		return v
	}
	var buffer [2]*ir.Value
	operands := v.AppendOperands(buffer[:0])
	for i, operand := range operands {
		if operands[i] = t.evaluateRow(operand, row); operands[i] == nil {
			return nil
		}
	}
	return fold.WithOperands(v, operands)
}
