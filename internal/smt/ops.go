package smt

import (
	"fmt"

	"github.com/ir-opt/iropt/ir/apfloat"
)

func (t *Term) binary(o op, width int, u *Term) *Term {
	if t.width != u.width {
		panic(fmt.Sprintf("smt: operands of %d and %d bits", t.width, u.width))
	}
	return t.builder.simplify(node{op: o, width: width, args: [3]*Term{t, u}})
}

// Not flips every bit.
func (t *Term) Not() *Term {
	return t.builder.simplify(node{op: opNot, width: t.width, args: [3]*Term{t}})
}

// And returns the bitwise and.
func (t *Term) And(u *Term) *Term { return t.binary(opAnd, t.width, u) }

// Or returns the bitwise or.
func (t *Term) Or(u *Term) *Term { return t.binary(opOr, t.width, u) }

// Xor returns the bitwise exclusive or.
func (t *Term) Xor(u *Term) *Term { return t.binary(opXor, t.width, u) }

// Implies returns whether t is false or u is true.
func (t *Term) Implies(u *Term) *Term { return t.Not().Or(u) }

// Ite returns then if t is true, and else otherwise.
func (t *Term) Ite(then, otherwise *Term) *Term {
	return t.builder.simplify(node{op: opIte, width: then.width, args: [3]*Term{t, then, otherwise}})
}

// Eq returns whether the bits are equal.
func (t *Term) Eq(u *Term) *Term { return t.binary(opEq, 1, u) }

// Ne returns whether the bits differ.
func (t *Term) Ne(u *Term) *Term { return t.Eq(u).Not() }

// Is returns whether t equals the constant x.
func (t *Term) Is(x uint64) *Term { return t.Eq(t.Like(x)) }

// Ult returns whether t < u, unsigned.
func (t *Term) Ult(u *Term) *Term { return t.binary(opUlt, 1, u) }

// Ule returns whether t <= u, unsigned.
func (t *Term) Ule(u *Term) *Term { return u.Ult(t).Not() }

// Slt returns whether t < u, signed.
func (t *Term) Slt(u *Term) *Term { return t.binary(opSlt, 1, u) }

// Add returns the wrapping sum.
func (t *Term) Add(u *Term) *Term { return t.binary(opAdd, t.width, u) }

// Sub returns the wrapping difference.
func (t *Term) Sub(u *Term) *Term { return t.binary(opSub, t.width, u) }

// Mul returns the wrapping product.
func (t *Term) Mul(u *Term) *Term { return t.binary(opMul, t.width, u) }

// UDiv returns the unsigned quotient. Division by zero is as SMT-LIB defines it.
func (t *Term) UDiv(u *Term) *Term { return t.binary(opUDiv, t.width, u) }

// SDiv returns the signed quotient, rounded toward zero.
func (t *Term) SDiv(u *Term) *Term { return t.binary(opSDiv, t.width, u) }

// URem returns the remainder of [Term.UDiv].
func (t *Term) URem(u *Term) *Term { return t.binary(opURem, t.width, u) }

// SRem returns the remainder of [Term.SDiv].
func (t *Term) SRem(u *Term) *Term { return t.binary(opSRem, t.width, u) }

// Shl shifts left. As with the other shifts, u may be the width or more.
func (t *Term) Shl(u *Term) *Term { return t.binary(opShl, t.width, u) }

// LShr shifts zeros in from the left.
func (t *Term) LShr(u *Term) *Term { return t.binary(opLShr, t.width, u) }

// AShr shifts the sign in from the left.
func (t *Term) AShr(u *Term) *Term { return t.binary(opAShr, t.width, u) }

// Concat joins terms of any widths, the most significant first.
func Concat(parts ...*Term) *Term {
	t := parts[0]
	for _, low := range parts[1:] {
		t = t.builder.simplify(node{op: opConcat, width: t.width + low.width, args: [3]*Term{t, low}})
	}
	return t
}

// Extract returns width bits from bit lo up.
func (t *Term) Extract(lo, width int) *Term {
	return t.builder.simplify(node{op: opExtract, width: width, number: uint64(lo), args: [3]*Term{t}})
}

// Bit returns bit i.
func (t *Term) Bit(i int) *Term { return t.Extract(i, 1) }

// Sign returns the highest bit.
func (t *Term) Sign() *Term { return t.Bit(t.width - 1) }

// Resize truncates or extends t.
func (t *Term) Resize(width int, signed bool) *Term {
	switch {
	case width <= t.width:
		return t.Extract(0, width)
	case signed:
		return t.builder.simplify(node{op: opSExt, width: width, args: [3]*Term{t}})
	}
	return Concat(t.builder.Uint(width-t.width, 0), t)
}

// A FloatOp is an operation on floats of one format. Arithmetic rounds to nearest even.
type FloatOp uint8

// The operations on floats.
const (
	FloatAdd FloatOp = iota
	FloatMul
	FloatDiv
	FloatFMA
	FloatSqrt
	FloatRoundEven
	FloatRound
	FloatTrunc
	FloatFloor
	FloatCeil
	FloatIsNaN // gives a truth value
)

var floatNames = [...]string{
	"fp.add RNE", "fp.mul RNE", "fp.div RNE", "fp.fma RNE", "fp.sqrt RNE",
	"fp.roundToIntegral RNE", "fp.roundToIntegral RNA", "fp.roundToIntegral RTZ",
	"fp.roundToIntegral RTN", "fp.roundToIntegral RTP", "fp.isNaN",
}

// Of applies the operation to floats.
func (o FloatOp) Of(args ...*Term) *Term {
	x := args[0]
	n := node{op: opFloat, text: floatNames[o], width: x.width, exponent: x.exponent}
	if o == FloatIsNaN {
		n.width, n.exponent = 1, 0
	}
	copy(n.args[:], args)
	return x.builder.simplify(n)
}

func (t *Term) toFloat(template string, f apfloat.Format) *Term {
	exponent := f.Bits() - f.Precision()
	name := fmt.Sprintf(template, exponent, f.Precision())
	return t.builder.intern(node{op: opFloat, text: name, width: f.Bits(), exponent: exponent, args: [3]*Term{t}})
}

// AsFloat returns the float that the bits encode, in one of the IEEE 754 formats.
func (t *Term) AsFloat(f apfloat.Format) *Term { return t.toFloat("(_ to_fp %d %d)", f) }

// ToFloat rounds a float or a signed integer to a format.
func (t *Term) ToFloat(f apfloat.Format) *Term { return t.toFloat("(_ to_fp %d %d) RNE", f) }

// FloatBits returns the encoding of a float. That of a NaN is not specified.
func (t *Term) FloatBits() *Term {
	return t.builder.intern(node{op: opFloat, text: "fp.to_ieee_bv", width: t.width, args: [3]*Term{t}})
}
