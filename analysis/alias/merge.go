package alias

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// MergeTBAA returns the most precise access tag that covers two, or nil.
func MergeTBAA(m *ir.Module, a, b *ir.Metadata) *ir.Metadata {
	if a == b {
		return a
	}
	x, xOK := parseTag(a)
	y, yOK := parseTag(b)
	if !xOK || !yOK {
		return nil
	}
	common := commonType(x.access, y.access)
	if !common.Operand(1).IsNode() {
		return nil // the root is no access type
	}
	return m.MDTuple(common, common, ir.MDConst(ir.Zero(m.Int(64))))
}

// MergeScopes returns the !alias.scope of an access that stands for two: all their scopes in the
// domains that both have. It may be nil.
func MergeScopes(m *ir.Module, a, b *ir.Metadata) *ir.Metadata {
	const maxPairs = 1 << 14
	if a == b {
		return a
	}
	if a == nil || b == nil || a.NumOperands()*b.NumOperands() > maxPairs {
		return nil
	}
	var scopes []*ir.Metadata
	for _, pair := range [...][2]*ir.Metadata{{a, b}, {b, a}} {
		for _, scope := range pair[0].Operands() {
			sameDomain := func(other *ir.Metadata) bool { return other.Operand(1) == scope.Operand(1) }
			if slices.ContainsFunc(pair[1].Operands(), sameDomain) && !slices.Contains(scopes, scope) {
				scopes = append(scopes, scope)
			}
		}
	}
	if len(scopes) == 0 {
		return nil
	}
	return m.MDTuple(scopes...)
}
