package apfloat

// Order is the outcome of a comparison. The values are the bits of an fcmp
// predicate, which holds if it has the outcome's bit.
type Order uint8

// The outcomes of a comparison.
const (
	Equal Order = 1 << iota
	Greater
	Less
	Unordered
)

// Compare orders x and y numerically: zeros are equal, and a NaN is unordered.
func (x Float) Compare(y Float) Order {
	switch {
	case x.format <= Double:
		return order(x.Float64(), y.Float64())
	case x.format == DoubleDouble:
		if o := order(x.leading().Float64(), y.leading().Float64()); o != Equal || x.IsInf() {
			return o
		}
		return x.trailing().Compare(y.trailing())
	case !x.IsFinite() || !y.IsFinite():
		return order(x.standIn(), y.standIn())
	}
	return order(float64(x.exact().add(y.Neg().exact()).mantissa.Sign()), 0)
}

func order(a, b float64) Order {
	switch {
	case a < b:
		return Less
	case a > b:
		return Greater
	case a == b:
		return Equal
	}
	return Unordered
}

// Minimum returns the smaller value, or a NaN if either is one. In this and the
// other minima and maxima, -0 is below +0.
func (x Float) Minimum(y Float) Float { return x.extreme(y, Less) }

// Maximum returns the larger value, or a NaN if either is one.
func (x Float) Maximum(y Float) Float { return x.extreme(y, Greater) }

// MinimumNum returns the smaller value; a NaN only if both are.
func (x Float) MinimumNum(y Float) Float { return x.extremeIgnoring(AnyNaN, y, Less) }

// MaximumNum returns the larger value; a NaN only if both are.
func (x Float) MaximumNum(y Float) Float { return x.extremeIgnoring(AnyNaN, y, Greater) }

// MinNum is MinimumNum, except that a signaling NaN gives a NaN.
func (x Float) MinNum(y Float) Float { return x.extremeIgnoring(QuietNaN, y, Less) }

// MaxNum is MaximumNum, except that a signaling NaN gives a NaN.
func (x Float) MaxNum(y Float) Float { return x.extremeIgnoring(QuietNaN, y, Greater) }

func (x Float) extremeIgnoring(ignored Class, y Float, wanted Order) Float {
	switch {
	case y.Class()&ignored != 0:
		return x.Quiet()
	case x.Class()&ignored != 0:
		return y.Quiet()
	}
	return x.extreme(y, wanted)
}

func (x Float) extreme(y Float, wanted Order) Float {
	switch o := x.Compare(y); {
	case x.IsNaN(), o == wanted, o == Equal && x.IsNegative() == (wanted == Less):
		return x.Quiet()
	}
	return y.Quiet()
}
