// Package apint provides immutable two's-complement integers of any fixed width.
//
// An [Int] has no signedness; operations that need one come in an unsigned (U)
// and a signed (S) form. Both operands of a binary operation must have the same
// width, and results wrap at that width. Nothing allocates up to 64 bits.
package apint

import (
	"math/big"
	"strconv"
)

// MaxWidth is the width of the widest integer type.
const MaxWidth = 1 << 23

// Int is an integer of a fixed width. Compare values with [Int.Eq], not ==.
// The zero Int has width 0.
type Int struct {
	_ [0]func()
	// low holds the low 64 bits, zero-extended if the width is smaller.
	low uint64
	// wide is the signed value if that does not fit an int64, and nil otherwise,
	// so that small numbers are small at any width. It is never modified.
	wide  *big.Int
	width uint32
}

// lowMask returns the bits of the low word that a value of the width uses.
func lowMask(width uint32) uint64 { return 1<<width - 1 }

// New returns the unsigned number v, truncated to the width.
func New(width int, v uint64) Int {
	if width > 64 {
		return newWide(width, v)
	}
	return Int{low: v & (1<<width - 1), width: uint32(width)}
}

func newWide(width int, v uint64) Int {
	if int64(v) >= 0 {
		return NewSigned(width, int64(v))
	}
	return adopt(uint32(width), new(big.Int).SetUint64(v))
}

// NewSigned returns the signed number v, truncated to the width.
func NewSigned(width int, v int64) Int {
	return Int{low: uint64(v) & lowMask(uint32(width)), width: uint32(width)}
}

// FromBool returns 1 or 0 at width 1.
func FromBool(b bool) Int {
	if b {
		return Int{low: 1, width: 1}
	}
	return Int{width: 1}
}

// FromBig returns v, wrapped to the width. It does not keep v.
func FromBig(width int, v *big.Int) Int {
	if width <= 64 || v.IsInt64() {
		return NewSigned(width, int64(lowWord(v)))
	}
	return adopt(uint32(width), new(big.Int).Set(v))
}

// adopt is FromBig for a v that it may modify and keep.
func adopt(width uint32, v *big.Int) Int {
	if width > 64 && v.BitLen() >= int(width) {
		modulus := powerOfTwo(int(width))
		v.And(v, new(big.Int).Sub(modulus, big.NewInt(1)))
		if v.Bit(int(width)-1) != 0 {
			v.Sub(v, modulus)
		}
	}
	a := Int{low: lowWord(v) & lowMask(width), width: width}
	if width > 64 && !v.IsInt64() {
		a.wide = v
	}
	return a
}

// lowWord returns the low 64 bits of v in two's complement.
func lowWord(v *big.Int) uint64 {
	const wordBits = strconv.IntSize
	var low uint64
	words := v.Bits()
	for i := range min(len(words), 64/wordBits) {
		low |= uint64(words[i]) << (i * wordBits)
	}
	if v.Sign() < 0 {
		return -low
	}
	return low
}

func powerOfTwo(n int) *big.Int { return new(big.Int).SetBit(new(big.Int), n, 1) }

// Zero returns 0.
func Zero(width int) Int { return Int{width: uint32(width)} }

// One returns 1.
func One(width int) Int { return NewSigned(width, 1) }

// AllOnes returns -1, which is also the largest unsigned value.
func AllOnes(width int) Int { return NewSigned(width, -1) }

// MinSigned returns the smallest signed value: only the sign bit is set.
func MinSigned(width int) Int { return OneBit(width, width-1) }

// MaxSigned returns the largest signed value.
func MaxSigned(width int) Int { return LowBits(width, width-1) }

// OneBit returns the value in which only bit n is set.
func OneBit(width, n int) Int { return One(width).Shl(n) }

// LowBits returns the value in which the n lowest bits are set.
func LowBits(width, n int) Int { return AllOnes(width).Shl(n).Not() }

// HighBits returns the value in which the n highest bits are set.
func HighBits(width, n int) Int { return AllOnes(width).Shl(max(width-n, 0)) }

// BitRange returns the value in which the bits from lo up to, but without, hi are set.
func BitRange(width, lo, hi int) Int { return LowBits(width, hi-lo).Shl(lo) }

// Width returns the number of bits.
func (a Int) Width() int { return int(a.width) }

// Uint64 returns the low 64 bits, zero-extended.
func (a Int) Uint64() uint64 { return a.low }

// Int64 returns the low 64 bits, sign-extended.
func (a Int) Int64() int64 {
	pad := 64 - min(a.width, 64)
	return int64(a.low<<pad) >> pad
}

// IsUint64 reports whether [Int.Uint64] gives the exact unsigned value.
func (a Int) IsUint64() bool { return a.width <= 64 || a.ActiveBits() <= 64 }

// IsInt64 reports whether [Int.Int64] gives the exact signed value.
func (a Int) IsInt64() bool { return a.wide == nil }

// Limited returns the smaller of the unsigned value and limit, which must not
// be negative. It turns a shift amount or an index of any width into an int.
func (a Int) Limited(limit int) int {
	if a.low > uint64(limit) || a.wide != nil {
		return limit
	}
	return int(a.low)
}

// Big returns the signed value. The caller may modify it.
func (a Int) Big() *big.Int { return new(big.Int).Set(a.signed()) }

// BigUnsigned returns the unsigned value. The caller may modify it.
func (a Int) BigUnsigned() *big.Int {
	if a.width <= 64 {
		return new(big.Int).SetUint64(a.low)
	}
	v := a.Big()
	if v.Sign() < 0 {
		v.Add(v, powerOfTwo(a.Width()))
	}
	return v
}

// signed returns the signed value, which must not be modified.
func (a Int) signed() *big.Int {
	if a.wide != nil {
		return a.wide
	}
	return big.NewInt(a.Int64())
}

// with returns v at a's width. Past 64 bits, v is read as signed.
func (a Int) with(v uint64) Int { return Int{low: v & lowMask(a.width), width: a.width} }

// Trunc returns the low bits at a width no larger than a's.
func (a Int) Trunc(width int) Int { return a.SExt(width) }

// ZExt zero-extends to the width, or truncates if that is smaller than a's.
func (a Int) ZExt(width int) Int {
	switch {
	case a.width <= 64 || width <= 64:
		return New(width, a.low)
	case width <= a.Width() || !a.IsNegative():
		return a.SExt(width)
	}
	return adopt(uint32(width), a.BigUnsigned())
}

// SExt sign-extends to the width, or truncates if that is smaller than a's.
func (a Int) SExt(width int) Int {
	if a.wide == nil || width <= 64 {
		return NewSigned(width, a.Int64())
	}
	return FromBig(width, a.wide)
}

// Hash returns a hash of the width and the value, the same on every run.
func (a Int) Hash() uint64 {
	const odd = 0x9e3779b97f4a7c15
	h := (a.low ^ uint64(a.width)*odd) * odd
	if a.wide != nil {
		for _, word := range a.wide.Bits() {
			h = (h ^ h>>32 ^ uint64(word)) * odd
		}
	}
	return h ^ h>>32
}

// AppendSigned appends the signed value in decimal.
func (a Int) AppendSigned(dst []byte) []byte {
	if a.wide != nil {
		return a.wide.Append(dst, 10)
	}
	return strconv.AppendInt(dst, a.Int64(), 10)
}

// AppendUnsigned appends the unsigned value in decimal.
func (a Int) AppendUnsigned(dst []byte) []byte {
	if a.width > 64 {
		return a.BigUnsigned().Append(dst, 10)
	}
	return strconv.AppendUint(dst, a.low, 10)
}

// String returns the signed value in decimal.
func (a Int) String() string { return string(a.AppendSigned(nil)) }
