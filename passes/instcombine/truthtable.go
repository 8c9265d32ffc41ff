package instcombine

// A bitwise expression of up to three values is a function that fits a table of eight bits. It is
// replaced by the shortest formula for that table, if that saves an instruction.

import (
	"slices"
	"sync"

	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/internal/truthtable"
	"github.com/ir-opt/iropt/ir"
)

// A formula is an operation on the formulas of two other tables.
type formula struct {
	op          ir.Opcode
	left, right uint8
	size        uint8    // in instructions
	reads       [3]uint8 // of each input
	found       bool
}

var shortestFormulas = sync.OnceValue(func() *[256]formula {
	var best [256]formula
	bySize := [][]uint8{{truthtable.Inputs[0], truthtable.Inputs[1], truthtable.Inputs[2], 0xFF}}
	best[0].found, best[0xFF].found = true, true
	for i, table := range truthtable.Inputs {
		best[table].found, best[table].reads[i] = true, 1
	}
	for size := 1; size <= 4; size++ {
		var found []uint8
		for leftSize := range size {
			for _, left := range bySize[leftSize] {
				for _, right := range bySize[size-1-leftSize] {
					found = offerFormulas(&best, found, left, right)
				}
			}
		}
		bySize = append(bySize, found)
	}
	return &best
})

// offerFormulas enters the formulas on two tables in best, and appends the tables that are new.
func offerFormulas(best *[256]formula, found []uint8, left, right uint8) []uint8 {
	for _, op := range [...]ir.Opcode{ir.OpAnd, ir.OpOr, ir.OpXor} {
		f := formula{op: op, left: left, right: right, size: best[left].size + best[right].size + 1, found: true}
		for i := range f.reads {
			f.reads[i] = best[left].reads[i] + best[right].reads[i]
		}
		table := truthtable.Apply(op, left, right)
		if old := &best[table]; !old.found {
			*old, found = f, append(found, table)
		} else if old.size == f.size && slices.Max(f.reads[:]) < slices.Max(old.reads[:]) {
			*old = f
		}
	}
	return found
}

// A bitwiseTree is an expression that has been taken apart.
type bitwiseTree struct {
	inputs    [3]*ir.Value
	removable int // instructions that only the root needs
}

func (t *bitwiseTree) tableOf(v *ir.Value, levels int, owned bool) (table uint8, ok bool) {
	if match.IsAllOnes(v) {
		return 0xFF, true
	}
	if v.Op().IsBitwise() && levels > 0 && !slices.Contains(t.inputs[:], v) {
		saved := *t
		x, xOK := t.tableOf(v.Operand(0), levels-1, owned && v.Operand(0).HasOneUse())
		y, yOK := t.tableOf(v.Operand(1), levels-1, owned && v.Operand(1).HasOneUse())
		if table = truthtable.Apply(v.Op(), x, y); xOK && yOK {
			if owned {
				t.removable++
			}
			return table, true
		}
		*t = saved
	}
	for i, input := range t.inputs {
		if input == nil || input == v {
			t.inputs[i] = v
			return truthtable.Inputs[i], true
		}
	}
	return 0, false
}

func (c *combiner) minimizeBitwise(v *ir.Value) *ir.Value {
	if !v.Operand(0).Op().IsBitwise() && !v.Operand(1).Op().IsBitwise() {
		return nil
	}
	for levels := 2; levels <= 4; levels++ {
		var tree bitwiseTree
		table, ok := tree.tableOf(v, levels, true)
		if !ok || tree.removable == 0 {
			return nil
		}
		if f := &shortestFormulas()[table]; f.found && int(f.size) < tree.removable && c.canRead(f, &tree) {
			return c.buildFormula(table, &tree, v.Type())
		}
	}
	return nil
}

// canRead reports whether the inputs that a formula reads twice are sure to be the same both times.
func (c *combiner) canRead(f *formula, tree *bitwiseTree) bool {
	for i, input := range tree.inputs {
		if f.reads[i] > 0 && input == nil || f.reads[i] > 1 && !c.facts.NeverUndef(input) {
			return false
		}
	}
	return true
}

func (c *combiner) buildFormula(table uint8, tree *bitwiseTree, t *ir.Type) *ir.Value {
	if i := slices.Index(truthtable.Inputs[:], table); i >= 0 {
		return tree.inputs[i]
	}
	f := &shortestFormulas()[table]
	if f.size == 0 {
		return pick(table == 0, ir.Zero(t), ir.AllOnes(t))
	}
	return c.binary(f.op, 0, c.buildFormula(f.left, tree, t), c.buildFormula(f.right, tree, t))
}
