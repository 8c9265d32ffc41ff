package debuginfo

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// A loopMapper replaces or removes the locations in loop IDs, and in the follow-up properties nested in them.
type loopMapper struct {
	module      *ir.Module
	mapLocation func(*ir.Metadata) *ir.Metadata // nil removes
	done        map[*ir.Metadata]*ir.Metadata
}

func (l *loopMapper) rewrite(v *ir.Value) {
	if id := v.Metadata(ir.MDLoop); id != nil {
		v.SetMetadata(ir.MDLoop, l.node(id, ir.MaxNesting))
	}
}

// node returns what replaces n, which is nil if n held nothing but locations that are removed.
func (l *loopMapper) node(n *ir.Metadata, depthLeft int) *ir.Metadata {
	if n.Is(di.Location) {
		return l.mapLocation(n)
	}
	if !n.Is(di.Tuple) || depthLeft == 0 {
		return n
	}
	if mapped, ok := l.done[n]; ok {
		return mapped
	}
	if l.done == nil {
		l.done = map[*ir.Metadata]*ir.Metadata{}
	}
	l.done[n] = n // a cycle leads back to the old node
	l.done[n] = l.tuple(n, depthLeft-1)
	return l.done[n]
}

func (l *loopMapper) tuple(n *ir.Metadata, depthLeft int) *ir.Metadata {
	operands, selfNamed := n.Operands(), n.Operand(0) == n
	if selfNamed {
		operands = operands[1:]
	}
	var kept []*ir.Metadata
	changed := false
	for _, operand := range operands {
		mapped := l.node(operand, depthLeft)
		if changed = changed || mapped != operand; mapped != nil || operand == nil {
			kept = append(kept, mapped)
		}
	}
	switch {
	case !changed:
		return n
	case len(kept) == 0:
		return nil
	case selfNamed:
		return l.module.NewSelfNamed(kept...)
	}
	return n.WithOperands(l.module, kept...)
}
