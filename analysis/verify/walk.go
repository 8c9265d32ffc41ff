package verify

import (
	"sync/atomic"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// A walk marks the metadata that any worker has reached. A node has two bits: one for being
// reached at all, and one for being reached from where debug locations may not be.
type walk struct{ marks []atomic.Uint32 }

func newWalk(m *ir.Module) *walk { return &walk{make([]atomic.Uint32, m.MetadataIDLimit()/16+1)} }

// claim marks a node, and reports whether that is news.
func (w *walk) claim(n *ir.Metadata, locationsAllowed bool) bool {
	bits := uint32(3)
	if locationsAllowed {
		bits = 1
	}
	bits <<= n.ID() % 16 * 2
	word := &w.marks[n.ID()/16]
	return word.Load()&bits != bits && word.Or(bits)&bits != bits
}

// followMetadata checks the nodes that root reaches and no worker has, if the whole module is being
// checked. root may be nil.
func (c *Checker) followMetadata(root *ir.Metadata, locationsAllowed bool) {
	if c.walk == nil || !root.IsNode() || !c.walk.claim(root, locationsAllowed) {
		return
	}
	stack := append(c.metadataStack[:0], root)
	c.metadataStack = nil // a rule may start a walk of its own
	for len(stack) > 0 {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if n.Is(di.Tuple) {
			c.checkTuple(n)
		} else {
			c.checkDebugNode(n)
		}
		for _, operand := range n.Operands() {
			if !operand.IsNode() {
				continue
			}
			if !locationsAllowed {
				c.requireDebug(n, !operand.Is(di.Location), "a debug location cannot be in this metadata")
			}
			if c.walk.claim(operand, locationsAllowed) {
				stack = append(stack, operand)
			}
		}
	}
	c.metadataStack = stack
}

func (c *Checker) checkTuple(n *ir.Metadata) {
	if n.Operand(0).Text() == "llvm.loop.estimated_trip_count" {
		count := n.Operand(1)
		c.requireOf(n, n.NumOperands() == 2 && isInt(count) && count.Const().Type().Width() <= 32,
			"an estimated trip count must be one integer of at most 32 bits")
	}
}

// followAttachments follows the metadata of an instruction or global.
func (c *Checker) followAttachments(v *ir.Value) {
	for kind, n := range v.Attachments() {
		c.followMetadata(n, kind == ir.MDDbg || kind == ir.MDLoop || kind == ir.MDParallelLoopAccess)
	}
}
