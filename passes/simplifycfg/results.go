package simplifycfg

// A switch that only picks constants for the phis of one block needs no control flow.

import (
	"math/bits"
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/passes/internal/reroute"
)

const maxSelectCases = 16

// A resultTable has the constant that each case of a switch gives to each phi of the block where they meet.
type resultTable struct {
	join      *ir.Block
	phis      []ir.Phi
	cases     []apint.Int
	results   [][]*ir.Value // by case, then by phi
	otherwise []*ir.Value   // nil if the default does something else
}

// resultsOf returns the table of a switch, if each of its cases has constant results.
func (s *simplifier) resultsOf(sw ir.Switch) (t resultTable, ok bool) {
	for value, target := range sw.Cases() {
		results := s.resultsAt(&t, sw, value, target)
		if results == nil {
			return t, false
		}
		t.cases, t.results = append(t.cases, intOf(value)), append(t.results, results)
	}
	if t.join == nil {
		return t, false
	}
	t.otherwise, t.phis = s.resultsAt(&t, sw, nil, sw.Default()), slices.Collect(t.join.Phis())
	return t, true
}

// resultsAt returns the constants that the phis of the join get by way of a target, when the condition
// has a value, or for nil any. It returns nil if more happens on the way.
func (s *simplifier) resultsAt(t *resultTable, sw ir.Switch, value *ir.Value, target *ir.Block) (results []*ir.Value) {
	s.cloner.Reset()
	if value != nil && sw.Condition().IsLocal() {
		s.cloner.Map(sw.Condition(), value)
	}
	from := sw.Block()
	if !target.HasPhis() {
		if target.Last().Op() != ir.OpBr || !s.foldsAway(target) {
			return nil
		}
		from, target = target, target.Succ(0)
	}
	if t.join != nil && t.join != target {
		return nil
	}
	t.join = target
	for phi := range target.Phis() {
		result := s.cloner.Value(s.Incoming(phi, from))
		if !isTableConstant(result) {
			return nil
		}
		results = append(results, result)
	}
	return results
}

// foldsAway reports whether all instructions of b fold to constants, to which it maps them.
func (s *simplifier) foldsAway(b *ir.Block) bool {
	for v := b.First(); !v.IsTerminator(); v = v.Next() {
		if !v.Op().IsPure() || v.IsUsedOutside(b) {
			return false
		}
		operands := v.AppendOperands(nil)
		for i, operand := range operands {
			operands[i] = s.cloner.Value(operand)
		}
		folded := fold.WithOperands(v, operands)
		if folded == nil || !folded.IsConstant() {
			return false
		}
		s.cloner.Map(v, folded)
	}
	return true
}

// isTableConstant reports whether a value can be in a global's initializer on every target.
func isTableConstant(c *ir.Value) bool {
	if c.Op() == ir.OpConstExpr && c.Type().IsPointer() {
		c, _ = c.StripOffsets(ir.InBounds)
	}
	if g, ok := c.AsGlobal(); ok {
		return g.ThreadLocal == 0 && g.DLLStorage != ir.DLLImport
	}
	op := c.Op()
	return op == ir.OpConstInt || op == ir.OpConstFloat || op == ir.OpNull || c.IsUndefOrPoison()
}

// A resultGroup is the cases that have one result.
type resultGroup struct {
	result *ir.Value
	cases  []apint.Int
}

// selectFromSwitch turns a switch that picks among two or three constants into selects.
func (s *simplifier) selectFromSwitch(sw ir.Switch) bool {
	if sw.NumCases() > 2*maxSelectCases {
		return false
	}
	t, ok := s.resultsOf(sw)
	if !ok || len(t.phis) != 1 || t.otherwise == nil && !reroute.IsUnreachable(sw.Default()) {
		return false
	}
	var groups []resultGroup
	for i, results := range t.results {
		at := slices.IndexFunc(groups, func(g resultGroup) bool { return g.result == results[0] })
		if at < 0 {
			at, groups = len(groups), append(groups, resultGroup{result: results[0]})
		}
		groups[at].cases = append(groups[at].cases, t.cases[i])
	}
	at, x := ir.Before(sw.Value), sw.Condition()
	var result *ir.Value
	switch {
	case len(groups) == 2 && len(t.cases) == 2:
		if result = groups[1].result; t.otherwise != nil {
			result = at.Select(isEqual(at, x, t.cases[1]), result, t.otherwise[0]).SetName("switch.select")
		}
		result = at.Select(isEqual(at, x, t.cases[0]), groups[0].result, result)
	case len(groups) == 1 && t.otherwise != nil:
		cond := isAmong(at, x, t.cases)
		if cond == nil {
			return false
		}
		result = at.Select(cond, groups[0].result, t.otherwise[0])
	default:
		return false
	}
	s.finishWith(sw.Value, &t, []*ir.Value{result.SetName("switch.select")})
	return s.did("switches turned into selects")
}

// finishWith replaces a terminator by a jump to the table's join, with the given values for its phis.
func (s *simplifier) finishWith(term *ir.Value, t *resultTable, results []*ir.Value) {
	b := term.Block()
	s.JumpTo(term, nil)
	end := b.Last()
	ir.Before(end).Br(t.join).TakeRecords(end)
	end.Erase()
	for i, phi := range t.phis {
		phi.AddIncoming(results[i], b)
	}
	s.Changed(b)
}

func isEqual(at *ir.Builder, x *ir.Value, c apint.Int) *ir.Value {
	return at.Cmp(ir.EQ, x, ir.ConstAPInt(x.Type(), c)).SetName("switch.selectcmp")
}

// isAmong makes a test of at most three instructions whether x is one of some constants, or returns nil.
func isAmong(at *ir.Builder, x *ir.Value, constants []apint.Int) *ir.Value {
	if n := uint(len(constants)); bits.OnesCount(n) == 1 {
		// The constants may be all the ways to set a few bits, perhaps after subtracting the least.
		for _, base := range [...]apint.Int{apint.Zero(x.Type().Width()), slices.MinFunc(constants, apint.Int.SCmp)} {
			first, varying := constants[0].Sub(base), apint.Zero(base.Width())
			for _, c := range constants {
				varying = varying.Or(c.Sub(base).Xor(first))
			}
			if varying.OnesCount() != bits.TrailingZeros(n) {
				continue
			}
			if !base.IsZero() {
				x = at.Sub(x, ir.ConstAPInt(x.Type(), base))
			}
			return isEqual(at, at.And(x, ir.ConstAPInt(x.Type(), varying.Not())).SetName("switch.and"), first.AndNot(varying))
		}
	}
	if len(constants) == 2 {
		return at.Or(isEqual(at, x, constants[0]), isEqual(at, x, constants[1]))
	}
	if r, ok := exactRange(constants); ok {
		return isWithin(at, x, r)
	}
	return nil
}
