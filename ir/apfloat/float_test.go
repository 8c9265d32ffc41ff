package apfloat

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/ir/apint"
)

func TestLiterals(t *testing.T) {
	for _, c := range []struct {
		format      Format
		literal, to string // to is what opt prints, or part of the error
	}{
		{Double, "+1.5", "1.500000e+00"},
		{Double, "-0.0", "-0.000000e+00"},
		{Double, "1.e3", "1.000000e+03"},
		{Double, "1.0e-5", "1.000000e-05"},
		{Double, "1.0e-6", "0x3EB0C6F7A0B5ED8D"},
		{Double, "1.234567", "0x3FF3C0C9539B8887"},
		{Double, "1.0e999", "0x7FF0000000000000"},
		{Double, "0x00000000000000001", "4.940660e-324"},
		{Double, "0x0010000000000000", "0x10000000000000"},
		{Single, "0x7FF0000020000000", "0x7FF0000020000000"},
		{Single, "0x36A0000000000000", "0x36A0000000000000"},
		{Half, "1.0", "0xH3C00"},
		{BFloat, "0xR7F81", "0xR7F81"},
		{X87, "0xK3FFF0000000000000001", "0xK7FFF0000000000000001"},
		{Quad, "0xL1", "0xL00000000000000000000000000000001"},
		{DoubleDouble, "0xM3FF00000000000000000000000000001", "0xM3FF00000000000000000000000000001"},
		{Single, "0.1", "invalid for type"},
		{Single, "0x7FF0000000000001", "invalid for type"},
		{Half, "0xH12345", "too large"},
		{X87, "1.0", "does not have type"},
		{Double, "0xH3C00", "does not have type"},
		{Double, "1e3", "malformed"},
		{Double, "1_0.0", "malformed"},
		{Double, "0x", "malformed"},
	} {
		x, err := Parse(c.format, c.literal)
		if err == nil && x.String() != c.to || err != nil && !strings.Contains(err.Error(), c.to) {
			t.Errorf("%v %s: got %v, %v; want %s", c.format, c.literal, x, err, c.to)
		}
	}
}

// doubles returns special values, and random ones with few and with many bits.
func doubles() []Float {
	out := []Float{Zero(Double), Inf(Double), NaN(Double), Largest(Double), Smallest(Double), SmallestNormal(Double)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 12 {
		out = append(out, FromBits(Double, random.Uint64(), 0), FromFloat64(Double, random.Float64()*100),
			FromFloat64(Double, float64(random.IntN(40))/4))
	}
	for _, x := range out {
		out = append(out, x.Neg())
	}
	return out
}

func converted(x Float, f Format) Float {
	r, _ := x.Convert(f)
	return r
}

// A Quad has more than twice the precision of a Double, so the software path,
// rounded to a Double, must agree with the hardware.
func TestSoftwareAgreesWithHardware(t *testing.T) {
	operations := []struct {
		name string
		got  func(x, y Float) Float
		want func(x, y float64) float64
	}{
		{"add", Float.Add, func(x, y float64) float64 { return x + y }},
		{"sub", Float.Sub, func(x, y float64) float64 { return x - y }},
		{"mul", Float.Mul, func(x, y float64) float64 { return x * y }},
		{"div", Float.Div, func(x, y float64) float64 { return x / y }},
		{"rem", Float.Rem, math.Mod},
		{"sqrt", func(x, _ Float) Float { return x.Sqrt() }, func(x, _ float64) float64 { return math.Sqrt(x) }},
	}
	for _, x := range doubles() {
		for _, y := range doubles() {
			wideX, wideY := converted(x, Quad), converted(y, Quad)
			for _, op := range operations {
				got, soft, want := op.got(x, y), converted(op.got(wideX, wideY), Double), op.want(x.Float64(), y.Float64())
				if got != soft || got.IsNaN() != math.IsNaN(want) || !got.IsNaN() && got != FromFloat64(Double, want) {
					t.Fatalf("%s %v, %v = %v, in software %v; want %v", op.name, x, y, got, soft, want)
				}
			}
			if got, want := wideX.Compare(wideY), x.Compare(y); got != want {
				t.Fatalf("compare %v, %v = %v, want %v", x, y, got, want)
			}
		}
	}
}

func TestWideFormatsAgreeWithBigFloat(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, f := range []Format{X87, Quad} {
		next := func() Float {
			return fields{random.IntN(2) == 0, f.MaxExponent() + random.IntN(9), random.Uint64(), random.Uint64()}.pack(f)
		}
		rounded := func() *big.Float { return new(big.Float).SetPrec(uint(f.Precision())) }
		for range 500 {
			x, y, z := next(), next(), next()
			product := new(big.Float).SetPrec(300).Mul(x.Big(), y.Big())
			root := new(big.Float).SetPrec(600).Sqrt(x.Abs().Big())
			got := []Float{x.Add(y), x.Mul(y), x.Div(y), x.FMA(y, z), x.Abs().Sqrt()}
			want := []*big.Float{
				rounded().Add(x.Big(), y.Big()), rounded().Set(product), rounded().Quo(x.Big(), y.Big()),
				rounded().Add(product, z.Big()), rounded().Set(root),
			}
			for i := range got {
				if got[i].Big().Cmp(want[i]) != 0 {
					t.Fatalf("operation %d on %v, %v, %v = %v, want %v", i, x, y, z, got[i].Big(), want[i])
				}
			}
		}
	}
}

func TestRoundingToIntegers(t *testing.T) {
	modes := []func(float64) float64{math.RoundToEven, math.Round, math.Trunc, math.Floor, math.Ceil}
	for _, x := range doubles() {
		if x.IsNaN() {
			continue
		}
		v := x.Float64()
		for mode, want := range modes {
			if got := x.RoundToIntegral(Rounding(mode)); got != FromFloat64(Double, want(v)) {
				t.Errorf("mode %d rounds %v to %v", mode, x, got)
			}
		}
		for _, wide := range []Float{x, converted(x, X87), converted(x, DoubleDouble)} {
			if got, fits := wide.ToInt(6, true); fits != (v > -33 && v < 32) || got.Int64() != int64(max(-32, min(v, 31))) {
				t.Errorf("%v to signed = %v, %t", wide, got, fits)
			}
			if got, fits := wide.ToInt(6, false); fits != (v > -1 && v < 64) || got.Uint64() != uint64(max(0, min(v, 63))) {
				t.Errorf("%v to unsigned = %v, %t", wide, got, fits)
			}
		}
	}
}

func TestEveryHalfSurvivesWidening(t *testing.T) {
	for bits := range uint64(1 << 16) {
		x := FromBits(Half, bits, 0)
		if back, isExact := converted(x, Quad).Convert(Half); back != x.Quiet() || !isExact {
			t.Fatalf("%v came back as %v", x, back)
		}
	}
}

func TestBoundaries(t *testing.T) {
	half := func(v float64) Float { return FromFloat64(Half, v) }
	signaling := FromBits(Half, 0x7c01, 0)
	// Through a double, this integer would round twice, and down.
	wideInt, _ := FromInt(Single, apint.New(64, 1<<63|1<<39|1), false)
	for i, c := range []struct {
		got  Float
		want uint64
	}{
		{half(65519.99), 0x7bff},
		{half(65520), 0x7c00},
		{half(0x1p-25), 0},
		{half(-0x1.01p-25), 0x8001},
		{half(0x1.ffcp-15), 0x0400},
		{half(1).Ldexp(math.MinInt), 0},
		{half(0).Div(half(0)), 0x7e00},
		{half(1).Sub(signaling), 0x7e01},
		{half(0).Minimum(half(0).Neg()), 0x8000},
		{half(0).Neg().MaxNum(half(0)), 0},
		{half(1).MinNum(NaN(Half)), 0x3c00},
		{half(1).MinNum(signaling), 0x7e01},
		{half(1).MinimumNum(signaling), 0x3c00},
		{half(1).Maximum(NaN(Half)), 0x7e00},
		{wideInt, 0x5f000001},
	} {
		if got, _ := c.got.Bits(); got != c.want {
			t.Errorf("case %d: got %#x, want %#x", i, got, c.want)
		}
	}
}
