package ir

import (
	"iter"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ir-opt/iropt/internal/turn"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A Function is a function's declaration or definition.
type Function struct {
	Global
	Conv CallConv
	GC   string
	// The constants that go with a definition, or nil.
	Personality, Prefix, Prologue *Value

	attrs           atomic.Pointer[AttrList] // a call-graph pass sets them while others read
	turn            *turn.Turn
	attrsBeforeTurn *AttrList
	intrinsic       intrinsic.ID
	reserved        bool // the name begins with "llvm."
	defined         bool // apart from the blocks, so that other workers can ask while those change
	body
}

// body is what only the goroutine that works on a function may touch.
type body struct {
	args                     []*Value
	first, last              *Block
	numBlocks, numInstrs     int32
	lastValueID, lastBlockID int32
	arena                    *Arena
	addressUses              []addressUse
	knowsAddressUses         bool
	lostAddresses            []*Value  // of erased blocks
	helpers                  []*Global // to be added to the module when it thaws
}

// NewFunction returns an external function without a body that is in no module yet.
func NewFunction(name string, signature *Type, addrSpace uint32) *Function {
	return (*Arena)(nil).newFunction(name, signature, addrSpace)
}

// newFunction is [NewFunction], allocating from a.
func (a *Arena) newFunction(name string, signature *Type, addrSpace uint32) *Function {
	f := new(Function)
	f.initialize(OpFunction, name, signature, addrSpace).function = f
	f.recognize()
	f.makeArgs(a)
	return f
}

func (f *Function) makeArgs(a *Arena) {
	f.lastValueID = 0
	f.args = a.newValueList(len(f.valueType.fields))
	for i, t := range f.valueType.fields {
		arg := a.newValue()
		arg.op, arg.typ, arg.bits, arg.id = OpArgument, t, uint32(i), f.newValueID()
		setPayload(arg, f)
		f.args[i] = arg
	}
}

func (f *Function) recognize() {
	f.reserved, f.intrinsic = strings.HasPrefix(f.Name(), intrinsic.Prefix), intrinsic.Lookup(f.Name())
}

// IsIntrinsic reports whether f has a name that LLVM reserves, be it one that we know or not.
func (f *Function) IsIntrinsic() bool { return f.reserved }

// Intrinsic returns which known intrinsic f is, or intrinsic.None.
func (f *Function) Intrinsic() intrinsic.ID { return f.intrinsic }

// Signature returns f's function type.
func (f *Function) Signature() *Type { return f.valueType }

// Args returns f's arguments. The caller must not change the slice.
func (f *Function) Args() []*Value { return f.args }

// Attrs returns f's attributes. Those of a callee are best read through the [Call], whose answers
// do not depend on how far other workers have come.
func (f *Function) Attrs() *AttrList { return f.attrs.Load() }

// SetAttrs replaces f's attributes. Callers read them, so a function pass must not change them.
func (f *Function) SetAttrs(attrs *AttrList) { f.attrs.Store(attrs) }

// AddAttrs adds to f's attributes.
func (f *Function) AddAttrs(place AttrPlace, attrs ...Attr) {
	f.SetAttrs(f.Attrs().With(f.Module(), place, attrs...))
}

// RemoveAttrs removes from f's attributes.
func (f *Function) RemoveAttrs(place AttrPlace, kinds ...AttrKind) {
	f.SetAttrs(f.Attrs().Without(f.Module(), place, kinds...))
}

// Has reports whether f has a function attribute.
func (f *Function) Has(kind AttrKind) bool { return f.Attrs().Func().Has(kind) }

// Memory returns what f's attributes let it do to memory.
func (f *Function) Memory() MemoryEffects { return f.Attrs().Func().Memory() }

// OptimizesForSize reports whether f is optsize or minsize.
func (f *Function) OptimizesForSize() bool { return f.Has(AttrOptSize) || f.Has(AttrMinSize) }

// NullIsValid reports whether, in f, an object may be at address 0 of that address space. f may be nil.
func (f *Function) NullIsValid(addrSpace uint32) bool {
	return addrSpace != 0 || f != nil && f.Has(AttrNullPointerIsValid)
}

// Subprogram returns f's debug info, or nil.
func (f *Function) Subprogram() *Metadata { return f.value.Metadata(MDDbg) }

// Arena returns what f's new instructions and blocks are cut from. It may be nil, which works too.
func (f *Function) Arena() *Arena { return f.arena }

// SetArena lends f the arena of the goroutine that is about to edit it, or with nil takes it back.
func (f *Function) SetArena(a *Arena) { f.arena = a }

// Entry returns f's first block, or nil for a declaration.
func (f *Function) Entry() *Block { return f.first }

// LastBlock returns f's last block, or nil.
func (f *Function) LastBlock() *Block { return f.last }

// NumBlocks returns the number of f's blocks, in constant time.
func (f *Function) NumBlocks() int { return int(f.numBlocks) }

// NumInstrs returns the number of f's instructions, in constant time.
func (f *Function) NumInstrs() int { return int(f.numInstrs) }

// ValueIDLimit returns a number above the ID of each of f's arguments and instructions.
func (f *Function) ValueIDLimit() int { return int(f.lastValueID) + 1 }

// BlockIDLimit returns a number above the ID of each of f's blocks.
func (f *Function) BlockIDLimit() int { return int(f.lastBlockID) + 1 }

func (f *Function) newValueID() int32 {
	f.lastValueID++
	return f.lastValueID
}

// Renumber gives out IDs afresh, in order and without the gaps that erasing leaves. Every side table
// and analysis of f is void afterwards.
func (f *Function) Renumber() {
	f.lastValueID, f.lastBlockID = int32(len(f.args)), 0
	for b := f.first; b != nil; b = b.next {
		f.lastBlockID++
		b.id = f.lastBlockID
		for v := b.first; v != nil; v = v.next {
			v.id = f.newValueID()
		}
	}
}

// NewBlock appends an empty block to f.
func (f *Function) NewBlock(name string) *Block {
	b := f.NewUnplacedBlock(name)
	b.MoveBefore(nil)
	return b
}

// NewUnplacedBlock returns an empty block of f that can be branched to and filled. It must be given a
// place by [Block.MoveBefore] or [Block.MoveAfter], or be erased.
func (f *Function) NewUnplacedBlock(name string) *Block {
	if !f.defined {
		f.defined = true
	}
	b := f.arena.newBlock()
	f.lastBlockID++
	b.id, b.fn = f.lastBlockID, f
	b.label.op, b.label.typ, b.label.block = OpBlock, f.Module().common.label, b
	b.label.setName(name)
	return b
}

// Blocks yields f's blocks in order. The loop may move or erase the one that it was given, but not
// the one after.
func (f *Function) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for b := f.first; b != nil; {
			next := b.next
			if !yield(b) {
				return
			}
			b = next
		}
	}
}

// Instrs yields all of f's instructions in order, under the rules of [Block.Instrs].
func (f *Function) Instrs() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for b := f.first; b != nil; b = b.next {
			for v := b.first; v != nil; {
				next := v.next
				if !yield(v) {
					return
				}
				v = next
			}
		}
	}
}

// DeleteBody makes f an external declaration.
func (f *Function) DeleteBody() {
	EraseBlocks(slices.Collect(f.Blocks())...)
	f.defined, f.Linkage, f.Comdat = false, External, nil
	f.Personality, f.Prefix, f.Prologue, f.value.attachments = nil, nil, nil, nil
}

// CopyProperties gives f the symbol, convention, attributes, constants and metadata of another function.
func (f *Function) CopyProperties(from *Function) {
	f.Symbol, f.Conv, f.GC = from.Symbol, from.Conv, from.GC
	f.SetAttrs(from.Attrs())
	f.Personality, f.Prefix, f.Prologue = from.Personality, from.Prefix, from.Prologue
	f.value.attachments, f.value.pos = from.value.attachments, from.value.pos
}

// SetSignature gives f another type and new arguments, renumbers it, and returns the old arguments. The
// caller replaces their uses, and mends f's attributes, returns and calls.
func (f *Function) SetSignature(signature *Type) (old []*Value) {
	f.Module().mustBeThawed()
	old, f.valueType = f.args, signature
	f.makeArgs(f.arena)
	f.Renumber()
	return old
}
