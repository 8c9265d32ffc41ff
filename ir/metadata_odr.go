package ir

import "github.com/ir-opt/iropt/ir/di"

// MergeIdentifiedTypes applies the one-definition rule to defined drafts, as opt does on reading and before
// [Module.SettleDrafts]: the composite types that share an identifier and a tag become one distinct node. That is the
// first of them that is not a forward declaration, if any is not. nil elements are skipped.
func MergeIdentifiedTypes(drafts []*Metadata) {
	kept := map[*Metadata]*Metadata{}
	isDeclaration := func(n *Metadata) bool { return n.Int(di.FieldFlags)&di.FlagFwdDecl != 0 }
	for _, n := range drafts {
		if !n.Is(di.CompositeType) || n.state != nodeDefined || n.Ref(di.FieldIdentifier) == nil {
			continue
		}
		identifier := n.Ref(di.FieldIdentifier)
		switch first := kept[identifier]; {
		case first == nil:
			kept[identifier], n.distinct = n, true
		case first.Int(di.FieldTag) != n.Int(di.FieldTag):
		case isDeclaration(first) && !isDeclaration(n):
			kept[identifier], n.distinct = n, true
			first.becomeDuplicateOf(n)
		default:
			n.becomeDuplicateOf(first)
		}
	}
}

func (n *Metadata) becomeDuplicateOf(original *Metadata) {
	n.state = nodeDuplicate
	setMetadataPayload(n, original)
}
