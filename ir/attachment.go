package ir

import (
	"iter"
	"slices"

	"github.com/ir-opt/iropt/internal/intern"
)

// An attachment is a cell of an interned, immutable list, so instructions with the same metadata
// share it. Fixed kinds come first, by number, and the others in the order in which they were set.
type attachment struct {
	kind MDKind
	node *Metadata
	next *attachment
}

func (m *Module) attach(kind MDKind, node *Metadata, next *attachment) *attachment {
	cell := attachment{kind, node, next}
	return m.attachments.Intern(intern.MixPointer(intern.MixPointer(uint64(kind), node), next),
		func(a *attachment) bool { return *a == cell },
		func() *attachment { return new(cell) })
}

// withAttachment returns list with node added, after or in place of those of its kind.
func (m *Module) withAttachment(list *attachment, kind MDKind, node *Metadata, replace bool) *attachment {
	before := make([]*attachment, 0, 8)
	for ; list != nil && (list.kind <= kind || kind >= numFixedMDKinds); list = list.next {
		if list.kind != kind || !replace {
			before = append(before, list)
		}
	}
	if node != nil {
		list = m.attach(kind, node, list)
	}
	for _, a := range slices.Backward(before) {
		list = m.attach(a.kind, a.node, list)
	}
	return list
}

// Loc returns the debug location of an instruction, or nil.
func (v *Value) Loc() *Metadata { return v.loc }

// SetLoc sets or, given nil, drops the debug location of an instruction.
func (v *Value) SetLoc(loc *Metadata) {
	if v.IsInstruction() {
		v.loc = loc
	}
}

// HasAttachments reports whether v has any metadata but an instruction's debug location.
func (v *Value) HasAttachments() bool { return v.attachments != nil }

// SameAttachments reports whether v and w have the same metadata, debug locations aside.
func (v *Value) SameAttachments(w *Value) bool { return v.attachments == w.attachments }

// Metadata returns the first node of that kind on an instruction or global, or nil.
func (v *Value) Metadata(kind MDKind) *Metadata {
	if kind == MDDbg && v.IsInstruction() {
		return v.loc
	}
	for a := v.attachments; a != nil; a = a.next {
		if a.kind == kind {
			return a.node
		}
	}
	return nil
}

// Attachments yields the metadata of an instruction, without its debug location, or of a global.
// The loop may change them.
func (v *Value) Attachments() iter.Seq2[MDKind, *Metadata] {
	return func(yield func(MDKind, *Metadata) bool) {
		for a := v.attachments; a != nil && yield(a.kind, a.node); a = a.next {
		}
	}
}

// SetMetadata makes node the only one of its kind on an instruction or global; nil removes the kind.
func (v *Value) SetMetadata(kind MDKind, node *Metadata) {
	switch {
	case kind == MDDbg && v.IsInstruction():
		v.loc = node
	case node == nil && v.Metadata(kind) == nil:
	case v.IsInstruction() || v.IsGlobal():
		v.attachments = v.Module().withAttachment(v.attachments, kind, node, true)
	}
}

// AddMetadata attaches a node to a global, which unlike an instruction can have several of a kind.
func (g *Global) AddMetadata(kind MDKind, node *Metadata) {
	g.value.attachments = g.Module().withAttachment(g.value.attachments, kind, node, false)
}

// MapMetadata replaces each of [Value.Attachments] by what f returns for it, and drops it for nil.
func (v *Value) MapMetadata(f func(MDKind, *Metadata) *Metadata) {
	kept := make([]attachment, 0, 8)
	changed := false
	for kind, node := range v.Attachments() {
		mapped := f(kind, node)
		if changed = changed || mapped != node; mapped != nil {
			kept = append(kept, attachment{kind: kind, node: mapped})
		}
	}
	if !changed {
		return
	}
	v.attachments = nil
	for _, a := range slices.Backward(kept) {
		v.attachments = v.Module().attach(a.kind, a.node, v.attachments)
	}
}

// KeepMetadata drops all of [Value.Attachments] but those of the given kinds.
func (v *Value) KeepMetadata(kinds ...MDKind) {
	v.MapMetadata(func(kind MDKind, node *Metadata) *Metadata {
		if slices.Contains(kinds, kind) {
			return node
		}
		return nil
	})
}

// CopyMetadata gives v the nodes of those kinds that from has. With no kinds, it replaces all of
// v's metadata, the debug location too.
func (v *Value) CopyMetadata(from *Value, kinds ...MDKind) {
	if len(kinds) == 0 && (v.IsInstruction() || v.IsGlobal()) {
		v.loc, v.attachments = from.loc, from.attachments
	}
	for _, kind := range kinds {
		if node := from.Metadata(kind); node != nil {
			v.SetMetadata(kind, node)
		}
	}
}
