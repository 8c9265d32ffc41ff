package simplify

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/internal/truthtable"
	"github.com/ir-opt/iropt/ir"
)

// A truthTable evaluates a small tree of bitwise operations on up to three unknowns, for all eight
// settings of them at once.
type truthTable struct {
	nodes    [14]*ir.Value
	columns  [14]uint8
	size     int
	unknowns int
	repeats  bool // some value was met twice, without which nothing can cancel
}

// column returns the values of v, for which it looks a number of levels deep.
func (t *truthTable) column(v *ir.Value, levels int) (column uint8, ok bool) {
	if match.IsAllOnes(v) {
		return 0xFF, true
	}
	for i, node := range t.nodes[:t.size] {
		if node == v {
			t.repeats = true
			return t.columns[i], true
		}
	}
	if v.Op().IsBitwise() && levels > 0 {
		x, xOK := t.column(v.Operand(0), levels-1)
		y, yOK := t.column(v.Operand(1), levels-1)
		column, ok = truthtable.Apply(v.Op(), x, y), xOK && yOK
	} else if ok = t.unknowns < len(truthtable.Inputs) && !v.ContainsUndef(); ok {
		column = truthtable.Inputs[t.unknowns]
		t.unknowns++
	}
	if !ok || t.size == len(t.nodes) {
		return 0, false
	}
	t.nodes[t.size], t.columns[t.size] = v, column
	t.size++
	return column, true
}

// byTruthTable returns the constant, or the part of x or y, that computes the same function as x op y.
// The whole is poison if any part is, so flags on the parts do no harm.
func (q Query) byTruthTable(op ir.Opcode, x, y *ir.Value) *ir.Value {
	if !x.Op().IsBitwise() && !y.Op().IsBitwise() {
		return nil
	}
	for levels := maxDepth - int(q.depth); levels > 0; levels-- {
		var table truthTable
		xColumn, xOK := table.column(x, levels)
		yColumn, yOK := table.column(y, levels)
		if !xOK || !yOK {
			continue
		}
		if !table.repeats && !y.IsConstant() {
			return nil
		}
		result := truthtable.Apply(op, xColumn, yColumn)
		if result == 0 || result == 0xFF {
			return ir.ConstInt(x.Type(), int64(int8(result)))
		}
		for i, node := range table.nodes[:table.size] {
			if table.columns[i] == result && (!sharesOperands(node) || q.facts.NeverUndef(node)) {
				return node
			}
		}
	}
	return nil
}

// sharesOperands reports whether a part of the tree may use an unknown twice. If that is undef, the part
// could have a value that the whole cannot.
func sharesOperands(part *ir.Value) bool {
	if !part.Op().IsBitwise() {
		return false
	}
	var own truthTable
	_, ok := own.column(part, maxDepth)
	return !ok || own.repeats
}
