package sroa

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
)

// takeVariables removes the records that place source variables in the alloca at hand, and returns a
// declaration for each variable. Tracked assignments are given up for a plain declaration.
func (s *splitter) takeVariables() (declares []*ir.Record) {
	for _, pointer := range s.pointers {
		for _, r := range pointer.value.DebugUsers() {
			switch assignment := r.Assignment(); {
			case r.Kind == ir.RecordDeclare && pointer.value == s.alloca.Value:
			case r.Kind != ir.RecordAssign || assignment.Address != pointer.value:
				continue
			case assignment.ID != s.alloca.Metadata(ir.MDAssignID) || assignment.AddressExpr != nil && len(debuginfo.ExprOf(assignment.AddressExpr)) > 0:
				r.Erase()
				continue
			}
			declare := ir.NewRecord(ir.RecordDeclare, ir.Poison(s.alloca.Type()), r.Variable, r.Expression, r.Loc)
			declares = append(declares, declare)
			r.Erase()
		}
	}
	return declares
}

// describe declares the fragments of variables that a partition of an alloca of that size holds.
func describe(p *partition, declares []*ir.Record, allocaSize int64) {
	for _, declare := range declares {
		expr := debuginfo.ExprOf(declare.Expression)
		offset, size := uint64(8*p.begin), uint64(8*p.size())
		bits, known := debuginfo.DescribedBits(declare)
		switch {
		case p.size() == allocaSize:
		case expr.IsComplex() || !known || offset >= bits:
			continue
		case offset > 0 || size < bits:
			var ok bool
			if expr, ok = expr.WithFragment(offset, min(size, bits-offset)); !ok {
				continue
			}
		}
		ir.NewRecord(ir.RecordDeclare, p.alloca, declare.Variable, expr.Node(p.alloca.Module()), declare.Loc).InsertAfter(p.alloca)
	}
}
