package eval

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A Call is one lane of a call to an intrinsic that works lane by lane, and
// whose result is poison if an argument is.
type Call struct {
	ID      intrinsic.ID
	Flags   ir.Flags
	Operand *ir.Type // the scalar type of the first argument
	Result  *ir.Type // the scalar type of the result, or of its last field
	Args    []apint.Int
}

// Results holds the result of an intrinsic, or the two fields of a struct result.
type Results [2]apint.Int

// A lanewise function computes one lane of an intrinsic.
type lanewise func(Call) (Results, Status)

// IsLanewise reports whether [Call.Eval] knows the intrinsic.
func IsLanewise(id intrinsic.ID) bool { return lanewiseFor(id) != nil }

// Eval computes the lane. A transcendental function is Unsupported unless its result is exact.
func (c Call) Eval() (Results, Status) { return lanewiseFor(c.ID)(c) }

func lanewiseFor(id intrinsic.ID) lanewise {
	if f := intIntrinsics[id]; f != nil {
		return f
	}
	if f := floatIntrinsics[id]; f != nil {
		return f
	}
	if IsTranscendental(id) {
		return exactTranscendental
	}
	return nil
}

var intIntrinsics = map[intrinsic.ID]lanewise{
	intrinsic.Abs: func(c Call) (Results, Status) {
		return Results{c.Args[0].Abs()}, poisonIf(c.Args[1].IsOne() && c.Args[0].IsMinSigned())
	},
	intrinsic.BitReverse:       intUnary(apint.Int.Reverse),
	intrinsic.BSwap:            intUnary(apint.Int.ByteSwap),
	intrinsic.Ctlz:             count(apint.Int.LeadingZeros),
	intrinsic.Cttz:             count(apint.Int.TrailingZeros),
	intrinsic.Ctpop:            count(apint.Int.OnesCount),
	intrinsic.Clmul:            intBinary(carrylessProduct),
	intrinsic.FShl:             funnel(apint.Int.FunnelShl),
	intrinsic.FShr:             funnel(apint.Int.FunnelShr),
	intrinsic.SMax:             intBinary(apint.Int.SMax),
	intrinsic.SMin:             intBinary(apint.Int.SMin),
	intrinsic.UMax:             intBinary(apint.Int.UMax),
	intrinsic.UMin:             intBinary(apint.Int.UMin),
	intrinsic.SCmp:             threeWay(apint.Int.SCmp),
	intrinsic.UCmp:             threeWay(apint.Int.UCmp),
	intrinsic.SAddSat:          intBinary(apint.Int.SAddSat),
	intrinsic.UAddSat:          intBinary(apint.Int.UAddSat),
	intrinsic.SSubSat:          intBinary(apint.Int.SSubSat),
	intrinsic.USubSat:          intBinary(apint.Int.USubSat),
	intrinsic.SShlSat:          saturatingShift(apint.Int.SShlSat),
	intrinsic.UShlSat:          saturatingShift(apint.Int.UShlSat),
	intrinsic.SAddWithOverflow: withOverflow(apint.Int.SAddOverflow),
	intrinsic.UAddWithOverflow: withOverflow(apint.Int.UAddOverflow),
	intrinsic.SSubWithOverflow: withOverflow(apint.Int.SSubOverflow),
	intrinsic.USubWithOverflow: withOverflow(apint.Int.USubOverflow),
	intrinsic.SMulWithOverflow: withOverflow(apint.Int.SMulOverflow),
	intrinsic.UMulWithOverflow: withOverflow(apint.Int.UMulOverflow),
}

func intUnary(f func(apint.Int) apint.Int) lanewise {
	return func(c Call) (Results, Status) { return Results{f(c.Args[0])}, Defined }
}

func intBinary(f func(a, b apint.Int) apint.Int) lanewise {
	return func(c Call) (Results, Status) { return Results{f(c.Args[0], c.Args[1])}, Defined }
}

// count makes a bit count, whose optional second argument says that zero is poison.
func count(f func(apint.Int) int) lanewise {
	return func(c Call) (Results, Status) {
		a := c.Args[0]
		return Results{apint.New(a.Width(), uint64(f(a)))}, poisonIf(len(c.Args) > 1 && c.Args[1].IsOne() && a.IsZero())
	}
}

func carrylessProduct(a, b apint.Int) apint.Int {
	r := apint.Zero(a.Width())
	for ; !b.IsZero(); b = b.And(b.Dec()) {
		r = r.Xor(a.Shl(b.TrailingZeros()))
	}
	return r
}

func funnel(f func(hi, lo apint.Int, n int) apint.Int) lanewise {
	return func(c Call) (Results, Status) {
		width := c.Args[0].Width()
		n := c.Args[2].URem(apint.New(width, uint64(width))).Limited(width)
		return Results{f(c.Args[0], c.Args[1], n)}, Defined
	}
}

func threeWay(f func(a, b apint.Int) int) lanewise {
	return func(c Call) (Results, Status) {
		return Results{apint.NewSigned(c.Result.Width(), int64(f(c.Args[0], c.Args[1])))}, Defined
	}
}

func saturatingShift(f func(a apint.Int, n int) apint.Int) lanewise {
	return func(c Call) (Results, Status) {
		a := c.Args[0]
		n := c.Args[1].Limited(a.Width())
		return Results{f(a, n)}, poisonIf(n == a.Width())
	}
}

func withOverflow(f checked) lanewise {
	return func(c Call) (Results, Status) {
		r, wrapped := f(c.Args[0], c.Args[1])
		return Results{r, apint.FromBool(wrapped)}, Defined
	}
}

// A Reduction is how a llvm.vector.reduce intrinsic combines two lanes: by a
// binary operation, or else by a lanewise intrinsic.
type Reduction struct {
	Op ir.Opcode
	ID intrinsic.ID
}

var reductions = map[intrinsic.ID]Reduction{
	intrinsic.VectorReduceAdd:      {Op: ir.OpAdd},
	intrinsic.VectorReduceMul:      {Op: ir.OpMul},
	intrinsic.VectorReduceAnd:      {Op: ir.OpAnd},
	intrinsic.VectorReduceOr:       {Op: ir.OpOr},
	intrinsic.VectorReduceXor:      {Op: ir.OpXor},
	intrinsic.VectorReduceFAdd:     {Op: ir.OpFAdd},
	intrinsic.VectorReduceFMul:     {Op: ir.OpFMul},
	intrinsic.VectorReduceSMax:     {ID: intrinsic.SMax},
	intrinsic.VectorReduceSMin:     {ID: intrinsic.SMin},
	intrinsic.VectorReduceUMax:     {ID: intrinsic.UMax},
	intrinsic.VectorReduceUMin:     {ID: intrinsic.UMin},
	intrinsic.VectorReduceFMax:     {ID: intrinsic.MaxNum},
	intrinsic.VectorReduceFMin:     {ID: intrinsic.MinNum},
	intrinsic.VectorReduceFMaximum: {ID: intrinsic.Maximum},
	intrinsic.VectorReduceFMinimum: {ID: intrinsic.Minimum},
}

// ReductionOf returns the reduction that the intrinsic is, if any.
func ReductionOf(id intrinsic.ID) (Reduction, bool) {
	r, ok := reductions[id]
	return r, ok
}

// Eval combines the lanes, of the scalar type t, from left to right. The start
// value of a reduction that has one is the first lane.
func (r Reduction) Eval(flags ir.Flags, t *ir.Type, lanes []apint.Int) (apint.Int, Status) {
	total, status := lanes[0], Defined
	for i := 1; i < len(lanes) && status == Defined; i++ {
		if r.Op != ir.OpInvalid {
			total, status = Binary(r.Op, flags, t, total, lanes[i])
			continue
		}
		var results Results
		results, status = Call{r.ID, flags, t, t, []apint.Int{total, lanes[i]}}.Eval()
		total = results[0]
	}
	return total, status
}

// float returns argument i, which has the type of the first.
func (c Call) float(i int) apfloat.Float { return Float(c.Operand, c.Args[i]) }

// NewCall returns a Call, still without arguments, for the lanes of a call that
// has these types of result and first argument.
func NewCall(id intrinsic.ID, flags ir.Flags, result, first *ir.Type) Call {
	if result.IsStruct() {
		result = result.ElemAt(result.Len() - 1)
	}
	return Call{ID: id, Flags: flags, Operand: first.Scalar(), Result: result.Scalar()}
}
