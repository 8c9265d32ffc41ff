// Package apint provides immutable two's-complement integers of any fixed width.
//
// An [Int] has no signedness; operations that need one come in an unsigned (U)
// and a signed (S) form. Both operands of a binary operation must have the same
// width, and results wrap at that width. Nothing allocates up to 64 bits.
package apint

import (
	"math"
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
	// form has all the rest, so that an Int is two words and a pair of them can live in registers.
	// It is nil in the zero Int.
	form *form
}

// A form is never modified. Values that fit an int64 share that of their width.
type form struct {
	mask  uint64 // the bits of the low word that the width uses
	width uint32
	pad   uint8 // how many it does not use
	// wide is the signed value if that does not fit an int64, and nil otherwise,
	// so that small numbers are small at any width.
	wide *big.Int
}

var commonForms = func() (forms [257]form) {
	for width := range forms {
		forms[width] = form{mask: 1<<width - 1, width: uint32(width), pad: uint8(64 - min(width, 64))}
	}
	return forms
}()

func formOf(width int) *form {
	if width < len(commonForms) {
		return &commonForms[width]
	}
	return &form{mask: math.MaxUint64, width: uint32(width)}
}

// fromWide returns v, which fits the width but no int64.
func fromWide(width int, v *big.Int) Int {
	return Int{low: lowWord(v), form: &form{mask: math.MaxUint64, width: uint32(width), wide: v}}
}

// isNarrow reports whether a has a form, and all its bits are in the low word.
func (a Int) isNarrow() bool { return a.form != nil && a.form.width <= 64 }

// with returns v at the width of a, which has a form and fits an int64. Past 64 bits, v is read as signed.
func (a Int) with(v uint64) Int { return Int{low: v & a.form.mask, form: a.form} }

// narrowOr returns v at a's width if that is narrow, and otherwise general(a, b). Calling through a
// parameter keeps an operation cheap enough for the compiler to inline.
func (a Int) narrowOr(v uint64, general func(a, b Int) Int, b Int) Int {
	if a.form == nil || a.form.width > 64 {
		return general(a, b)
	}
	a.low = v & a.form.mask
	return a
}

// New returns the unsigned number v, truncated to the width.
func New(width int, v uint64) Int { return newOr(width, v, newWide) }

// newOr is to New what narrowOr is to an operation.
func newOr(width int, v uint64, general func(int, uint64) Int) Int {
	if uint(width) > 64 {
		return general(width, v)
	}
	return Int{low: v & commonForms[width].mask, form: &commonForms[width]}
}

func newWide(width int, v uint64) Int {
	if int64(v) >= 0 {
		return NewSigned(width, int64(v))
	}
	return adopt(width, new(big.Int).SetUint64(v))
}

// NewSigned returns the signed number v, truncated to the width.
func NewSigned(width int, v int64) Int {
	form := formOf(width)
	return Int{low: uint64(v) & form.mask, form: form}
}

// FromBool returns 1 or 0 at width 1.
func FromBool(b bool) Int {
	if b {
		return Int{low: 1, form: &commonForms[1]}
	}
	return Int{form: &commonForms[1]}
}

// FromBig returns v, wrapped to the width. It does not keep v.
func FromBig(width int, v *big.Int) Int {
	if width <= 64 || v.IsInt64() {
		return NewSigned(width, int64(lowWord(v)))
	}
	return adopt(width, new(big.Int).Set(v))
}

// adopt is FromBig for a v that it may modify and keep.
func adopt(width int, v *big.Int) Int {
	if width > 64 && v.BitLen() >= width {
		modulus := powerOfTwo(width)
		v.And(v, new(big.Int).Sub(modulus, big.NewInt(1)))
		if v.Bit(width-1) != 0 {
			v.Sub(v, modulus)
		}
	}
	if width > 64 && !v.IsInt64() {
		return fromWide(width, v)
	}
	return NewSigned(width, int64(lowWord(v)))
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
func Zero(width int) Int { return Int{form: formOf(width)} }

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
func (a Int) Width() int {
	if a.form == nil {
		return 0
	}
	return int(a.form.width)
}

// Uint64 returns the low 64 bits, zero-extended.
func (a Int) Uint64() uint64 { return a.low }

// Int64 returns the low 64 bits, sign-extended.
func (a Int) Int64() int64 {
	if a.form == nil {
		return 0
	}
	return int64(a.low<<(a.form.pad&63)) >> (a.form.pad & 63)
}

// IsUint64 reports whether [Int.Uint64] gives the exact unsigned value.
func (a Int) IsUint64() bool { return a.Width() <= 64 || a.ActiveBits() <= 64 }

// IsInt64 reports whether [Int.Int64] gives the exact signed value.
func (a Int) IsInt64() bool { return a.form == nil || a.form.wide == nil }

// Limited returns the smaller of the unsigned value and limit, which must not
// be negative. It turns a shift amount or an index of any width into an int.
func (a Int) Limited(limit int) int {
	if a.low > uint64(limit) || !a.IsInt64() {
		return limit
	}
	return int(a.low)
}

// Big returns the signed value. The caller may modify it.
func (a Int) Big() *big.Int { return new(big.Int).Set(a.signed()) }

// BigUnsigned returns the unsigned value. The caller may modify it.
func (a Int) BigUnsigned() *big.Int {
	if a.isNarrow() {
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
	if !a.IsInt64() {
		return a.form.wide
	}
	return big.NewInt(a.Int64())
}

// Trunc returns the low bits at a width no larger than a's.
func (a Int) Trunc(width int) Int { return a.SExt(width) }

// ZExt zero-extends to the width, or truncates if that is smaller than a's.
func (a Int) ZExt(width int) Int {
	switch {
	case a.Width() <= 64 || width <= 64:
		return New(width, a.low)
	case width <= a.Width() || !a.IsNegative():
		return a.SExt(width)
	}
	return adopt(width, a.BigUnsigned())
}

// SExt sign-extends to the width, or truncates if that is smaller than a's.
func (a Int) SExt(width int) Int {
	if a.IsInt64() || width <= 64 {
		return NewSigned(width, a.Int64())
	}
	return FromBig(width, a.form.wide)
}

// Hash returns a hash of the width and the value, the same on every run.
func (a Int) Hash() uint64 {
	const odd = 0x9e3779b97f4a7c15
	h := (a.low ^ uint64(a.Width())*odd) * odd
	if !a.IsInt64() {
		for _, word := range a.form.wide.Bits() {
			h = (h ^ h>>32 ^ uint64(word)) * odd
		}
	}
	return h ^ h>>32
}

// AppendSigned appends the signed value in decimal.
func (a Int) AppendSigned(dst []byte) []byte {
	if !a.IsInt64() {
		return a.form.wide.Append(dst, 10)
	}
	return strconv.AppendInt(dst, a.Int64(), 10)
}

// AppendUnsigned appends the unsigned value in decimal.
func (a Int) AppendUnsigned(dst []byte) []byte {
	if a.Width() > 64 {
		return a.BigUnsigned().Append(dst, 10)
	}
	return strconv.AppendUint(dst, a.low, 10)
}

// String returns the signed value in decimal.
func (a Int) String() string { return string(a.AppendSigned(nil)) }
