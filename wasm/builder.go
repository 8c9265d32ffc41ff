package wasm

// A Builder appends instructions to a function's body, and keeps count of the
// open blocks so that branches can name them. Mistakes are reported by
// [Module.Validate] and [Module.Encode].
type Builder struct {
	*Body
	locals LocalID // how many there are, with the parameters
	depth  Scope   // the innermost open block
}

// A Scope is an open block, loop or if. The zero value is the function's body.
type Scope int

// Build replaces a function's body with what build emits, and adds the closing end.
func (m *Module) Build(id FuncID, build func(b *Builder)) {
	m.Funcs.At(id).Body = Body{}
	b := m.builder(id)
	build(b)
	b.Emit(Plain(OpEnd))
}

// Rewrite replaces each instruction of a function, the closing end too, with what
// rewrite emits for it. To keep an instruction, emit it. The names of labels are
// dropped if the number of blocks changes.
func (m *Module) Rewrite(id FuncID, rewrite func(b *Builder, in Instr)) {
	b := m.builder(id)
	old := b.Code
	b.Code = make([]Instr, 0, len(old))
	for _, in := range old {
		rewrite(b, in)
	}
	if b.LabelNames != nil && countBlocks(old) != countBlocks(b.Code) {
		b.LabelNames = nil
	}
}

func countBlocks(code []Instr) (n int) {
	for _, in := range code {
		if in.Op.Immediate() == ImmBlock {
			n++
		}
	}
	return n
}

func (m *Module) builder(id FuncID) *Builder {
	b := &Builder{Body: &m.Funcs.At(id).Body, locals: LocalID(len(m.Signature(id).Params))}
	for _, group := range b.Locals {
		b.locals += LocalID(group.Count)
	}
	return b
}

// AddLocal declares a new local.
func (b *Builder) AddLocal(t ValType) LocalID {
	if n := len(b.Locals); n > 0 && b.Locals[n-1].Type == t {
		b.Locals[n-1].Count++
	} else {
		b.Locals = append(b.Locals, LocalGroup{1, t})
	}
	b.locals++
	return b.locals - 1
}

// Emit appends instructions.
func (b *Builder) Emit(code ...Instr) {
	for _, in := range code {
		switch in.Op {
		case OpBlock, OpLoop, OpIf:
			b.depth++
		case OpEnd:
			b.depth--
		}
	}
	b.Code = append(b.Code, code...)
}

// Open emits a block, a loop or an if, which lasts until an end is emitted for it.
func (b *Builder) Open(op Op, t BlockType) Scope {
	b.Emit(BlockInstr(op, t))
	return b.depth
}

// Label returns the label by which the next instruction can branch to an open scope.
func (b *Builder) Label(target Scope) Label { return Label(b.depth - target) }
