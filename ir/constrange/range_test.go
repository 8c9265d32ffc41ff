package constrange

import (
	"fmt"
	"math/bits"
	"testing"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
)

// A set has a bit for each value of a small width.
type set uint64

func (s set) values(width int) (out []apint.Int) {
	for ; s != 0; s &= s - 1 {
		out = append(out, apint.New(width, uint64(bits.TrailingZeros64(uint64(s)))))
	}
	return out
}

func (s set) size() int { return bits.OnesCount64(uint64(s)) }

// cover returns the size of the smallest range that contains s.
func (s set) cover(width int) int {
	gap, longest := 0, 0
	for i := range 2 << width {
		if gap++; s>>(i%(1<<width))&1 != 0 {
			gap = 0
		}
		longest = max(longest, gap)
	}
	return max(1<<width-longest, 0)
}

func where(width int, holds func(apint.Int) bool) (s set) {
	for v := range uint64(1 << width) {
		if holds(apint.New(width, v)) {
			s |= 1 << v
		}
	}
	return s
}

func setOf(r Range) set { return where(r.Width(), r.Contains) }

func ranges(width int) []Range {
	all := []Range{Empty(width), Full(width)}
	for lower := range uint64(1 << width) {
		for upper := range uint64(1 << width) {
			if lower != upper {
				all = append(all, New(apint.New(width, lower), apint.New(width, upper)))
			}
		}
	}
	return all
}

// forPairs visits every pair of ranges of up to 3 bits, and a sample of those of 4.
func forPairs(visit func(x, y Range)) {
	for width := 1; width <= 4; width++ {
		all := ranges(width)
		for i, x := range all {
			for j, y := range all {
				if width < 4 || (i+j)%23 == 0 {
					visit(x, y)
				}
			}
		}
	}
}

// A concrete function returns a result, and false if that is poison.
type concrete func(a, b apint.Int) (apint.Int, bool)

func total(f func(a, b apint.Int) apint.Int) concrete {
	return func(a, b apint.Int) (apint.Int, bool) { return f(a, b), true }
}

func instruction(op ir.Opcode, flags ir.Flags) concrete {
	return func(a, b apint.Int) (apint.Int, bool) {
		r, status := eval.IntBinary(op, flags, a, b)
		return r, status == eval.Defined
	}
}

func results(x, y Range, f concrete) (s set) {
	ys := setOf(y).values(y.Width())
	for _, a := range setOf(x).values(x.Width()) {
		for _, b := range ys {
			if r, ok := f(a, b); ok {
				s |= 1 << r.Uint64()
			}
		}
	}
	return s
}

// check requires a transfer function to cover every result, and to be exact on single values.
func check(t *testing.T, name string, transfer func(x, y Range) Range, f concrete) {
	t.Helper()
	forPairs(func(x, y Range) {
		got, want := transfer(x, y), results(x, y, f)
		if want&^setOf(got) != 0 || want != 0 && setOf(x).size()*setOf(y).size() == 1 && setOf(got) != want {
			t.Fatalf("i%d %s %v, %v = %v, but the results are %v", x.Width(), name, x, y, got, want.values(got.Width()))
		}
	})
}

func TestBinary(t *testing.T) {
	for op := ir.OpAdd; op <= ir.OpXor; op++ {
		for flags := range ir.Disjoint + 1 {
			if !op.TakesFloats() && flags&^op.AllowedFlags() == 0 {
				check(t, fmt.Sprint(op, flags), func(x, y Range) Range { return Binary(op, flags, x, y) }, instruction(op, flags))
			}
		}
	}
}

func TestIntrinsics(t *testing.T) {
	check(t, "umin", UMinOf, total(apint.Int.UMin))
	check(t, "umax", UMaxOf, total(apint.Int.UMax))
	check(t, "smin", SMinOf, total(apint.Int.SMin))
	check(t, "smax", SMaxOf, total(apint.Int.SMax))
	check(t, "uadd.sat", Range.UAddSat, total(apint.Int.UAddSat))
	check(t, "usub.sat", Range.USubSat, total(apint.Int.USubSat))
	check(t, "sadd.sat", Range.SAddSat, total(apint.Int.SAddSat))
	check(t, "ssub.sat", Range.SSubSat, total(apint.Int.SSubSat))
	shifting := func(shift func(apint.Int, int) apint.Int) concrete {
		return func(a, n apint.Int) (apint.Int, bool) { return shift(a, int(n.Uint64())), int(n.Uint64()) < a.Width() }
	}
	check(t, "ushl.sat", Range.UShlSat, shifting(apint.Int.UShlSat))
	check(t, "sshl.sat", Range.SShlSat, shifting(apint.Int.SShlSat))
}

func TestUnary(t *testing.T) {
	for _, r := range append(ranges(1), ranges(5)...) {
		w := r.Width()
		unary := func(name string, got Range, f func(apint.Int) apint.Int, isPoison func(apint.Int) bool) {
			for _, v := range setOf(r).values(w) {
				if (isPoison == nil || !isPoison(v)) && !got.Contains(f(v)) {
					t.Fatalf("%s %v = %v, which misses %v", name, r, got, f(v))
				}
			}
		}
		counting := func(count func(apint.Int) int) func(apint.Int) apint.Int {
			return func(v apint.Int) apint.Int { return apint.New(w, uint64(count(v))) }
		}
		same := func(v apint.Int) apint.Int { return v }
		low := func(v apint.Int) apint.Int { return v.Trunc(min(w, 3)) }
		for _, poison := range []bool{false, true} {
			isZero := func(v apint.Int) bool { return poison && v.IsZero() }
			unary("ctlz", r.Ctlz(poison), counting(apint.Int.LeadingZeros), isZero)
			unary("cttz", r.Cttz(poison), counting(apint.Int.TrailingZeros), isZero)
			unary("abs", r.Abs(poison), apint.Int.Abs, func(v apint.Int) bool { return poison && v.IsMinSigned() })
			unary("known bits", FromKnownBits(r.KnownBits(), poison), same, nil)
		}
		unary("ctpop", r.Ctpop(), counting(apint.Int.OnesCount), nil)
		unary("trunc", r.Trunc(min(w, 3), 0), low, nil)
		unary("trunc nuw", r.Trunc(min(w, 3), ir.NUW), low, func(v apint.Int) bool { return v.ActiveBits() > 3 })
		unary("trunc nsw", r.Trunc(min(w, 3), ir.NSW), low, func(v apint.Int) bool { return v.SignificantBits() > 3 })
		unary("zext", Cast(ir.OpZExt, 0, r, 70), func(v apint.Int) apint.Int { return v.ZExt(70) }, nil)
		unary("zext nneg", Cast(ir.OpZExt, ir.NNeg, r, 7), func(v apint.Int) apint.Int { return v.ZExt(7) }, apint.Int.IsNegative)
		unary("sext", Cast(ir.OpSExt, 0, r, 70), func(v apint.Int) apint.Int { return v.SExt(70) }, nil)
		pred, bound, offset := r.Comparison()
		if where(w, func(v apint.Int) bool { return eval.IntCompare(pred, v.Add(offset), bound) }) != setOf(r) {
			t.Fatalf("%v is not x + %v %v %v", r, offset, pred, bound)
		}
		if !New(r.Lower(), r.Upper()).Eq(r) {
			t.Fatalf("%v is not made from its bounds", r)
		}
	}
}

func TestSetOperationsAreOptimal(t *testing.T) {
	forPairs(func(x, y Range) {
		a, b := setOf(x), setOf(y)
		sum := results(x, y, total(apint.Int.Add))
		got := []Range{x.Union(y), x.Intersect(y), x.Difference(y), x.Add(y, 0)}
		for i, want := range []set{a | b, a & b, a &^ b, sum} {
			if s := setOf(got[i]); want&^s != 0 || s.size() != want.cover(x.Width()) {
				t.Fatalf("operation %d on %v, %v = %v, want %v", i, x, y, got[i], want.values(x.Width()))
			}
		}
		_, unionIsExact := x.ExactUnion(y)
		if unionIsExact != (setOf(got[0]) == a|b) || x.ContainsRange(y) != (b&^a == 0) {
			t.Fatalf("%v and %v: wrong exactness or containment", x, y)
		}
	})
}

func TestRegionsAreExact(t *testing.T) {
	for _, y := range append(ranges(1), ranges(4)...) {
		w := y.Width()
		for pred := ir.EQ; pred <= ir.SLE; pred++ {
			holds := func(a, b apint.Int) (apint.Int, bool) { return a, eval.IntCompare(pred, a, b) }
			if got := Allowed(pred, y); setOf(got) != results(Full(w), y, holds) {
				t.Fatalf("allowed by %v %v: %v", pred, y, got)
			}
		}
		for _, op := range []ir.Opcode{ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl} {
			for flags, got := range map[ir.Flags]Range{ir.NUW: NoUnsignedWrapRegion(op, y), ir.NSW: NoSignedWrapRegion(op, y)} {
				if !y.IsEmpty() && setOf(got.Inverse()) != results(Full(w), y, wrapping(op, flags)) {
					t.Fatalf("i%d no-wrap region of %v %v %v: %v", w, op, flags, y, got)
				}
			}
		}
	}
}

// wrapping gives its first operand where the flags alone make the result poison.
func wrapping(op ir.Opcode, flags ir.Flags) concrete {
	return func(a, b apint.Int) (apint.Int, bool) {
		_, plain := instruction(op, 0)(a, b)
		_, flagged := instruction(op, flags)(a, b)
		return a, plain && !flagged
	}
}

func TestTypicalRangesAreTight(t *testing.T) {
	r := func(first, last int64) Range { return Closed(apint.NewSigned(8, first), apint.NewSigned(8, last)) }
	for i, c := range [][2]Range{
		{r(0, 127).Add(r(1, 1), ir.NSW), r(1, 127)},
		{r(0, 3).Sub(r(5, 9), ir.NUW), Empty(8)},
		{r(-2, 3).Mul(r(-4, 5), 0), r(-12, 15)},
		{r(-20, 30).SDiv(r(2, 5)), r(-10, 15)},
		{Full(8).SRem(r(10, 10)), r(-9, 9)},
		{Full(8).And(r(12, 12)), r(0, 12)},
		{Full(8).LShr(r(4, 100)), r(0, 15)},
		{Full(8).AShr(r(4, 4)), r(-8, 7)},
		{r(-3, 3).Shl(r(0, 2), 0), r(-12, 12)},
		{r(-7, 3).Abs(false), r(0, 7)},
		{SMaxOf(Full(8), r(0, 0)), r(0, 127)},
		{Full(8).Ctlz(true), r(0, 7)},
	} {
		if !c[0].Eq(c[1]) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}
