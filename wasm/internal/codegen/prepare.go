package codegen

import (
	"math/bits"
	"slices"

	"github.com/ir-opt/iropt/wasm"
)

// shortenReturns makes a jump to a block that only returns its phis return at once. Returning nothing
// becomes an edge to the exit, which a branch can take without a block of its own.
func (f *Func) shortenReturns() {
	for _, b := range slices.Backward(f.order) {
		isOwnPhi := func(n *Node) bool { return n.kind == phi && n.block == b }
		if b.ending != returns {
			continue
		}
		empty := len(b.nodes) == 0
		if len(b.operands) == 0 {
			f.Jump(b, Target{Block: f.exit})
		}
		for _, e := range b.preds {
			switch {
			case empty && len(b.operands) == 0:
				e.to = f.exit
			case empty && e.from.ending == jumps && slices.ContainsFunc(b.operands, isOwnPhi):
				f.Return(e.from, b.operands)
				for i, n := range b.operands {
					if isOwnPhi(n) {
						e.from.operands[i] = e.args[n.index]
					}
				}
			}
		}
	}
}

// countUses counts the uses that lead to a visible effect, and removes the nodes that have none.
func (f *Func) countUses() {
	var work []*Node
	use := func(n *Node) {
		if n.uses++; n.uses == 1 && n.Effects&visible == 0 {
			work = append(work, n)
		}
	}
	for _, b := range f.order {
		for _, n := range b.nodes {
			if n.Effects&visible != 0 {
				work = append(work, n)
			}
		}
		for _, n := range b.operands {
			use(n)
		}
		for len(work) > 0 {
			n := work[len(work)-1]
			work = work[:len(work)-1]
			for _, arg := range n.Args {
				use(arg)
			}
			if n.kind != phi {
				continue
			}
			for _, e := range n.block.preds {
				if arg := e.args[n.index]; arg.kind != constant {
					use(arg)
				}
			}
		}
	}
	for _, b := range f.order {
		b.nodes = slices.DeleteFunc(b.nodes, func(n *Node) bool { return n.uses == 0 && n.Effects&visible == 0 })
	}
}

// shareConstants puts a constant in a local if that takes fewer bytes than repeating it. An i32 stays, since
// it would save little, and an engine's baseline compiler makes an immediate of it.
func (f *Func) shareConstants() {
	const setSize, getSize = 2, 2
	shared := map[*Node]*Node{}
	var inOrder []*Node
	share := func(b *Block, operands []*Node) {
		for i, n := range operands {
			if n.kind != constant || n.Type == wasm.I32 || int(n.uses-1)*constSize(n.Instr) <= setSize+int(n.uses)*getSize {
				continue
			}
			local := shared[n]
			if local == nil {
				local = f.newNode(operation, n.Type, b)
				local.Instr, local.uses = n.Instr, n.uses
				shared[n], inOrder = local, append(inOrder, local)
			} else if local.block != b {
				local.block = f.entry
			}
			operands[i] = local
		}
	}
	for _, b := range f.order {
		for _, n := range b.nodes {
			share(b, n.Args)
		}
		share(b, b.operands)
	}
	slices.SortStableFunc(inOrder, func(x, y *Node) int { return x.block.index - y.block.index })
	for len(inOrder) > 0 {
		b, n := inOrder[0].block, 1
		for n < len(inOrder) && inOrder[n].block == b {
			n++
		}
		b.nodes, inOrder = slices.Concat(inOrder[:n], b.nodes), inOrder[n:]
	}
}

// constSize returns the bytes of a constant's instruction.
func constSize(in wasm.Instr) int {
	signed := func(x int64) int { return 1 + bits.Len64(uint64(x^x>>63))/7 }
	switch in.Op {
	case wasm.OpI32Const:
		return 1 + signed(int64(in.I32()))
	case wasm.OpI64Const:
		return 1 + signed(in.I64())
	case wasm.OpF32Const:
		return 1 + 4
	case wasm.OpF64Const:
		return 1 + 8
	case wasm.OpV128Const:
		return 2 + 16
	}
	return 2
}
