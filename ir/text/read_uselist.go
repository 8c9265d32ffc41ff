package text

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// The order of a use list never changes what a module means, so uselistorder directives are checked
// and then dropped.

// anyUses stands for the number of uses of a constant, which is not counted.
const anyUses = -1

func (r *reader) readUseListOrders() {
	if len(r.entities[useListEntity]) == 0 {
		return
	}
	index := r.module.IndexUses(nil)
	blocks := r.blocksOf(func(*ir.Function) bool { return true })
	r.inOrder(useListEntity, func(p *parser) {
		if p.word() == "uselistorder_bb" {
			at := p.pos
			b := blocks[p.blockOfFunction()]
			p.require(b != nil && b.Name() != "", at, "expected a named block of a defined function")
			p.useListIndices(usesInLLVM(b.Label()))
		} else if v := p.typedConstant(); v.Op() == ir.OpVariable {
			p.useListIndices(len(index.Of(v)))
		} else {
			p.useListIndices(anyUses)
		}
	})
}

// usesInLLVM returns how many uses LLVM counts for a value in a function's body.
func usesInLLVM(v *ir.Value) int {
	if !v.IsLocal() || v.Op() == ir.OpBlock { // block addresses are bound later
		return anyUses
	}
	return v.NumUses()
}

func (p *parser) useListIndices(uses int) {
	p.expect(',')
	at := p.pos
	p.expect('{')
	var order []uint32
	for i := 0; p.more(i, '}'); i++ {
		order = append(order, p.uint32())
	}
	p.require(!slices.IsSorted(order), at, "uselistorder must change the order of two uses or more")
	slices.Sort(order)
	for i, index := range order {
		p.require(int(index) == i, at, "uselistorder's indices must be distinct and below their number")
	}
	p.require(uses == anyUses || uses == len(order), at, "uselistorder needs one index for each use")
}
