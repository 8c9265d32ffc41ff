package ir

// Add makes the instruction add.
func (b *Builder) Add(x, y *Value) *Value { return b.Binary(OpAdd, x, y) }

// FAdd makes the instruction fadd.
func (b *Builder) FAdd(x, y *Value) *Value { return b.Binary(OpFAdd, x, y) }

// Sub makes the instruction sub.
func (b *Builder) Sub(x, y *Value) *Value { return b.Binary(OpSub, x, y) }

// FSub makes the instruction fsub.
func (b *Builder) FSub(x, y *Value) *Value { return b.Binary(OpFSub, x, y) }

// Mul makes the instruction mul.
func (b *Builder) Mul(x, y *Value) *Value { return b.Binary(OpMul, x, y) }

// FMul makes the instruction fmul.
func (b *Builder) FMul(x, y *Value) *Value { return b.Binary(OpFMul, x, y) }

// UDiv makes the instruction udiv.
func (b *Builder) UDiv(x, y *Value) *Value { return b.Binary(OpUDiv, x, y) }

// SDiv makes the instruction sdiv.
func (b *Builder) SDiv(x, y *Value) *Value { return b.Binary(OpSDiv, x, y) }

// FDiv makes the instruction fdiv.
func (b *Builder) FDiv(x, y *Value) *Value { return b.Binary(OpFDiv, x, y) }

// URem makes the instruction urem.
func (b *Builder) URem(x, y *Value) *Value { return b.Binary(OpURem, x, y) }

// SRem makes the instruction srem.
func (b *Builder) SRem(x, y *Value) *Value { return b.Binary(OpSRem, x, y) }

// FRem makes the instruction frem.
func (b *Builder) FRem(x, y *Value) *Value { return b.Binary(OpFRem, x, y) }

// Shl makes the instruction shl.
func (b *Builder) Shl(x, y *Value) *Value { return b.Binary(OpShl, x, y) }

// LShr makes the instruction lshr.
func (b *Builder) LShr(x, y *Value) *Value { return b.Binary(OpLShr, x, y) }

// AShr makes the instruction ashr.
func (b *Builder) AShr(x, y *Value) *Value { return b.Binary(OpAShr, x, y) }

// And makes the instruction and.
func (b *Builder) And(x, y *Value) *Value { return b.Binary(OpAnd, x, y) }

// Or makes the instruction or.
func (b *Builder) Or(x, y *Value) *Value { return b.Binary(OpOr, x, y) }

// Xor makes the instruction xor.
func (b *Builder) Xor(x, y *Value) *Value { return b.Binary(OpXor, x, y) }

// Trunc makes the cast trunc.
func (b *Builder) Trunc(x *Value, to *Type) *Value { return b.Cast(OpTrunc, x, to) }

// ZExt makes the cast zext.
func (b *Builder) ZExt(x *Value, to *Type) *Value { return b.Cast(OpZExt, x, to) }

// SExt makes the cast sext.
func (b *Builder) SExt(x *Value, to *Type) *Value { return b.Cast(OpSExt, x, to) }

// FPToUI makes the cast fptoui.
func (b *Builder) FPToUI(x *Value, to *Type) *Value { return b.Cast(OpFPToUI, x, to) }

// FPToSI makes the cast fptosi.
func (b *Builder) FPToSI(x *Value, to *Type) *Value { return b.Cast(OpFPToSI, x, to) }

// UIToFP makes the cast uitofp.
func (b *Builder) UIToFP(x *Value, to *Type) *Value { return b.Cast(OpUIToFP, x, to) }

// SIToFP makes the cast sitofp.
func (b *Builder) SIToFP(x *Value, to *Type) *Value { return b.Cast(OpSIToFP, x, to) }

// FPTrunc makes the cast fptrunc.
func (b *Builder) FPTrunc(x *Value, to *Type) *Value { return b.Cast(OpFPTrunc, x, to) }

// FPExt makes the cast fpext.
func (b *Builder) FPExt(x *Value, to *Type) *Value { return b.Cast(OpFPExt, x, to) }

// PtrToInt makes the cast ptrtoint.
func (b *Builder) PtrToInt(x *Value, to *Type) *Value { return b.Cast(OpPtrToInt, x, to) }

// PtrToAddr makes the cast ptrtoaddr.
func (b *Builder) PtrToAddr(x *Value, to *Type) *Value { return b.Cast(OpPtrToAddr, x, to) }

// IntToPtr makes the cast inttoptr.
func (b *Builder) IntToPtr(x *Value, to *Type) *Value { return b.Cast(OpIntToPtr, x, to) }

// BitCast makes the cast bitcast.
func (b *Builder) BitCast(x *Value, to *Type) *Value { return b.Cast(OpBitCast, x, to) }

// AddrSpaceCast makes the cast addrspacecast.
func (b *Builder) AddrSpaceCast(x *Value, to *Type) *Value { return b.Cast(OpAddrSpaceCast, x, to) }

// Resize truncates or extends an integer to another integer type, and returns x if it has that type.
func (b *Builder) Resize(x *Value, to *Type, signed bool) *Value {
	switch {
	case x.typ == to:
		return x
	case x.typ.Width() > to.Width():
		return b.Trunc(x, to)
	case signed:
		return b.SExt(x, to)
	}
	return b.ZExt(x, to)
}
