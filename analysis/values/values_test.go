package values_test

import (
	"flag"
	"testing"

	"github.com/ir-opt/iropt/analysis/internal/randexpr"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

var seeds = flag.Uint64("seeds", 4_000, "how many random functions to try")

// A claim is an answer about two values, with the test of their constants that it promises to pass.
type claim struct {
	what  string
	x, y  *ir.Value
	holds func(x, y *ir.Value) bool
}

// claimsAbout collects the answers about x, and about x and y.
func claimsAbout(q values.Query, x, y *ir.Value) (claims []claim) {
	always := func(what string, answer bool, holds func(x, y *ir.Value) bool) {
		if answer {
			claims = append(claims, claim{what, x, y, holds})
		}
	}
	one := func(what string, answer bool, holds func(apint.Int) bool) {
		always(what, answer, func(x, _ *ir.Value) bool {
			c, ok := x.Int()
			return !ok || holds(c)
		})
	}
	two := func(what string, answer bool, holds func(x, y *ir.Value) bool) {
		always(what, answer, func(x, y *ir.Value) bool { return x.IsPoison() || y.IsPoison() || holds(x, y) })
	}
	signBits := q.SignBits(x)
	one("known bits", true, q.KnownBits(x).Contains)
	one("range", true, q.Range(x).Contains)
	one("sign bits", true, func(c apint.Int) bool { return c.SignBits() >= signBits })
	one("nonzero", q.IsNonZero(x), func(c apint.Int) bool { return !c.IsZero() })
	one("power of two", q.IsPowerOfTwo(x, false), apint.Int.IsPowerOfTwo)
	one("power of two or zero", q.IsPowerOfTwo(x, true), func(c apint.Int) bool { return c.OnesCount() <= 1 })
	always("never poison", q.NeverPoison(x), func(x, _ *ir.Value) bool { return !x.IsPoison() })
	always("implies poison", values.ImpliesPoison(x, y), func(x, y *ir.Value) bool { return !x.IsPoison() || y.IsPoison() })
	if x.Type() != y.Type() {
		return claims
	}
	two("unequal", q.AreUnequal(x, y), func(x, y *ir.Value) bool { return x != y })
	two("disjoint", q.AreDisjoint(x, y), func(x, y *ir.Value) bool { return fold.Binary(ir.OpAnd, 0, x, y).IsZero() })
	for _, op := range []ir.Opcode{ir.OpAdd, ir.OpSub, ir.OpMul} {
		for _, flag := range []ir.Flags{ir.NSW, ir.NUW} {
			two(op.String()+" "+flag.String(), q.NeverOverflows(op, flag, x, y), func(x, y *ir.Value) bool { return !fold.Binary(op, flag, x, y).IsPoison() })
		}
	}
	for _, given := range []bool{false, true} {
		if x.Type().IsBool() {
			truth, known := values.Implied(x, given, y)
			two("implied", known, func(x, y *ir.Value) bool { return x.IsOne() != given || y.IsOne() == truth })
		}
	}
	return claims
}

func TestAnswersHoldOnEveryInput(t *testing.T) {
	for seed := range *seeds {
		f := randexpr.New(ir.NewModule(), seed)
		q := values.At(nil, f.Entry().Terminator())
		if seed%2 == 1 {
			q = q.Using(new(values.Memo))
		}
		var claims []claim
		previous := f.Args()[0]
		for inst := range f.Instrs() {
			if inst.HasResult() {
				claims = append(claims, claimsAbout(q, inst, previous)...)
				claims = append(claims, claimsAbout(q, inst.Operand(0), inst)...)
				previous = inst
			}
		}
		randexpr.Run(f, func(valueOf func(*ir.Value) *ir.Value) {
			for _, c := range claims {
				if !c.holds(valueOf(c.x), valueOf(c.y)) {
					t.Fatalf("seed %d: %q is wrong of %v (%v) and %v (%v) in\n%v", seed, c.what, c.x, valueOf(c.x), c.y, valueOf(c.y), f)
				}
			}
		})
	}
}

func TestMemoKeepsAssumptionsInTheirPlace(t *testing.T) {
	m := ir.NewModule()
	unknown := m.AddFunction("mayExit", ir.FuncOf(m.Void()))
	f := m.AddFunction("f", ir.FuncOf(m.Void(), m.Int(8)))
	b, x := ir.AtEnd(f.NewBlock("")), f.Args()[0]
	before := b.Call(unknown).Value
	b.Intrinsic(intrinsic.Assume, nil, b.Cmp(ir.SGT, x, ir.Zero(x.Type())))
	after := b.RetVoid()
	q := values.At(nil, nil).Using(new(values.Memo))
	for _, at := range []*ir.Value{after, before, after} {
		if got := q.At(at).IsNonNegative(x); got != (at == after) {
			t.Errorf("at %v, IsNonNegative is %v", at, got)
		}
	}
}
