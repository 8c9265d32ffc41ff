package ir

import "github.com/ir-opt/iropt/ir/di"

// MergeIdentifiedTypes applies the one-definition rule to defined drafts, as opt does on reading and before
// SettleDrafts: the composite types that share an identifier and a tag become one distinct node. That is the
// first of them that is not a forward declaration, if any is not. Their members merge by name. nil elements are skipped.
func (internals) MergeIdentifiedTypes(drafts []*Metadata) {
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
	if len(kept) > 0 {
		mergeMembers(drafts)
	}
}

// mergeMembers keeps one declaration of each field and method of the types that have identifiers.
func mergeMembers(drafts []*Metadata) {
	type member struct {
		kind                        di.Kind
		owner, name, templateParams *Metadata
	}
	kept := map[member]*Metadata{}
	for _, n := range drafts {
		var name *Metadata
		switch {
		case n == nil || n.distinct || n.state != nodeDefined:
		case n.kind == di.DerivedType && n.Int(di.FieldTag) == di.TagMember:
			name = n.Ref(di.FieldName)
		case n.kind == di.Subprogram:
			name = n.Ref(di.FieldLinkageName)
		}
		if name == nil || n.Ref(di.FieldScope).standIn().Ref(di.FieldIdentifier) == nil {
			continue
		}
		key := member{n.kind, n.Ref(di.FieldScope).standIn(), name, n.Ref(di.FieldTemplateParams)}
		if first := kept[key]; first != nil {
			n.becomeDuplicateOf(first)
		} else {
			kept[key] = n
		}
	}
}

func (n *Metadata) becomeDuplicateOf(original *Metadata) {
	n.state = nodeDuplicate
	setMetadataPayload(n, original)
}
