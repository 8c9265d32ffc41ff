package ir

func (b *Builder) terminate(op Opcode, operands ...*Value) *Value {
	return b.add(op, b.Module().Void(), operands...)
}

func appendLabels(operands []*Value, blocks ...*Block) []*Value {
	for _, block := range blocks {
		if block != nil {
			operands = append(operands, &block.label)
		}
	}
	return operands
}

// Ret makes a ret of a value.
func (b *Builder) Ret(value *Value) *Value { return b.terminate(OpRet, value) }

// RetVoid makes a ret void.
func (b *Builder) RetVoid() *Value { return b.terminate(OpRet) }

// Br makes an unconditional branch.
func (b *Builder) Br(target *Block) *Value { return b.terminate(OpBr, &target.label) }

// CondBr makes a conditional branch.
func (b *Builder) CondBr(condition *Value, ifTrue, ifFalse *Block) *Value {
	return b.terminate(OpCondBr, condition, &ifTrue.label, &ifFalse.label)
}

// Switch makes a switch without cases.
func (b *Builder) Switch(condition *Value, otherwise *Block) Switch {
	return Switch{b.terminate(OpSwitch, condition, &otherwise.label)}
}

// AddCase is [Switch.AddCase] with the check that b gives to what it makes.
func (b *Builder) AddCase(s Switch, value *Value, target *Block) {
	if s.AddCase(value, target); value.op != OpConstInt || value.typ != s.Condition().typ {
		b.reject(OpSwitch, "a case must be a constant "+s.Condition().typ.String())
	}
}

// IndirectBr makes an indirectbr.
func (b *Builder) IndirectBr(address *Value, targets ...*Block) *Value {
	return b.terminate(OpIndirectBr, appendLabels([]*Value{address}, targets...)...)
}

// Unreachable makes an unreachable.
func (b *Builder) Unreachable() *Value { return b.terminate(OpUnreachable) }

// Call makes a call of f by its own signature and convention.
func (b *Builder) Call(f *Function, args ...*Value) Call {
	return b.CallWith(&CallSpec{Callee: &f.value, Args: args, Conv: f.Conv})
}

// Invoke makes an invoke of f by its own signature and convention.
func (b *Builder) Invoke(f *Function, normal, unwind *Block, args ...*Value) Call {
	return b.CallWith(&CallSpec{Op: OpInvoke, Callee: &f.value, Args: args, Conv: f.Conv, Targets: []*Block{normal, unwind}})
}

// Asm makes a call of inline assembly.
func (b *Builder) Asm(asm InlineAsm, args ...*Value) Call {
	return b.CallWith(&CallSpec{Callee: asm.Callee(), Args: args})
}

// CallWith makes any call, invoke or callbr.
func (b *Builder) CallWith(spec *CallSpec) Call {
	if spec.Signature == nil && spec.Callee.calleeSignature() == nil {
		b.reject(OpCall, "an indirect call needs a signature")
		guessed := *spec
		guessed.Signature = VariadicFuncOf(b.Module().Void())
		spec = &guessed
	}
	return Call{b.Insert(b.Block().fn.arena.NewCall(spec).Value)}
}

// LandingPad makes a landingpad. Clauses of array type are filters.
func (b *Builder) LandingPad(t *Type, cleanup bool, clauses ...*Value) *Value {
	v := b.make(OpLandingPad, t, clauses...)
	v.SetMark(MarkCleanup, cleanup)
	return b.Insert(v)
}

// Resume makes a resume.
func (b *Builder) Resume(exception *Value) *Value { return b.terminate(OpResume, exception) }

// CatchSwitch makes a catchswitch within a pad, or within the token none. A nil unwind is the caller.
func (b *Builder) CatchSwitch(parent *Value, unwind *Block, handlers ...*Block) *Value {
	v := b.make(OpCatchSwitch, b.Module().Token(), appendLabels(appendLabels([]*Value{parent}, unwind), handlers...)...)
	v.SetMark(MarkHasUnwind, unwind != nil)
	return b.Insert(v)
}

// CatchPad makes a catchpad.
func (b *Builder) CatchPad(catchSwitch *Value, args ...*Value) *Value {
	return b.add(OpCatchPad, b.Module().Token(), append([]*Value{catchSwitch}, args...)...)
}

// CleanupPad makes a cleanuppad within a pad, or within the token none.
func (b *Builder) CleanupPad(parent *Value, args ...*Value) *Value {
	return b.add(OpCleanupPad, b.Module().Token(), append([]*Value{parent}, args...)...)
}

// CatchRet makes a catchret.
func (b *Builder) CatchRet(pad *Value, target *Block) *Value {
	return b.terminate(OpCatchRet, pad, &target.label)
}

// CleanupRet makes a cleanupret. A nil unwind is the caller.
func (b *Builder) CleanupRet(pad *Value, unwind *Block) *Value {
	return b.terminate(OpCleanupRet, appendLabels([]*Value{pad}, unwind)...)
}
