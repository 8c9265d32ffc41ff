package codegen

import (
	"slices"

	"github.com/ir-opt/iropt/wasm"
)

// A step is an instruction of the body. Until it is assembled, a label is the index of the step that
// opens its scope, and a nop is a step that has been taken out.
type step struct {
	wasm.Instr
	pops, pushes uint16
	isLast       bool  // a local.get after which the local is dead
	value        *Node // what a local holds
}

func localStep(op wasm.Op, n *Node) step {
	s := step{Instr: wasm.Plain(op), value: n}
	if op != wasm.OpLocalGet {
		s.pops = 1
	}
	if op != wasm.OpLocalSet {
		s.pushes = 1
	}
	return s
}

// readStep puts on the stack a value that is not computed there.
func readStep(n *Node) step {
	if n.kind == constant {
		return step{Instr: n.Instr, pushes: 1}
	}
	return localStep(wasm.OpLocalGet, n)
}

// placement is what the scheduler knows of a node.
type placement struct {
	pending     int32   // its uses by nodes of its block that are not yet placed
	treeEffects Effects // with those of the operands that only it uses
	placed      bool
}

// A scheduler orders the nodes of each block, from the last to the first. A node moves down to its
// first use, as an operand on the stack, unless it would pass an effect that it conflicts with.
type scheduler struct {
	steps    pool[step]
	block    *Block
	reversed []step
	operands []*Node
	having   [numEffects][]*Node // for each effect, in order; placed nodes are dropped when met
}

func (s *scheduler) run(f *Func) {
	s.steps.reset()
	for _, b := range f.order {
		s.start(b)
		s.placeUpdates()
		afterTest := len(s.reversed)
		s.placeOperands(b.operands)
		for _, n := range slices.Backward(b.nodes) {
			if !n.placed {
				s.placeStatement(n)
			}
		}
		slices.Reverse(s.reversed)
		b.code = append(s.steps.take(len(s.reversed))[:0], s.reversed...)
		b.test = len(b.code) - afterTest - 1
	}
}

func (s *scheduler) start(b *Block) {
	s.block, s.reversed = b, s.reversed[:0]
	for i := range s.having {
		s.having[i] = s.having[i][:0]
	}
	for i, n := range b.nodes {
		n.index, n.treeEffects = int32(i), n.Effects
		for _, arg := range n.Args {
			if s.isOwn(arg) {
				if arg.pending++; arg.uses == 1 {
					n.treeEffects |= arg.treeEffects
				}
			}
		}
		for effect := range s.having {
			if n.Effects>>effect&1 != 0 {
				s.having[effect] = append(s.having[effect], n)
			}
		}
	}
	for _, n := range b.operands {
		if s.isOwn(n) {
			n.pending++
		}
	}
}

func (s *scheduler) isOwn(n *Node) bool { return n.kind == operation && n.block == s.block }

// placeUpdates puts last the values that the block computes only for phis. The old value of such a
// phi is then likely to be dead, so that both can have one local.
func (s *scheduler) placeUpdates() {
	var updates []*Node
	for _, e := range s.block.succs {
		for _, phi := range e.to.phis {
			if n := e.args[phi.index]; phi.uses > 0 && s.isOwn(n) && n.pending == 0 && n.treeEffects == 0 {
				updates = append(updates, n)
			}
		}
	}
	slices.SortFunc(updates, func(a, b *Node) int { return int(b.index - a.index) })
	for _, n := range updates {
		if !n.placed && !slices.ContainsFunc(n.Args, s.isStillNeeded) {
			s.placeStatement(n)
		}
	}
}

// isStillNeeded reports whether n is an operand of the block's end, which a late use would force into a local.
func (s *scheduler) isStillNeeded(n *Node) bool {
	return s.isOwn(n) && slices.Contains(s.block.operands, n)
}

// placeStatement places a node whose results are not wanted on the stack.
func (s *scheduler) placeStatement(n *Node) {
	if n.Type != wasm.NoType {
		s.save(n)
	}
	for _, result := range n.results {
		s.save(result)
	}
	s.place(n)
	s.placeOperands(nil)
}

func (s *scheduler) save(n *Node) {
	if n.uses == 0 {
		s.reversed = append(s.reversed, step{Instr: wasm.Plain(wasm.OpDrop), pops: 1})
	} else {
		s.reversed = append(s.reversed, localStep(wasm.OpLocalSet, n))
	}
}

// place places a node, and leaves its operands to be placed before it.
func (s *scheduler) place(n *Node) {
	pushes := len(n.results)
	if n.Type != wasm.NoType {
		pushes = 1
	}
	if isCommutative(n.Instr.Op) && s.isOwn(n.Args[0]) && s.isOwn(n.Args[1]) && n.Args[0].index > n.Args[1].index {
		n.Args[0], n.Args[1] = n.Args[1], n.Args[0]
	}
	n.placed = true
	s.reversed = append(s.reversed, step{Instr: n.Instr, pops: uint16(len(n.Args)), pushes: uint16(pushes)})
	s.operands = append(s.operands, n.Args...)
}

func (s *scheduler) placeOperands(more []*Node) {
	for s.operands = append(s.operands, more...); len(s.operands) > 0; {
		n := s.operands[len(s.operands)-1]
		s.operands = s.operands[:len(s.operands)-1]
		if s.isOwn(n) {
			if n.pending--; n.pending == 0 && s.canSink(n) {
				if n.uses > 1 {
					s.reversed = append(s.reversed, localStep(wasm.OpLocalTee, n))
				}
				s.place(n)
				continue
			}
		}
		s.reversed = append(s.reversed, readStep(n))
	}
}

// canSink reports whether n, and the operands that would follow it, can pass the later nodes that are
// not yet placed.
func (s *scheduler) canSink(n *Node) bool {
	if n.treeEffects == 0 {
		return true
	}
	conflicts := n.treeEffects.conflicts()
	for effect, nodes := range s.having {
		for len(nodes) > 0 && nodes[len(nodes)-1].placed {
			nodes = nodes[:len(nodes)-1]
		}
		s.having[effect] = nodes
		if conflicts>>effect&1 != 0 && len(nodes) > 0 && nodes[len(nodes)-1].index > n.index {
			return false
		}
	}
	return true
}

func isCommutative(op wasm.Op) bool {
	switch op {
	case wasm.OpI32Add, wasm.OpI32Mul, wasm.OpI32And, wasm.OpI32Or, wasm.OpI32Xor, wasm.OpI32Eq, wasm.OpI32Ne,
		wasm.OpI64Add, wasm.OpI64Mul, wasm.OpI64And, wasm.OpI64Or, wasm.OpI64Xor, wasm.OpI64Eq, wasm.OpI64Ne:
		return true
	}
	return false
}
