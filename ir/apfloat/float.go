// Package apfloat provides the floating-point formats of LLVM IR: their bits,
// their literals and correctly rounded arithmetic.
//
// Every result, the bits of a NaN included, is the same on every host. An
// operation on NaNs gives the first of them, quieted; an invalid operation gives
// the positive quiet NaN without payload. Rounding is to nearest, ties to even.
//
// [DoubleDouble] values can be read, printed, classified, compared, negated and
// converted, but have no arithmetic: see [Format.HasArithmetic].
package apfloat

import (
	"math"

	"github.com/ir-opt/iropt/ir/apint"
)

// Format is a floating-point encoding.
type Format uint8

// The formats, with the types that use them.
const (
	Half         Format = iota // half
	BFloat                     // bfloat
	Single                     // float
	Double                     // double
	X87                        // x86_fp80
	Quad                       // fp128
	DoubleDouble               // ppc_fp128
)

var formats = [...]struct {
	name         string
	bits         int
	exponentBits int
	precision    int
	hexLetter    byte // follows 0x in a literal
}{
	Half:         {"half", 16, 5, 11, 'H'},
	BFloat:       {"bfloat", 16, 8, 8, 'R'},
	Single:       {"float", 32, 8, 24, 0},
	Double:       {"double", 64, 11, 53, 0},
	X87:          {"x86_fp80", 80, 15, 64, 'K'},
	Quad:         {"fp128", 128, 15, 113, 'L'},
	DoubleDouble: {"ppc_fp128", 128, 11, 106, 'M'},
}

// String returns the name of the format's type.
func (f Format) String() string { return formats[f].name }

// Bits returns the size of the encoding.
func (f Format) Bits() int { return formats[f].bits }

// Precision returns the number of bits in the significand, the leading one included.
func (f Format) Precision() int { return formats[f].precision }

// MaxExponent returns the binary exponent of the largest finite value.
func (f Format) MaxExponent() int { return 1<<(formats[f].exponentBits-1) - 1 }

// MinExponent returns the binary exponent of the smallest normal value.
func (f Format) MinExponent() int { return 1 - f.MaxExponent() }

// HasArithmetic reports whether the format has the operations that round. It is
// false for DoubleDouble, whose results depend on the target's library; those
// operations panic on it.
func (f Format) HasArithmetic() bool { return f != DoubleDouble }

// Float is a value of some format. Two are == if format and bits are the same.
type Float struct {
	lo, hi uint64
	format Format
}

// FromBits returns the value whose encoding has the given low and high 64 bits.
// The leading double of a DoubleDouble is in lo. As in LLVM, the X87 encodings
// that the processor never produces are replaced: an unnormal by a NaN, and a
// pseudo-denormal by the equal normal number.
func FromBits(f Format, lo, hi uint64) Float {
	switch n := f.Bits(); {
	case n <= 64:
		lo, hi = lo&(1<<n-1), 0
	case f == X87:
		hi &= 0xffff
		if exponent, integerBit := hi&0x7fff, lo>>63; exponent == 0 {
			hi |= integerBit
		} else if integerBit == 0 {
			hi |= 0x7fff
		}
	}
	return Float{lo, hi, f}
}

// FromBitPattern returns the value with the given encoding, as a bitcast does.
func FromBitPattern(f Format, pattern apint.Int) Float {
	return FromBits(f, pattern.Uint64(), pattern.LShr(64).Uint64())
}

// Bits returns the low and high 64 bits of the encoding.
func (x Float) Bits() (lo, hi uint64) { return x.lo, x.hi }

// BitPattern returns the encoding, as a bitcast does.
func (x Float) BitPattern() apint.Int {
	n := x.format.Bits()
	if n <= 64 {
		return apint.New(n, x.lo)
	}
	return apint.New(n-64, x.hi).Concat(apint.New(64, x.lo))
}

// Format returns x's format.
func (x Float) Format() Format { return x.format }

// FromFloat64 returns x rounded to the format.
func FromFloat64(f Format, x float64) Float {
	d := Float{lo: math.Float64bits(x), format: Double}
	if f == Double {
		return d
	}
	r, _ := d.Convert(f)
	return r
}

// Float64 returns x rounded to a float64.
func (x Float) Float64() float64 {
	switch {
	case x.format == Single && !x.IsNaN():
		return float64(math.Float32frombits(uint32(x.lo)))
	case x.format != Double:
		x, _ = x.Convert(Double)
	}
	return math.Float64frombits(x.lo)
}

// Zero returns +0.
func Zero(f Format) Float { return Float{format: f} }

// Inf returns +infinity.
func Inf(f Format) Float { return fields{exponent: f.specialExponent()}.pack(f) }

// NaN returns the positive quiet NaN without payload.
func NaN(f Format) Float { return fields{exponent: f.specialExponent(), hi: quietBit}.pack(f) }

// Largest returns the largest finite value.
func Largest(f Format) Float {
	if f == DoubleDouble {
		return Float{0x7fefffffffffffff, 0x7c8ffffffffffffe, f}
	}
	return fields{exponent: f.specialExponent() - 1, hi: math.MaxUint64, lo: math.MaxUint64}.pack(f)
}

// Smallest returns the smallest positive value, which is subnormal.
func Smallest(f Format) Float { return Float{lo: 1, format: f} }

// SmallestNormal returns the smallest positive normal value.
func SmallestNormal(f Format) Float { return fields{exponent: 1}.pack(f) }

// fields is an encoding taken apart. The fraction hi:lo, which excludes the
// leading bit, is aligned to the left, so that it means the same in any format.
// A DoubleDouble has the fields of its leading double.
type fields struct {
	negative bool
	exponent int // biased
	hi, lo   uint64
}

// quietBit is the bit of fields.hi that makes a NaN quiet.
const quietBit = 1 << 63

// specialExponent returns the biased exponent of infinities and NaNs.
func (f Format) specialExponent() int { return 1<<formats[f].exponentBits - 1 }

func (x Float) fields() fields {
	switch x.format {
	case X87:
		return fields{x.hi>>15 != 0, int(x.hi & 0x7fff), x.lo << 1, 0}
	case Quad:
		return fields{x.hi>>63 != 0, int(x.hi >> 48 & 0x7fff), x.hi<<16 | x.lo>>48, x.lo << 16}
	case DoubleDouble:
		x.format = Double
	}
	f := x.format
	fraction := f.Precision() - 1
	return fields{x.lo>>(f.Bits()-1) != 0, int(x.lo>>fraction) & f.specialExponent(), x.lo << (64 - fraction), 0}
}

// pack encodes the fields, dropping the fraction bits that do not fit.
func (p fields) pack(f Format) Float {
	top := uint64(p.exponent)
	if p.negative {
		top |= 1 << formats[f].exponentBits
	}
	switch f {
	case X87:
		return Float{uint64(min(p.exponent, 1))<<63 | p.hi>>1, top, f}
	case Quad:
		return Float{p.hi<<48 | p.lo>>16, top<<48 | p.hi>>16, f}
	case DoubleDouble:
		return Float{lo: p.pack(Double).lo, format: f}
	}
	fraction := f.Precision() - 1
	return Float{lo: top<<fraction | p.hi>>(64-fraction), format: f}
}

// Class is a set of kinds of value, numbered as the mask of llvm.is.fpclass.
type Class uint16

// The kinds of value, and their usual unions.
const (
	SignalingNaN Class = 1 << iota
	QuietNaN
	NegInf
	NegNormal
	NegSubnormal
	NegZero
	PosZero
	PosSubnormal
	PosNormal
	PosInf

	AnyNaN       = SignalingNaN | QuietNaN
	AnyInf       = NegInf | PosInf
	AnyNormal    = NegNormal | PosNormal
	AnySubnormal = NegSubnormal | PosSubnormal
	AnyZero      = NegZero | PosZero
)

// Class returns the one kind that x is of.
func (x Float) Class() Class {
	p := x.fields()
	special, noFraction := p.exponent == x.format.specialExponent(), p.hi|p.lo == 0
	kind := AnyNormal
	switch {
	case special && p.hi&quietBit != 0:
		return QuietNaN
	case special && (!noFraction || x.format == X87 && x.lo == 0):
		return SignalingNaN
	case special:
		kind = AnyInf
	case p.exponent == 0 && noFraction:
		kind = AnyZero
	case p.exponent == 0:
		kind = AnySubnormal
	}
	if p.negative {
		return kind & (PosZero - 1)
	}
	return kind &^ (PosZero - 1)
}

// IsNaN reports whether x is a NaN of either kind.
func (x Float) IsNaN() bool { return x.Class()&AnyNaN != 0 }

// IsSignaling reports whether x is a signaling NaN.
func (x Float) IsSignaling() bool { return x.Class() == SignalingNaN }

// IsInf reports whether x is an infinity of either sign.
func (x Float) IsInf() bool { return x.Class()&AnyInf != 0 }

// IsFinite reports whether x is neither an infinity nor a NaN.
func (x Float) IsFinite() bool { return x.Class()&(AnyInf|AnyNaN) == 0 }

// IsZero reports whether x is a zero of either sign.
func (x Float) IsZero() bool { return x.Class()&AnyZero != 0 }

// IsSubnormal reports whether x is a subnormal number, which zero is not.
func (x Float) IsSubnormal() bool { return x.Class()&AnySubnormal != 0 }

// IsNormal reports whether x is finite, and neither zero nor subnormal.
func (x Float) IsNormal() bool { return x.Class()&AnyNormal != 0 }

// IsNegative reports whether the sign bit is set, also of a zero or a NaN.
func (x Float) IsNegative() bool { return x.fields().negative }

// Neg flips the sign bit.
func (x Float) Neg() Float {
	switch n := x.format.Bits(); {
	case x.format == DoubleDouble:
		x.lo, x.hi = x.lo^1<<63, x.hi^1<<63
	case n > 64:
		x.hi ^= 1 << (n - 65)
	default:
		x.lo ^= 1 << (n - 1)
	}
	return x
}

// Abs clears the sign bit.
func (x Float) Abs() Float { return x.withSign(false) }

// CopySign returns x with the sign bit of y.
func (x Float) CopySign(y Float) Float { return x.withSign(y.IsNegative()) }

func (x Float) withSign(negative bool) Float {
	if x.IsNegative() != negative {
		return x.Neg()
	}
	return x
}

// Quiet returns x, made quiet if it is a signaling NaN.
func (x Float) Quiet() Float {
	if !x.IsSignaling() {
		return x
	}
	p := x.fields()
	p.hi |= quietBit
	return p.pack(x.format)
}
