package instcombine

// A tree of connectives, nots and selects over three conditions is run on every input, poison included,
// and replaced by the shortest formula that refines it. Formulas read each input once, so undef is safe.

import (
	"cmp"
	"slices"
	"sync"

	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/internal/truthtable"
	"github.com/ir-opt/iropt/ir"
)

const (
	maxConditions = 3
	allCases      = 1<<27 - 1 // each condition is false, true or poison
)

// verdicts has a bit for each case. Where a condition is neither true nor false it is poison.
type verdicts struct{ yes, no uint32 }

var (
	alwaysTrue, alwaysFalse = verdicts{yes: allCases}, verdicts{no: allCases}

	conditionVerdicts = func() (all [maxConditions]verdicts) {
		for row := range 27 {
			for i, rest := 0, row; i < len(all); i, rest = i+1, rest/3 {
				all[i].no |= pick[uint32](rest%3 == 0, 1<<row, 0)
				all[i].yes |= pick[uint32](rest%3 == 1, 1<<row, 0)
			}
		}
		return all
	}()
	// definedCases are those without poison.
	definedCases = conditionVerdicts[0].defined() & conditionVerdicts[1].defined() & conditionVerdicts[2].defined()
)

func (v verdicts) defined() uint32 { return v.yes | v.no }

// evaluateCases applies and, or, xor or select.
func evaluateCases(op ir.Opcode, x [3]verdicts) verdicts {
	if op == ir.OpSelect {
		return verdicts{x[0].yes&x[1].yes | x[0].no&x[2].yes, x[0].yes&x[1].no | x[0].no&x[2].no}
	}
	defined, yes := x[0].defined()&x[1].defined(), truthtable.Apply(op, x[0].yes, x[1].yes)
	return verdicts{defined & yes, defined &^ yes}
}

// A condition is a formula that reads no input twice.
type condition struct {
	op       ir.Opcode // OpArgument for an input, OpConstInt for a constant
	operands [3]*condition
	input    int
	size     int
	reads    uint8 // a bit for each input
	verdicts
}

// conditionsByTruth lists the formulas, shortest first, by their truth in the cases without poison.
var conditionsByTruth = sync.OnceValue(func() map[uint32][]*condition {
	yes, no := &condition{op: ir.OpConstInt, verdicts: alwaysTrue}, &condition{op: ir.OpConstInt, verdicts: alwaysFalse}
	var all []*condition
	shortest := map[verdicts]int{}
	add := func(op ir.Opcode, operands ...*condition) {
		made := condition{op: op, size: 1}
		var parts [3]verdicts
		for i, operand := range operands {
			if made.reads&operand.reads != 0 {
				return
			}
			made.operands[i], parts[i] = operand, operand.verdicts
			made.size, made.reads = made.size+operand.size, made.reads|operand.reads
		}
		made.verdicts = evaluateCases(op, parts)
		if size, seen := shortest[made.verdicts]; !seen || made.size < size {
			kept := made
			shortest[made.verdicts], all = made.size, append(all, &kept)
		}
	}
	for i, verdicts := range conditionVerdicts {
		shortest[verdicts], all = 0, append(all, &condition{op: ir.OpArgument, input: i, reads: 1 << i, verdicts: verdicts})
	}
	for i := 0; i < len(all); i++ {
		add(ir.OpXor, all[i], yes)
		for _, other := range all[:i] {
			if all[i].reads&other.reads != 0 {
				continue
			}
			for _, pair := range [...][2]*condition{{other, all[i]}, {all[i], other}} {
				x, y := pair[0], pair[1]
				add(ir.OpAnd, x, y)
				add(ir.OpOr, x, y)
				add(ir.OpXor, x, y)
				add(ir.OpSelect, x, y, no)
				add(ir.OpSelect, x, yes, y)
				for _, chooser := range all[:maxConditions] {
					add(ir.OpSelect, chooser, x, y)
				}
			}
		}
	}
	all = append(all, yes, no)
	slices.SortStableFunc(all, func(x, y *condition) int { return cmp.Compare(x.size, y.size) })
	byTruth := map[uint32][]*condition{}
	for _, f := range all {
		byTruth[f.yes&definedCases] = append(byTruth[f.yes&definedCases], f)
	}
	return byTruth
})

// A conditionTree is what was found under a root.
type conditionTree struct {
	inputs, inverses [maxConditions]*ir.Value
	removable        int // instructions that only the root needs
	repeats          bool
}

func (t *conditionTree) evaluate(v *ir.Value, levels int, owned bool) (result verdicts, ok bool) {
	switch {
	case v.IsOne():
		return alwaysTrue, true
	case v.IsZero():
		return alwaysFalse, true
	case v.IsConstant():
		return result, false
	case levels == 0 && match.Not(v) == nil || levels < 0 || !v.Op().IsBitwise() && (v.Op() != ir.OpSelect || v.Operand(0).Type() != v.Type()):
		return t.read(v)
	}
	t.removable += pick(owned, 1, 0)
	var parts [3]verdicts
	for i, operand := range v.Operands() {
		if parts[i], ok = t.evaluate(operand, levels-1, owned && operand.HasOneUse()); !ok {
			return result, false
		}
	}
	return evaluateCases(v.Op(), parts), true
}

func (t *conditionTree) read(v *ir.Value) (result verdicts, ok bool) {
	for i, input := range t.inputs {
		if input == nil || input == v {
			t.inputs[i], t.repeats = v, t.repeats || input == v
			return conditionVerdicts[i], true
		}
		if p, same := predicateOn(input, v); same && p == input.Predicate().Inverse() && v.Flags() == input.Flags() {
			t.inverses[i], t.repeats = v, true
			return verdicts{conditionVerdicts[i].no, conditionVerdicts[i].yes}, true
		}
	}
	return result, false
}

func (c *combiner) minimizeConditions(v *ir.Value) *ir.Value {
	if !isBool(v) || v.Operand(0).Type() != v.Type() {
		return nil
	}
	for levels := 3; levels >= 2; levels-- {
		var t conditionTree
		wanted, ok := t.evaluate(v, levels, true)
		if !ok {
			continue
		} else if !t.repeats {
			return nil
		}
		for _, f := range conditionsByTruth()[wanted.yes&definedCases] {
			if wanted.defined()&^f.defined() == 0 && t.cost(f) < t.removable {
				return c.buildCondition(f, &t, v.Type())
			}
		}
	}
	return nil
}

// atHand returns the value that a formula is without any new instruction, or nil.
func (t *conditionTree) atHand(f *condition) *ir.Value {
	switch {
	case f.op == ir.OpArgument:
		return t.inputs[f.input]
	case f.size == 1 && f.op == ir.OpXor && f.operands[1].op == ir.OpConstInt:
		return t.inverses[f.operands[0].input]
	}
	return nil
}

// cost returns the instructions that building a formula takes.
func (t *conditionTree) cost(f *condition) int {
	if f == nil || f.size == 0 || t.atHand(f) != nil {
		return 0
	}
	return 1 + t.cost(f.operands[0]) + t.cost(f.operands[1]) + t.cost(f.operands[2])
}

func (c *combiner) buildCondition(f *condition, t *conditionTree, boolean *ir.Type) *ir.Value {
	if f.op == ir.OpConstInt {
		return ir.ConstBool(boolean, f.yes != 0)
	} else if v := t.atHand(f); v != nil {
		return v
	}
	x, y := c.buildCondition(f.operands[0], t, boolean), c.buildCondition(f.operands[1], t, boolean)
	if f.op == ir.OpSelect {
		return c.b.Select(x, y, c.buildCondition(f.operands[2], t, boolean))
	}
	return c.b.Binary(f.op, x, y)
}
