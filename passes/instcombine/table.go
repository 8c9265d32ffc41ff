package instcombine

import (
	"reflect"
	"runtime"
	"strings"

	"github.com/ir-opt/iropt/ir"
)

// A rewrite returns the value that takes v's place, v itself if it has changed or erased v, or nil. One
// that returns nil has changed nothing.
type rewrite func(c *combiner, v *ir.Value) *ir.Value

func (r rewrite) name() string {
	name := runtime.FuncForPC(reflect.ValueOf(r).Pointer()).Name()
	return name[strings.LastIndexByte(name, '.')+1:]
}

// steps are the rewrites of one opcode. Where there are late ones, the rules are tried between the two.
type steps struct{ early, late []rewrite }

type do = *combiner

var table = func() (t [ir.NumOpcodes]steps) {
	for op := range ir.NumOpcodes {
		if op.IsPure() || op == ir.OpCall {
			t[op] = steps{early: []rewrite{do.orderOperands}, late: []rewrite{}}
		}
	}
	t[ir.OpCondBr].early = []rewrite{do.branchOnConstant}
	t[ir.OpSwitch].early = []rewrite{do.branchOnConstant}
	t[ir.OpPhi].early = []rewrite{do.poisonDeadEntries}
	t[ir.OpUnreachable].early = []rewrite{do.eraseBeforeUnreachable}
	return t
}()

// orderOperands puts a constant operand on the right.
func (c *combiner) orderOperands(v *ir.Value) *ir.Value {
	if (v.Op().IsCommutative() || v.Op().IsCompare()) && v.Operand(0).IsConstant() && !v.Operand(1).IsConstant() {
		v.SwapOperands()
		return v
	}
	return nil
}
