package ir

import "github.com/ir-opt/iropt/internal/slab"

// An Arena makes allocation cheap for one goroutine, by cutting instructions, blocks and metadata
// from large chunks. It is only ever an optimization: the zero value is ready, a nil *Arena
// allocates one object at a time, and the collector frees what either made.
type Arena struct {
	values      slab.Slab[Value]
	uses        slab.Slab[Use]
	blocks      slab.Slab[Block]
	blockLists  slab.Slab[*Block]
	valueLists  slab.Slab[*Value]
	callSites   slab.Slab[callSite]
	records     slab.Slab[Record]
	nodes       slab.Slab[Metadata]
	nodeLists   slab.Slab[*Metadata]
	nodeInts    slab.Slab[uint64]
	idsOf       *Module // the module from which the metadata IDs below are reserved
	nextID, end int32
	spare       spares
	addressUses []addressUse // scratch
}

func (a *Arena) newValue() *Value {
	if a == nil {
		return new(Value)
	}
	if v := a.spare.value; v != nil {
		a.spare.value, v.next = v.next, nil
		return v
	}
	return a.values.New()
}

func (a *Arena) newUses(n int) []Use {
	if a == nil {
		return make([]Use, n)
	}
	if uses := a.spare.takeUses(n); uses != nil {
		return uses
	}
	return a.uses.Make(n)
}

func (a *Arena) newBlock() *Block {
	if a == nil {
		return new(Block)
	}
	if b := a.spare.block; b != nil {
		a.spare.block, b.next = b.next, nil
		return b
	}
	return a.blocks.New()
}

func (a *Arena) newBlockList(n int) []*Block {
	if a == nil {
		return make([]*Block, n)
	}
	return a.blockLists.Make(n)
}

func (a *Arena) newValueList(n int) []*Value {
	if a == nil {
		return make([]*Value, n)
	}
	return a.valueLists.Make(n)
}

func (a *Arena) newCallSite() *callSite {
	if a == nil {
		return new(callSite)
	}
	return a.callSites.New()
}

func (a *Arena) newRecord() *Record {
	if a == nil {
		return new(Record)
	}
	return a.records.New()
}

// newMetadata returns blank metadata with an ID of m's.
func (a *Arena) newMetadata(m *Module) *Metadata {
	if a == nil {
		return &Metadata{id: m.reserveMetadataIDs(1)}
	}
	if a.idsOf != m || a.nextID == a.end {
		const batch = 64
		a.idsOf, a.nextID = m, m.reserveMetadataIDs(batch)
		a.end = a.nextID + batch
	}
	n := a.nodes.New()
	n.id = a.nextID
	a.nextID++
	return n
}

// fill gives n its own copy of operands and ints.
func (a *Arena) fill(n *Metadata, operands []*Metadata, ints []uint64) {
	var ownOperands []*Metadata
	var ownInts []uint64
	if a == nil {
		ownOperands, ownInts = append(ownOperands, operands...), append(ownInts, ints...)
	} else {
		ownOperands, ownInts = a.nodeLists.Copy(operands), a.nodeInts.Copy(ints)
	}
	n.setContents(ownOperands, ownInts)
}

// arena returns the arena of v's function, if it has both.
func (v *Value) arena() *Arena {
	if v.block == nil || v.block.fn == nil {
		return nil
	}
	return v.block.fn.arena
}

// NewInstr returns a detached instruction with just this result type and these operands, unchecked.
// An operand may be nil for now. What else the opcode needs is set through its view. This is the
// layer under [Builder], for readers and for code that treats all opcodes alike. Phis and calls
// come from [Arena.NewPhi] and [Arena.NewCall].
func (a *Arena) NewInstr(op Opcode, t *Type, operands ...*Value) *Value {
	v := a.newShell(op, t, len(operands))
	for i, operand := range operands {
		v.use(i).attach(operand)
	}
	return v
}

// newShell returns an instruction with n nil operands.
func (a *Arena) newShell(op Opcode, t *Type, n int) *Value {
	v := a.newValue()
	v.op, v.typ = op, t
	if n == 0 {
		return v
	}
	uses := a.newUses(n)
	for i := range uses {
		uses[i].user = v
	}
	v.setOperandStorage(uses)
	if op.growable() {
		v.bits = uint32(n)
	}
	return v
}
