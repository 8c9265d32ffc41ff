package apfloat

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

var errMalformed = errors.New("malformed floating point constant")

// Parse reads a literal of LLVM's text format as a value of the format.
//
// A decimal literal, or 0x and hexadecimal digits, denotes a double; it is also
// valid for a narrower format that holds that double exactly. 0xH, 0xR, 0xK, 0xL
// and 0xM give the bits of a Half, BFloat, X87, Quad and DoubleDouble.
func Parse(f Format, literal string) (Float, error) {
	x, err := parseLiteral(literal)
	if err != nil || x.format == f {
		return x, err
	}
	if x.format == Double && f < Double {
		if r, isExact := x.convertLiteral(f); isExact {
			return r, nil
		}
		return Float{}, fmt.Errorf("floating point constant invalid for type: %s cannot hold it exactly", f)
	}
	return Float{}, fmt.Errorf("floating point constant does not have type '%s'", f)
}

// convertLiteral is Convert, except that a signaling NaN stays one.
func (x Float) convertLiteral(f Format) (Float, bool) {
	if x.IsNaN() {
		return x.resizeNaN(f)
	}
	return x.Convert(f)
}

func parseLiteral(literal string) (Float, error) {
	if digits, isHex := strings.CutPrefix(literal, "0x"); isHex && digits != "" {
		for f := range formats {
			if letter := formats[f].hexLetter; letter != 0 && letter == digits[0] {
				return parseHex(Format(f), digits[1:])
			}
		}
		return parseHex(Double, digits)
	}
	// strconv takes more than the grammar, which is [-+]?[0-9]+[.][0-9]*([eE][-+]?[0-9]+)?.
	whole, _, hasPoint := strings.Cut(strings.TrimLeft(literal, "+-"), ".")
	if !hasPoint || whole == "" || strings.Trim(literal, "0123456789+-.eE") != "" {
		return Float{}, errMalformed
	}
	x, err := strconv.ParseFloat(literal, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) { // too large a literal is infinity
		return Float{}, errMalformed
	}
	return FromFloat64(Double, x), nil
}

// parseHex reads the bits of a format. The wide formats are written as two
// words, and a short literal fills them as it does in LLVM.
func parseHex(f Format, digits string) (Float, error) {
	lo, hi := digits, ""
	switch {
	case f == X87:
		n := min(len(digits), 4)
		hi, lo = digits[:n], digits[n:]
	case f > X87 && len(digits) < 16:
		lo, hi = "", digits
	case f > X87:
		lo, hi = digits[:16], digits[16:]
	}
	low, errLow := strconv.ParseUint("0"+lo, 16, min(f.Bits(), 64))
	high, errHigh := strconv.ParseUint("0"+hi, 16, 64)
	switch err := errors.Join(errLow, errHigh); {
	case digits == "" || errors.Is(err, strconv.ErrSyntax):
		return Float{}, errMalformed
	case err != nil || f >= X87 && len(digits) > f.Bits()/4:
		return Float{}, fmt.Errorf("hexadecimal constant too large for %s", f)
	}
	return FromBits(f, low, high), nil
}

// AppendIR appends the literal that LLVM prints for x.
func (x Float) AppendIR(dst []byte) []byte {
	if letter := formats[x.format].hexLetter; letter != 0 {
		dst = append(dst, '0', 'x', letter)
		switch x.format {
		case Half, BFloat:
			return appendHex(dst, x.lo, 4)
		case X87:
			return appendHex(appendHex(dst, x.hi, 4), x.lo, 16)
		}
		return appendHex(appendHex(dst, x.lo, 16), x.hi, 16)
	}
	x, _ = x.convertLiteral(Double)
	if x.IsFinite() {
		if out, ok := appendDecimal(dst, x); ok {
			return out
		}
	}
	return appendHex(append(dst, "0x"...), x.lo, 1)
}

// String returns the literal that LLVM prints for x.
func (x Float) String() string { return string(x.AppendIR(nil)) }

// appendHex appends v in at least the given number of upper-case digits.
func appendHex(dst []byte, v uint64, digits int) []byte {
	for v>>(4*digits) != 0 {
		digits++
	}
	for i := digits - 1; i >= 0; i-- {
		dst = append(dst, "0123456789ABCDEF"[v>>(4*i)&15])
	}
	return dst
}

// appendDecimal appends a finite double as d.ddddd0e±dd, if the six digits that
// LLVM derives from it read back as the same double.
func appendDecimal(dst []byte, x Float) ([]byte, bool) {
	v := x.Float64()
	if scaled := v * 8; math.Abs(v) < 1000 && scaled == math.Trunc(scaled) {
		return strconv.AppendFloat(dst, v, 'e', 6, 64), true // six digits are exact
	}
	var buf [32]byte
	if shortest := strconv.AppendFloat(buf[:0], math.Abs(v), 'e', -1, 64); x.IsNormal() && len(shortest) > len("1.23456e+123") {
		return dst, false
	}
	digits, exponent := sixDigits(x.Abs().exact())
	text := fmt.Sprintf("%c.%s0e%+03d", digits[0], digits[1:], exponent)
	if back, _ := strconv.ParseFloat(text, 64); back != math.Abs(v) {
		return dst, false
	}
	if v < 0 {
		dst = append(dst, '-')
	}
	return append(dst, text...), true
}

// sixDigits returns the leading digits of a positive number and the decimal
// exponent of the first. They are not always the nearest: LLVM first cuts the
// exact decimal expansion to about 20 bits, which may leave no seventh digit to
// round by. That is why it prints 1e-5 in decimal and 1e-6 in hexadecimal.
func sixDigits(e exact) (string, int) {
	zeros := e.mantissa.TrailingZeroBits()
	m, twos, exponent := new(big.Int).Rsh(e.mantissa, zeros), e.exponent+int(zeros), 0
	if twos >= 0 {
		m.Lsh(m, uint(twos))
	} else {
		m.Mul(m, power(5, -twos))
		exponent = twos
	}
	cut := max(m.BitLen()-20, 0) * 59 / 196 // 59/196 is just below log10(2)
	n := m.Quo(m, power(10, cut)).Uint64()
	exponent += cut + 5
	for ; n < 100000; exponent-- {
		n *= 10
	}
	for ; n >= 1000000; exponent++ {
		if n < 10000000 {
			n += 5
		}
		n /= 10
	}
	return strconv.FormatUint(n, 10), exponent
}

func power(base int64, n int) *big.Int {
	return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(n)), nil)
}
