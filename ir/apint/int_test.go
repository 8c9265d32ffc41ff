package apint

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var testWidths = []int{1, 2, 3, 8, 13, 32, 63, 64, 65, 128, 136}

// samples returns boundary and random unsigned numbers of the width.
func samples(width int) []*big.Int {
	var out []*big.Int
	for _, bit := range []int{0, 1, width / 2, 63, 64, width - 1, width} {
		for delta := int64(-1); delta <= 1; delta++ {
			v := new(big.Int).Add(powerOfTwo(bit), big.NewInt(delta))
			out = append(out, wrap(width, v), wrap(width, new(big.Int).Neg(v)))
		}
	}
	random := rand.NewChaCha8([32]byte{byte(width)})
	for range 6 {
		var data [20]byte
		random.Read(data[:])
		out = append(out, wrap(width, new(big.Int).SetBytes(data[:])))
	}
	slices.SortFunc(out, (*big.Int).Cmp)
	return slices.CompactFunc(out, func(a, b *big.Int) bool { return a.Cmp(b) == 0 })
}

func wrap(width int, v *big.Int) *big.Int { return new(big.Int).Mod(v, powerOfTwo(width)) }

func toSigned(width int, v *big.Int) *big.Int {
	if v = wrap(width, v); v.Bit(width-1) != 0 {
		v.Sub(v, powerOfTwo(width))
	}
	return v
}

func binaryDigits(a Int) string {
	digits := a.BigUnsigned().Text(2)
	return strings.Repeat("0", a.Width()-len(digits)) + digits
}

func expect(t *testing.T, name string, got Int, want *big.Int, operands ...Int) {
	t.Helper()
	w := got.Width()
	if got.BigUnsigned().Cmp(wrap(w, want)) != 0 || got.Big().Cmp(toSigned(w, want)) != 0 || !got.Eq(FromBig(w, want)) {
		t.Fatalf("i%d %s %v = %v, want %v", w, name, operands, got, toSigned(w, want))
	}
}

func TestArithmeticAgreesWithBig(t *testing.T) {
	operations := []struct {
		name             string
		want             func(z, x, y *big.Int) *big.Int
		unsigned, signed func(a, b Int) Int
		divides          bool
	}{
		{"add", (*big.Int).Add, Int.Add, Int.Add, false},
		{"sub", (*big.Int).Sub, Int.Sub, Int.Sub, false},
		{"mul", (*big.Int).Mul, Int.Mul, Int.Mul, false},
		{"and", (*big.Int).And, Int.And, Int.And, false},
		{"andnot", (*big.Int).AndNot, Int.AndNot, Int.AndNot, false},
		{"or", (*big.Int).Or, Int.Or, Int.Or, false},
		{"xor", (*big.Int).Xor, Int.Xor, Int.Xor, false},
		{"div", (*big.Int).Quo, Int.UDiv, Int.SDiv, true},
		{"rem", (*big.Int).Rem, Int.URem, Int.SRem, true},
	}
	forPairs(func(a, b Int) {
		for _, op := range operations {
			if !op.divides || !b.IsZero() {
				expect(t, "u"+op.name, op.unsigned(a, b), op.want(new(big.Int), a.BigUnsigned(), b.BigUnsigned()), a, b)
				expect(t, "s"+op.name, op.signed(a, b), op.want(new(big.Int), a.Big(), b.Big()), a, b)
			}
		}
		u, s := a.BigUnsigned().Cmp(b.BigUnsigned()), a.Big().Cmp(b.Big())
		if a.UCmp(b) != u || a.SCmp(b) != s || a.Ult(b) != (u < 0) || a.Ule(b) != (u <= 0) || a.Eq(b) != (u == 0) {
			t.Fatalf("i%d %v and %v compare wrongly", a.Width(), a, b)
		}
	})
}

func forPairs(check func(a, b Int)) {
	for _, w := range testWidths {
		values := samples(w)
		for _, x := range values {
			for _, y := range values {
				check(FromBig(w, x), FromBig(w, y))
			}
		}
	}
}

func TestOverflowAndSaturation(t *testing.T) {
	operations := []struct {
		name     string
		signed   bool
		want     func(z, x, y *big.Int) *big.Int
		overflow func(a, b Int) (Int, bool)
		saturate func(a, b Int) Int
	}{
		{"uadd", false, (*big.Int).Add, Int.UAddOverflow, Int.UAddSat},
		{"sadd", true, (*big.Int).Add, Int.SAddOverflow, Int.SAddSat},
		{"usub", false, (*big.Int).Sub, Int.USubOverflow, Int.USubSat},
		{"ssub", true, (*big.Int).Sub, Int.SSubOverflow, Int.SSubSat},
		{"umul", false, (*big.Int).Mul, Int.UMulOverflow, Int.UMulSat},
		{"smul", true, (*big.Int).Mul, Int.SMulOverflow, Int.SMulSat},
	}
	forPairs(func(a, b Int) {
		for _, op := range operations {
			value, lo, hi := Int.BigUnsigned, Zero(a.Width()), AllOnes(a.Width())
			if op.signed {
				value, lo, hi = Int.Big, MinSigned(a.Width()), MaxSigned(a.Width())
			}
			exact := op.want(new(big.Int), value(a), value(b))
			clamped := slices.SortedFunc(slices.Values([]*big.Int{value(lo), exact, value(hi)}), (*big.Int).Cmp)[1]
			got, overflow := op.overflow(a, b)
			expect(t, op.name, got, exact, a, b)
			expect(t, op.name+".sat", op.saturate(a, b), clamped, a, b)
			if overflow != (clamped.Cmp(exact) != 0) {
				t.Fatalf("i%d %s %v, %v: overflow = %t", a.Width(), op.name, a, b, overflow)
			}
		}
	})
}

func TestShiftsAndCasts(t *testing.T) {
	for _, w := range testWidths {
		for _, x := range samples(w) {
			a := FromBig(w, x)
			for _, n := range []int{0, 1, w / 2, w - 1, w, 64, 200} {
				expect(t, "shl", a.Shl(n), new(big.Int).Lsh(x, uint(n)), a)
				expect(t, "lshr", a.LShr(n), new(big.Int).Rsh(x, uint(n)), a)
				expect(t, "ashr", a.AShr(n), new(big.Int).Rsh(a.Big(), uint(n)), a)
				if s := binaryDigits(a); binaryDigits(a.RotateLeft(n)) != s[n%w:]+s[:n%w] {
					t.Fatalf("%s rotated by %d is %s", s, n, binaryDigits(a.RotateLeft(n)))
				}
			}
			for _, to := range testWidths {
				expect(t, "zext", a.ZExt(to), x, a)
				expect(t, "sext", a.SExt(to), a.Big(), a)
			}
			for _, bigEndian := range []bool{false, true} {
				expect(t, "bytes", FromBytes(w, a.AppendBytes(nil, bigEndian), bigEndian), x, a)
			}
			if a.Bit(0) {
				expect(t, "inverse", a.Inverse().Mul(a), big.NewInt(1), a)
			}
		}
	}
}

func TestCountsAgreeWithTheDigits(t *testing.T) {
	for _, w := range testWidths {
		for _, x := range samples(w) {
			a := FromBig(w, x)
			s := binaryDigits(a)
			counts := []int{a.LeadingZeros(), a.LeadingOnes(), a.TrailingZeros(), a.TrailingOnes(), a.OnesCount()}
			want := []int{
				w - len(strings.TrimLeft(s, "0")), w - len(strings.TrimLeft(s, "1")),
				w - len(strings.TrimRight(s, "0")), w - len(strings.TrimRight(s, "1")), strings.Count(s, "1"),
			}
			kinds := []bool{a.IsMinSigned(), a.IsMaxSigned(), a.IsAllOnes()}
			wantKinds := []bool{
				s == "1"+strings.Repeat("0", w-1), s == "0"+strings.Repeat("1", w-1), !strings.Contains(s, "0"),
			}
			reversed := []byte(s)
			slices.Reverse(reversed)
			if !slices.Equal(counts, want) || !slices.Equal(kinds, wantKinds) || binaryDigits(a.Reverse()) != string(reversed) {
				t.Fatalf("%s: counts %v, kinds %v, reversed %s", s, counts, kinds, binaryDigits(a.Reverse()))
			}
		}
	}
}

func TestSmallValuesDoNotAllocate(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() {
		if !AllOnes(MaxWidth).Not().IsZero() || New(64, 7).Mul(New(64, 6)).Uint64() != 42 {
			t.Error("wrong result")
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestZeroIntIsHarmless(t *testing.T) {
	var none Int
	for i, got := range []Int{
		none.Add(none), none.Mul(none), none.Inc(), none.Neg(), none.Not(), none.And(none), none.Shl(1), none.LShr(1), none.AShr(1), none.UMax(none), none.SMin(none),
	} {
		if got.Width() != 0 || !got.IsZero() || !got.Eq(none) || got.String() != "0" {
			t.Errorf("operation %d gives %v of width %d", i, got, got.Width())
		}
	}
}
