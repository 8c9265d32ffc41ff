package ir

// Clone returns a detached copy of an instruction, with the same operands, flags, metadata and name,
// and without the debug records before it.
func (v *Value) Clone() *Value {
	c := v.cloneShell(v.arena())
	c.fillFrom(v, func(operand *Value) *Value { return operand })
	return c
}

// cloneShell copies all of an instruction but its operands, which are nil.
func (v *Value) cloneShell(a *Arena) *Value {
	n := v.NumOperands()
	c := a.newShell(v.op, v.typ, n)
	c.sub, c.flags, c.payload, c.loc, c.attachments = v.sub, v.flags, v.payload, v.loc, v.attachments
	c.nameData, c.nameLen, c.pos = v.nameData, v.nameLen, v.pos
	if !v.op.growable() {
		c.bits = v.bits
	}
	if v.op == OpPhi {
		blocks := a.newBlockList(n)
		copy(blocks, Phi{v}.IncomingBlocks())
		setPayloadSlice(c, blocks)
	} else if v.op.IsCall() {
		site := a.newCallSite()
		*site = *Call{v}.site()
		setPayload(c, site)
	}
	return c
}

func (v *Value) fillFrom(original *Value, mapValue func(*Value) *Value) {
	uses := v.operands()
	for i, operand := range original.Operands() {
		if r, ok := operand.AsLocalMetadata(); ok {
			uses[i].attach(v.Module().wrapRecord(r.cloneWith(nil, mapValue)))
		} else {
			uses[i].attach(mapValue(operand))
		}
	}
}

// A Cloner copies instructions and blocks of one function into the same or another function of the
// module, and remembers what became of each. What it has no entry for stays itself. It only reads
// the originals once all that they use is mapped, so several goroutines can copy from one function.
// The zero value is ready.
type Cloner struct {
	// Suffix is appended to the names of the copies.
	Suffix string

	values ValueMap[*Value]
	blocks BlockMap[*Block]
}

// Reset forgets all entries, in constant time.
func (c *Cloner) Reset() {
	c.values.Reset()
	c.blocks.Reset()
}

// Map makes the copies use with where the originals use an instruction or argument.
func (c *Cloner) Map(original, with *Value) { c.values.Set(original, with) }

// MapBlock makes the copies name with where the originals name a block.
func (c *Cloner) MapBlock(original, with *Block) { c.blocks.Set(original, with) }

// Value returns what stands for a value of the original function, or for a constant, in the copies.
func (c *Cloner) Value(original *Value) *Value {
	if original.op == OpBlock {
		return &c.Block(original.block).label
	}
	if mapped := c.values.Get(original); mapped != nil {
		return mapped
	}
	return original
}

// Block returns what stands for a block of the original function in the copies.
func (c *Cloner) Block(original *Block) *Block {
	if mapped := c.blocks.Get(original); mapped != nil {
		return mapped
	}
	return original
}

// shell returns a copy of v that has no operands yet, and maps v to it, since uses can come before definitions.
func (c *Cloner) shell(into *Function, v *Value) *Value {
	made := v.cloneShell(into.arena)
	if c.Suffix != "" && v.nameLen > 0 {
		made.setName(v.Name() + c.Suffix)
	}
	c.values.Set(v, made)
	return made
}

// fill gives a shell the mapped operands and incoming blocks of its original.
func (c *Cloner) fill(shell, original *Value) {
	shell.fillFrom(original, c.Value)
	if shell.op == OpPhi {
		blocks := Phi{shell}.IncomingBlocks()
		for i, b := range blocks {
			blocks[i] = c.Block(b)
		}
	}
}

// Instr returns a detached copy of v for a function, with its operands mapped, and maps v to it.
func (c *Cloner) Instr(into *Function, v *Value) *Value {
	made := c.shell(into, v)
	c.fill(made, v)
	return made
}

// Record returns a detached copy of a debug record for a function, with its values mapped.
func (c *Cloner) Record(into *Function, r *Record) *Record { return r.cloneWith(into.arena, c.Value) }

// Records puts copies of the debug records before original, with their values mapped, before at.
func (c *Cloner) Records(at, original *Value) {
	for r := range original.Records() {
		c.Record(at.Function(), r).InsertBefore(at)
	}
}

// Blocks copies blocks, with their debug records, into a function before the block at, or for nil at
// its end, and returns the copies in the same order. The phis of blocks outside the set get no entries
// for the new edges.
func (c *Cloner) Blocks(into *Function, at *Block, blocks []*Block) []*Block {
	copies := make([]*Block, len(blocks))
	for i, b := range blocks {
		name := b.Name()
		if name != "" {
			name += c.Suffix
		}
		copies[i] = into.NewUnplacedBlock(name)
		copies[i].MoveBefore(at)
		c.blocks.Set(b, copies[i])
		for v := b.first; v != nil; v = v.next {
			copies[i].Append(c.shell(into, v))
		}
	}
	for i, b := range blocks {
		for v, made := b.first, copies[i].first; v != nil; v, made = v.next, made.next {
			c.fill(made, v)
			c.Records(made, v)
		}
	}
	return copies
}

// Function returns a copy of f that is in no module yet. It shares f's metadata, its DISubprogram too
// until debuginfo.Unshare is called, and the block addresses and recursive calls in it still name f.
func (c *Cloner) Function(f *Function, name string) *Function {
	made := NewFunction(name, f.valueType, f.value.typ.AddrSpace())
	made.CopyProperties(f)
	for i, arg := range f.args {
		c.Map(arg, made.args[i].SetName(arg.Name()))
	}
	blocks := make([]*Block, 0, f.numBlocks)
	for b := range f.Blocks() {
		blocks = append(blocks, b)
	}
	c.Blocks(made, nil, blocks)
	return made
}
