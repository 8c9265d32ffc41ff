package eval

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// A GEP follows the indices of a getelementptr through its source type, which
// must have a fixed size.
type GEP struct {
	Offset apint.Int // the sum so far, at the index width
	at     *ir.Type
	flags  ir.Flags
	inside bool // past the first index
}

// NewGEP starts before the first index.
func NewGEP(source *ir.Type, flags ir.Flags, indexWidth int) GEP {
	g := GEP{Offset: apint.Zero(indexWidth), at: source, flags: flags & ir.NUW}
	if flags&(ir.NUSW|ir.InBounds) != 0 {
		g.flags |= ir.NSW
	}
	return g
}

// Step takes the next index and returns the bytes that it adds. The status is
// Poison if computing them, or their sum, wraps against the flags.
func (g *GEP) Step(index apint.Int) (apint.Int, Status) {
	width := g.Offset.Width()
	delta, status := apint.Zero(width), Defined
	if g.inside && g.at.IsStruct() {
		field := index.Uint64()
		delta, g.at = apint.New(width, g.at.Offset(field)), g.at.ElemAt(field)
	} else {
		stride := g.at.Size()
		if g.inside {
			if stride = g.at.Elem().Size(); g.at.IsVector() {
				stride = g.at.Elem().StoreSize()
			}
			g.at = g.at.Elem()
		}
		if g.inside = true; !index.IsZero() {
			delta, status = IntBinary(ir.OpMul, g.flags, index.SExt(width), apint.New(width, stride))
		}
		if index.Width() > width {
			status = max(status, truncation(g.flags, index, width))
		}
	}
	if delta.IsZero() {
		return delta, status
	}
	sum, sumStatus := IntBinary(ir.OpAdd, g.flags, g.Offset, delta)
	g.Offset = sum
	return delta, max(status, sumStatus)
}

// Advance adds the bytes of one step to an address, within the index width. The
// status is Poison if that wraps against the flags.
func (g *GEP) Advance(address, delta apint.Int) (apint.Int, Status) {
	low := address.Trunc(delta.Width())
	sum, carry := low.UAddOverflow(delta)
	status := poisonIf(g.flags&ir.NUW != 0 && carry || g.flags&ir.NSW != 0 && carry != delta.IsNegative())
	if sum.Width() < address.Width() {
		sum = address.Insert(0, sum)
	}
	return sum, status
}
