package ir

import (
	"slices"

	"github.com/ir-opt/iropt/ir/di"
)

// A file's nodes refer to each other in any order and in cycles, so a reader cannot intern them as
// it goes. It makes drafts, defines them in any order and on any goroutines, and settles them at once.

type nodeState uint8

const (
	nodeSettled nodeState = iota
	nodeBlank
	nodeDefined
	nodeSettling
	nodeDuplicate
	leafForgotten // a constant that mentions a removed global, and is in no node any more
)

// NewDraft returns a node that can be an operand of other drafts before its contents are known.
func (internals) NewDraft(a *Arena, m *Module) *Metadata {
	n := a.newMetadata(m)
	n.kind, n.state = di.Tuple, nodeBlank
	return n
}

// DefineDraft gives a draft its contents.
func (internals) DefineDraft(a *Arena, n *Metadata, kind di.Kind, distinct bool, operands []*Metadata, ints []uint64, pos Pos) {
	n.kind, n.distinct, n.pos, n.state = kind, distinct, pos, nodeDefined
	a.fill(n, operands, ints)
}

// standIn returns the node that stands for the draft n after SettleDrafts.
func (n *Metadata) standIn() *Metadata {
	for n != nil && n.state == nodeDuplicate {
		n = metadataPayload[Metadata](n)
	}
	return n
}

// SettleDrafts uniques the drafts and those that they refer to, operands first, and replaces each
// element by the node that now stands for it. As in LLVM, a node that is its own operand becomes
// distinct. nil elements are skipped.
func (internals) SettleDrafts(m *Module, drafts []*Metadata) {
	type frame struct {
		node *Metadata
		next int
	}
	if len(drafts) > 1024 {
		m.mdNodes.Reserve(len(drafts))
	}
	var stack []frame
	var roots, onCycles []*Metadata
	for i := range drafts {
		for roots = append(roots, drafts[i]); len(roots) > 0; {
			root := roots[len(roots)-1]
			if roots = roots[:len(roots)-1]; root == nil || root.state != nodeDefined {
				continue
			}
			root.state = nodeSettling
			for stack = append(stack, frame{node: root}); len(stack) > 0; {
				top := &stack[len(stack)-1]
				n := top.node
				if top.next == n.NumOperands() {
					stack = stack[:len(stack)-1]
					if m.settle(n) {
						onCycles = append(onCycles, n)
					}
					continue
				}
				operand := n.Operands()[top.next]
				if top.next++; operand == nil || operand.state != nodeDefined {
					continue
				}
				// A distinct node's identity does not depend on its operands, so it breaks cycles.
				if operand.distinct {
					roots = append(roots, operand)
				} else {
					operand.state = nodeSettling
					stack = append(stack, frame{node: operand})
				}
			}
		}
	}
	for _, n := range onCycles {
		settleAll(n.Operands())
	}
	settleAll(drafts)
}

func settleAll(nodes []*Metadata) {
	for i, n := range nodes {
		if n != nil && n.state == nodeDuplicate {
			nodes[i] = n.standIn()
		}
	}
}

// settle uniques n, and reports whether one of its operands may yet turn out to be a duplicate.
func (m *Module) settle(n *Metadata) (provisional bool) {
	operands := n.Operands()
	settleAll(operands)
	n.distinct = n.distinct || slices.Contains(operands, n)
	n.state = nodeSettled
	provisional = slices.ContainsFunc(operands, func(operand *Metadata) bool {
		return operand != nil && operand.state == nodeSettling && !operand.distinct
	})
	if n.distinct {
		return provisional
	}
	same := func(other *Metadata) bool { return other.holds(n.kind, operands, n.Ints()) }
	if original := m.mdNodes.Add(hashNode(n.kind, operands, n.Ints()), same, n); original != n {
		n.becomeDuplicateOf(original)
	}
	return provisional
}
