package ir

import (
	"slices"

	"github.com/ir-opt/iropt/internal/friend"
	"github.com/ir-opt/iropt/internal/intern"
)

// Leeway is what two instructions may differ in and still count as the same operation.
type Leeway uint8

// The leeways. Who merges such instructions must keep the weaker of each.
const (
	AnyAlign Leeway = 1 << iota
	AnyCallAttrs
)

// SameOperation reports whether two instructions do the same to operands of the same types. Flags
// and metadata are not compared.
func (v *Value) SameOperation(w *Value, leeway Leeway) bool {
	return v.sameState(w, leeway) &&
		slices.EqualFunc(v.operands(), w.operands(), func(a, b Use) bool { return a.value.typ == b.value.typ })
}

// IdenticalWhenDefined reports whether two instructions are the same operation on the same operands,
// and so give the same result unless a flag or metadata makes one poison.
func (v *Value) IdenticalWhenDefined(w *Value, leeway Leeway) bool {
	return v.sameState(w, leeway) &&
		slices.EqualFunc(v.operands(), w.operands(), func(a, b Use) bool { return a.value == b.value }) &&
		(v.op != OpPhi || slices.Equal(Phi{v}.IncomingBlocks(), Phi{w}.IncomingBlocks()))
}

// Identical reports whether two instructions differ in nothing but name, place and metadata.
func (v *Value) Identical(w *Value) bool { return v.flags == w.flags && v.IdenticalWhenDefined(w, 0) }

func (v *Value) sameState(w *Value, leeway Leeway) bool {
	if v.op != w.op || v.typ != w.typ || v.numOperands != w.numOperands || v.sub != w.sub {
		return false
	}
	switch {
	case v.op == OpGEP:
		return v.payload == w.payload
	case v.op.accessesOrAllocates():
		differing := v.bits ^ w.bits
		if leeway&AnyAlign != 0 {
			differing &^= alignMask
		}
		return differing == 0 && v.SyncScope() == w.SyncScope() && (v.op != OpAlloca || v.payload == w.payload)
	case v.op.IsCall():
		a, b := Call{v}, Call{w}
		return v.bits == w.bits && a.Signature() == b.Signature() && a.NumArgs() == b.NumArgs() &&
			slices.Equal(a.bundleSpans(), b.bundleSpans()) && (leeway&AnyCallAttrs != 0 || a.Attrs() == b.Attrs())
	case v.op == OpShuffleVector:
		return v.Operand(2) == w.Operand(2)
	}
	return slices.Equal(v.Indices(), w.Indices())
}

// OperationHash returns a hash of an instruction without its operands, which is equal for two that
// are the [Value.SameOperation] under any leeway. It differs from run to run.
func (v *Value) OperationHash() uint64 {
	hash := intern.MixPointer(uint64(v.op)<<56|uint64(v.sub)<<48, v.typ)
	if v.op == OpGEP {
		return intern.MixPointer(hash, GEP{v}.SourceType())
	}
	for _, index := range v.Indices() {
		hash = intern.Mix(hash, uint64(index))
	}
	return hash
}

// Fingerprint returns f's fingerprint.
func (internals) Fingerprint(f *Function) friend.Fingerprint {
	fp := friend.Fingerprint{CFG: intern.MixPointer(0, f.first), All: intern.MixPointer(intern.MixPointer(0, f.Attrs()), f.Personality)}
	for b := f.first; b != nil; b = b.next {
		edges := uint64(0) // a sum, since the order of edges and of blocks is no part of the graph
		for succ := range b.Succs() {
			edges += intern.MixPointer(0, succ)
		}
		fp.CFG += intern.MixPointer(edges, b)
		fp.All = intern.MixPointer(fp.All, b)
		for v := b.first; v != nil; v = v.next {
			fp.All = v.fingerprint(fp.All)
		}
	}
	return fp
}

func (v *Value) fingerprint(h uint64) uint64 {
	h = intern.Mix(intern.MixPointer(h, v), v.OperationHash()^uint64(v.flags))
	h = intern.MixPointer(intern.MixPointer(h, v.loc), v.attachments)
	for _, operand := range v.Operands() {
		h = intern.MixPointer(h, operand)
	}
	switch {
	case v.op == OpPhi:
		h = intern.MixPointers(h, Phi{v}.IncomingBlocks())
	case v.op.IsCall():
		h = intern.MixPointer(intern.MixPointer(h^uint64(v.bits), Call{v}.Attrs()), Call{v}.site().bundles)
	case v.op.accessesOrAllocates():
		h = intern.MixPointer(h^uint64(v.bits), payloadOf[byte](v))
	}
	return h
}
