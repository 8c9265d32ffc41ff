package instcombine

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// inferFlags records on v what analysis can prove of it, so that nobody need prove it again.
func (c *combiner) inferFlags(v *ir.Value) *ir.Value {
	missing := v.Op().AllowedFlags() &^ v.Flags()
	if missing == 0 {
		return nil
	}
	if proved := c.provedFlags(v, missing) & missing; proved != 0 {
		c.onlyAddedFlags = true
		return v.SetFlags(v.Flags() | proved)
	}
	return nil
}

func (c *combiner) provedFlags(v *ir.Value, wanted ir.Flags) (flags ir.Flags) {
	x := v.Operand(0)
	switch op := v.Op(); op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		if c.isShallow && op != ir.OpSub && !x.Op().IsCast() && c.facts.KnownBits(x).IsUnknown() {
			return 0
		}
		for _, noWrap := range [...]ir.Flags{ir.NUW, ir.NSW} {
			if wanted.Has(noWrap) && c.facts.NeverOverflows(op, noWrap, x, v.Operand(1)) {
				flags |= noWrap
			}
		}
	case ir.OpLShr, ir.OpAShr:
		n, ok := shiftAmount(v)
		return pick(ok && c.facts.MaskIsZero(x, apint.LowBits(x.Type().Width(), n)), ir.Exact, 0)
	case ir.OpOr:
		return pick(!isBool(v) && c.facts.AreDisjoint(x, v.Operand(1)), ir.Disjoint, 0)
	case ir.OpZExt, ir.OpUIToFP:
		return pick(!isBool(x) && c.facts.IsNonNegative(x), ir.NNeg, 0)
	case ir.OpTrunc:
		dropped := x.Type().Width() - v.Type().Width()
		if wanted.Has(ir.NUW) && c.facts.KnownBits(x).MinLeadingZeros() >= dropped {
			flags |= ir.NUW
		}
		if wanted.Has(ir.NSW) && c.facts.SignBits(x) > dropped {
			flags |= ir.NSW
		}
	}
	return flags
}
