package bitcode

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// mentions is what a run of bodies needs numbered by the module, in order. What an earlier run mentions may be left out.
type mentions struct {
	types      []*ir.Type
	attrLists  []*ir.AttrList
	metadata   []*ir.Metadata
	kinds      []ir.MDKind
	bundleTags []string
	syncScopes []string
	addressed  []addressedBlock
	unwritable *ir.Value // the first instruction that bitcode cannot hold
}

type addressedBlock struct {
	block *ir.Block
	index uint64
}

// A scanner finds the mentions of runs of bodies, which it must be given in the module's order.
type scanner struct {
	mentions
	seenTypes     index[ir.Type]
	seenLists     index[ir.AttrList]
	seenAttached  index[ir.Metadata]
	seenConstants constantPool
	seenKinds     [64]bool // by number; one that is larger is listed each time
	lastLoc       *ir.Metadata
}

func (s *scanner) scan(run []*ir.Function) mentions {
	s.mentions = mentions{metadata: s.metadata[:0]}
	oldTypes, oldLists := len(s.seenTypes.items), len(s.seenLists.items)
	for _, f := range run {
		s.attachments(f.Value())
		var index uint64
		for b := f.Entry(); b != nil; b, index = b.Next(), index+1 {
			if b.IsAddressTaken() {
				s.addressed = append(s.addressed, addressedBlock{b, index})
			}
			for v := b.First(); v != nil; v = v.Next() {
				s.instruction(v)
			}
		}
	}
	found := s.mentions
	found.types, found.attrLists = s.seenTypes.items[oldTypes:], s.seenLists.items[oldLists:]
	found.metadata = slices.Clone(s.metadata)
	return found
}

func (s *scanner) instruction(v *ir.Value) {
	s.seenTypes.add(v.Type())
	for i := range v.NumOperands() {
		if operand := v.Operand(i); !operand.IsLocal() {
			if s.value(operand); operand.Type().Kind() == ir.MetadataType && !canPassMetadata(v, i) && s.unwritable == nil {
				s.unwritable = v
			}
		}
	}
	switch v.Op() {
	case ir.OpGEP:
		s.seenTypes.add(ir.GEP{Value: v}.SourceType())
	case ir.OpAlloca:
		s.seenTypes.add(ir.Alloca{Value: v}.AllocatedType())
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		s.call(ir.Call{Value: v})
	default:
		if v.Ordering() != ir.NotAtomic {
			s.syncScopes = append(s.syncScopes, v.SyncScope())
		}
	}
	if loc := v.Loc(); loc != nil && loc != s.lastLoc {
		s.lastLoc = loc
		s.node(loc.Ref(di.FieldScope), loc.Ref(di.FieldInlinedAt))
	}
	if v.HasAttachments() {
		s.attachments(v)
	}
	for r := v.FirstRecord(); r != nil; r = r.Next() {
		s.node(r.Variable, r.Expression, r.Loc, r.Node())
		if s.recordValues(r); r.Kind == ir.RecordAssign {
			a := r.Assignment()
			if s.node(a.ID, a.AddressExpr, a.AddressNode); a.Address != nil {
				s.value(a.Address)
			}
		}
	}
}

// canPassMetadata reports whether a reader could tell that operand i is metadata: from the signature, or from a bundle's mark.
func canPassMetadata(v *ir.Value, i int) bool {
	call, ok := v.AsCall()
	return ok && (i < len(call.Signature().Params()) || call.IsBundleOperand(i))
}

func (s *scanner) call(call ir.Call) {
	if s.seenTypes.add(call.Signature()); call.Attrs() != nil {
		s.seenLists.add(call.Attrs())
	}
	for _, bundle := range call.Bundles() {
		s.bundleTags = append(s.bundleTags, bundle.Tag)
	}
}

func (s *scanner) attachments(v *ir.Value) {
	for kind, node := range v.Attachments() {
		if int(kind) >= len(s.seenKinds) {
			s.kinds = append(s.kinds, kind)
		} else if !s.seenKinds[kind] {
			s.seenKinds[kind], s.kinds = true, append(s.kinds, kind)
		}
		if s.seenAttached.add(node) {
			s.node(node)
		}
	}
}

func (s *scanner) node(nodes ...*ir.Metadata) {
	for _, n := range nodes {
		if n != nil {
			s.metadata = append(s.metadata, n)
		}
	}
}

func (s *scanner) recordValues(r *ir.Record) {
	for i := range r.NumValues() {
		s.value(r.Value(i))
	}
}

func (s *scanner) value(v *ir.Value) {
	if n, ok := v.AsMetadata(); ok {
		s.node(n)
	} else if r, ok := v.AsLocalMetadata(); ok {
		s.recordValues(r)
	} else if v.NumOperands() == 0 || v.IsLocal() {
		s.seenTypes.add(v.Type())
	} else {
		old := len(s.seenConstants.items)
		s.seenConstants.addConstant(v)
		for _, c := range s.seenConstants.items[old:] {
			typesOf(c, func(t *ir.Type) { s.seenTypes.add(t) })
		}
	}
}
