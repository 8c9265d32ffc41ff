package apint

import (
	"math/big"
	"math/bits"
	"slices"
)

// And returns a & b.
func (a Int) And(b Int) Int { return a.narrowOr(a.low&b.low, Int.andWide, b) }

// Or returns a | b.
func (a Int) Or(b Int) Int { return a.narrowOr(a.low|b.low, Int.orWide, b) }

// Xor returns a ^ b.
func (a Int) Xor(b Int) Int { return a.narrowOr(a.low^b.low, Int.xorWide, b) }

// AndNot returns a &^ b.
func (a Int) AndNot(b Int) Int { return a.narrowOr(a.low&^b.low, Int.andNotWide, b) }

// Not returns a with every bit flipped.
func (a Int) Not() Int { return a.narrowOr(^a.low, Int.notWide, a) }

func (a Int) andWide(b Int) Int    { return a.bitwise(a.low&b.low, (*big.Int).And, b) }
func (a Int) orWide(b Int) Int     { return a.bitwise(a.low|b.low, (*big.Int).Or, b) }
func (a Int) xorWide(b Int) Int    { return a.bitwise(a.low^b.low, (*big.Int).Xor, b) }
func (a Int) andNotWide(b Int) Int { return a.bitwise(a.low&^b.low, (*big.Int).AndNot, b) }
func (a Int) notWide(Int) Int      { return a.xorWide(AllOnes(a.Width())) }

// bitwise returns the result of op, of which low is the low word.
func (a Int) bitwise(low uint64, op func(z, x, y *big.Int) *big.Int, b Int) Int {
	if a.IsInt64() && b.IsInt64() {
		return Int{low: low, form: a.form}
	}
	return a.viaSigned(op, b)
}

// Shl returns a << n. Shifting by the width or more gives zero; n must not be negative.
func (a Int) Shl(n int) Int {
	if a.isNarrow() {
		return a.with(a.low << uint(n))
	}
	if a.IsInt64() && int64(a.low)<<uint(n)>>uint(n) == int64(a.low) {
		return Int{low: a.low << uint(n), form: a.form}
	}
	return adopt(a.Width(), new(big.Int).Lsh(a.signed(), uint(min(n, a.Width()))))
}

// LShr returns a >> n, filled with zeros. Shifting by the width or more gives zero.
func (a Int) LShr(n int) Int {
	if a.Width() <= 64 || a.IsInt64() && !a.IsNegative() {
		return Int{low: a.low >> uint(n), form: a.form}
	}
	v := a.BigUnsigned()
	return adopt(a.Width(), v.Rsh(v, uint(n)))
}

// AShr returns a >> n, filled with the sign. Shifting by the width or more gives 0 or -1.
func (a Int) AShr(n int) Int {
	if a.IsInt64() {
		return NewSigned(a.Width(), a.Int64()>>uint(n))
	}
	return adopt(a.Width(), new(big.Int).Rsh(a.form.wide, uint(n)))
}

// FunnelShl returns the high half of a:b shifted left by n modulo the width.
// A negative n counts down from the width.
func (a Int) FunnelShl(b Int, n int) Int {
	w := a.Width()
	n = (n%w + w) % w
	return a.Shl(n).Or(b.LShr(w - n))
}

// FunnelShr returns the low half of a:b shifted right by n modulo the width.
func (a Int) FunnelShr(b Int, n int) Int {
	if n%a.Width() == 0 {
		return b
	}
	return a.FunnelShl(b, -n)
}

// RotateLeft rotates left by n bits, or right if n is negative.
func (a Int) RotateLeft(n int) Int { return a.FunnelShl(a, n) }

// Bit reports whether bit n, which must be below the width, is set.
func (a Int) Bit(n int) bool {
	if !a.IsInt64() {
		return a.form.wide.Bit(n) != 0
	}
	return a.low>>uint(min(n, 63))&1 != 0
}

// SetBit returns a with bit n set.
func (a Int) SetBit(n int) Int { return a.Or(OneBit(a.Width(), n)) }

// ClearBit returns a with bit n clear.
func (a Int) ClearBit(n int) Int { return a.AndNot(OneBit(a.Width(), n)) }

// Extract returns the width bits that start at bit lo.
func (a Int) Extract(lo, width int) Int { return a.LShr(lo).Trunc(width) }

// Insert returns a with the bits that start at bit lo replaced by field.
func (a Int) Insert(lo int, field Int) Int {
	return a.AndNot(BitRange(a.Width(), lo, lo+field.Width())).Or(field.ZExt(a.Width()).Shl(lo))
}

// Concat returns the integer that has a as its high bits and low as its low bits.
func (a Int) Concat(low Int) Int {
	width := a.Width() + low.Width()
	return a.SExt(width).Shl(low.Width()).Or(low.ZExt(width))
}

// Splat repeats a's bits to fill the width.
func (a Int) Splat(width int) Int {
	r := a.ZExt(width)
	for filled := a.Width(); filled < width; filled *= 2 {
		r = r.Or(r.Shl(filled))
	}
	return r
}

// ActiveBits returns the number of bits that the unsigned value needs.
func (a Int) ActiveBits() int {
	switch {
	case a.Width() > 64 && a.IsNegative():
		return a.Width()
	case !a.IsInt64():
		return a.form.wide.BitLen()
	}
	return bits.Len64(a.low)
}

// SignificantBits returns the number of bits that the signed value needs.
func (a Int) SignificantBits() int { return a.Width() - a.SignBits() + 1 }

// SignBits returns how many of the highest bits equal the sign bit, that one included.
func (a Int) SignBits() int {
	if a.IsNegative() {
		return a.LeadingOnes()
	}
	return a.LeadingZeros()
}

// LeadingZeros returns the number of zeros above the highest set bit; the width for 0.
func (a Int) LeadingZeros() int { return a.Width() - a.ActiveBits() }

// LeadingOnes returns the number of ones above the highest clear bit.
func (a Int) LeadingOnes() int { return a.Not().LeadingZeros() }

// TrailingZeros returns the number of zeros below the lowest set bit; the width for 0.
func (a Int) TrailingZeros() int {
	switch {
	case a.low != 0:
		return bits.TrailingZeros64(a.low)
	case !a.IsInt64():
		return int(a.form.wide.TrailingZeroBits())
	}
	return a.Width()
}

// TrailingOnes returns the number of ones below the lowest clear bit.
func (a Int) TrailingOnes() int { return a.Not().TrailingZeros() }

// OnesCount returns the number of set bits.
func (a Int) OnesCount() int {
	switch {
	case a.Width() > 64 && a.IsNegative():
		return a.Width() - a.Not().OnesCount()
	case a.IsInt64():
		return bits.OnesCount64(a.low)
	}
	n := 0
	for _, word := range a.form.wide.Bits() {
		n += bits.OnesCount(uint(word))
	}
	return n
}

// Log2 returns the position of the highest set bit, or -1 for 0.
func (a Int) Log2() int { return a.ActiveBits() - 1 }

// ByteSwap reverses the order of the bytes. The width must be a multiple of 8.
func (a Int) ByteSwap() Int {
	if a.isNarrow() {
		return a.with(bits.ReverseBytes64(a.low) >> (64 - a.Width()))
	}
	return FromBytes(a.Width(), a.AppendBytes(nil, false), true)
}

// Reverse reverses the order of the bits.
func (a Int) Reverse() Int {
	if a.isNarrow() {
		return a.with(bits.Reverse64(a.low) >> (64 - a.Width()))
	}
	data := a.AppendBytes(nil, false)
	for i, b := range data {
		data[i] = bits.Reverse8(b)
	}
	padded := 8 * len(data)
	return FromBytes(padded, data, true).Extract(padded-a.Width(), a.Width())
}

// FromBytes returns the unsigned number in data, truncated to the width.
func FromBytes(width int, data []byte, bigEndian bool) Int {
	if len(data) <= 8 {
		var v uint64
		for i, b := range data {
			if bigEndian {
				i = len(data) - 1 - i
			}
			v |= uint64(b) << (8 * i)
		}
		return New(width, v)
	}
	if !bigEndian {
		data = slices.Clone(data)
		slices.Reverse(data)
	}
	return adopt(width, new(big.Int).SetBytes(data))
}

// AppendBytes appends the value, zero-extended to a whole number of bytes.
func (a Int) AppendBytes(dst []byte, bigEndian bool) []byte {
	start, n := len(dst), (a.Width()+7)/8
	dst = append(dst, make([]byte, n)...)
	out := dst[start:]
	if a.Width() > 64 {
		a.BigUnsigned().FillBytes(out)
	} else {
		for i := range out {
			out[n-1-i] = byte(a.low >> (8 * i))
		}
	}
	if !bigEndian {
		slices.Reverse(out)
	}
	return dst
}
