package knownbits

import (
	"fmt"
	"testing"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
)

// A description is a Bits with the values that fit it.
type description struct {
	Bits
	values []apint.Int
}

func descriptions(width int) []description {
	var all []description
	for zero := range uint64(1 << width) {
		for one := range uint64(1 << width) {
			d := description{Bits: Bits{apint.New(width, zero), apint.New(width, one)}}
			for v := range uint64(1 << width) {
				if v&zero == 0 && v&one == one {
					d.values = append(d.values, apint.New(width, v))
				}
			}
			if d.values != nil {
				all = append(all, d)
			}
		}
	}
	return all
}

// A concrete function returns a result, and false if that is poison.
type concrete func(a, b apint.Int) (apint.Int, bool)

// check tries a transfer function on every pair of descriptions of up to 4 bits.
// It must cover each result, and an optimal one must know all that they share.
func check(t *testing.T, name string, optimal bool, transfer func(x, y Bits) Bits, want concrete) {
	t.Helper()
	for width := 1; width <= 4; width++ {
		all := descriptions(width)
		for _, x := range all {
			for _, y := range all {
				got := transfer(x.Bits, y.Bits)
				best, possible := shared(x, y, want)
				if got.Zero.Intersects(got.One) || possible && (!got.Common(best).Eq(got) || optimal && !got.Eq(best)) {
					t.Fatalf("%s %v, %v = %v; the results share %v", name, x.Bits, y.Bits, got, best)
				}
			}
		}
	}
}

func shared(x, y description, f concrete) (best Bits, possible bool) {
	for _, a := range x.values {
		for _, b := range y.values {
			if r, ok := f(a, b); ok && possible {
				best = best.Common(Constant(r))
			} else if ok {
				best, possible = Constant(r), true
			}
		}
	}
	return best, possible
}

func total(f func(a, b apint.Int) apint.Int) concrete {
	return func(a, b apint.Int) (apint.Int, bool) { return f(a, b), true }
}

func TestBinary(t *testing.T) {
	for op := ir.OpAdd; op <= ir.OpXor; op++ {
		for flags := range ir.Disjoint + 1 {
			if op.TakesFloats() || flags&^op.AllowedFlags() != 0 {
				continue
			}
			check(t, fmt.Sprint(op, flags), flags == 0 && op != ir.OpMul && !op.IsDivRem(),
				func(x, y Bits) Bits { return Binary(op, flags, x, y) },
				func(a, b apint.Int) (apint.Int, bool) {
					r, status := eval.IntBinary(op, flags, a, b)
					return r, status == eval.Defined
				})
		}
	}
}

func TestIntrinsics(t *testing.T) {
	check(t, "umin", false, UMinOf, total(apint.Int.UMin))
	check(t, "umax", false, UMaxOf, total(apint.Int.UMax))
	check(t, "smin", false, SMinOf, total(apint.Int.SMin))
	check(t, "smax", false, SMaxOf, total(apint.Int.SMax))
	check(t, "uadd.sat", false, Bits.UAddSat, total(apint.Int.UAddSat))
	check(t, "usub.sat", false, Bits.USubSat, total(apint.Int.USubSat))
	check(t, "sadd.sat", false, Bits.SAddSat, total(apint.Int.SAddSat))
	check(t, "ssub.sat", false, Bits.SSubSat, total(apint.Int.SSubSat))
	check(t, "fshl", false, func(x, n Bits) Bits { return x.FunnelShl(x.Not(), n) },
		total(func(a, n apint.Int) apint.Int { return a.FunnelShl(a.Not(), int(n.Uint64())) }))
	check(t, "fshr", false, func(x, n Bits) Bits { return x.FunnelShr(x.Not(), n) },
		total(func(a, n apint.Int) apint.Int { return a.FunnelShr(a.Not(), int(n.Uint64())) }))
	counting := func(count func(apint.Int) int, poison bool) concrete {
		return func(a, _ apint.Int) (apint.Int, bool) {
			return apint.New(a.Width(), uint64(count(a))), !poison || !a.IsZero()
		}
	}
	check(t, "ctpop", false, func(x, _ Bits) Bits { return x.Ctpop() }, counting(apint.Int.OnesCount, false))
	for _, poison := range []bool{false, true} {
		check(t, "ctlz", false, func(x, _ Bits) Bits { return x.Ctlz(poison) }, counting(apint.Int.LeadingZeros, poison))
		check(t, "cttz", false, func(x, _ Bits) Bits { return x.Cttz(poison) }, counting(apint.Int.TrailingZeros, poison))
		check(t, "abs", false, func(x, _ Bits) Bits { return x.Abs(poison) },
			func(a, _ apint.Int) (apint.Int, bool) { return a.Abs(), !poison || !a.IsMinSigned() })
	}
}

func TestCastsAndComparisons(t *testing.T) {
	check(t, "extend", false, func(x, y Bits) Bits { return x.ZExt(70).Xor(y.SExt(70).ShlBy(66).LShrBy(60)).Trunc(10) },
		total(func(a, b apint.Int) apint.Int { return a.ZExt(10).Xor(b.SExt(4).ZExt(10).Shl(6)) }))
	for pred := ir.EQ; pred <= ir.SLE; pred++ {
		check(t, pred.String(), true, func(x, y Bits) Bits {
			if result, certain := x.Compare(pred, y); certain {
				return Constant(apint.FromBool(result))
			}
			return Unknown(1)
		}, total(func(a, b apint.Int) apint.Int { return apint.FromBool(eval.IntCompare(pred, a, b)) }))
	}
}

func TestInexactOperationsStillKnowSomething(t *testing.T) {
	any8, constant := Unknown(8), func(v uint64) Bits { return Constant(apint.New(8, v)) }
	for _, c := range []struct {
		got  Bits
		want string
	}{
		{any8.LShrBy(5).Mul(constant(12), 0), "0?????00"},
		{any8.UDiv(constant(16), 0), "0000????"},
		{any8.URem(constant(8)), "00000???"},
		{any8.LShrBy(1).SRem(constant(4)), "000000??"},
		{any8.ShlBy(3).SDiv(constant(2), ir.Exact), "??????00"},
		{any8.LShrBy(1).Add(any8.LShrBy(1), ir.NSW), "0???????"},
		{UMinOf(any8, constant(7)), "00000???"},
		{any8.Cttz(true), "00000???"},
	} {
		if c.got.String() != c.want {
			t.Errorf("got %v, want %s", c.got, c.want)
		}
	}
}
