package ir

import "unsafe"

// A value has one untyped pointer for what only its opcode needs, and keeps its operands as a
// pointer and a length. That holds it to two cache lines. The payload is, by opcode:
//
//	alloca, getelementptr      *Type
//	atomic accesses, fence     *string, the sync scope
//	call, invoke, callbr       *callSite
//	phi                        the first of its *Blocks
//	extractvalue, insertvalue  the first of its uint32 indices
//	argument                   *Function
//	globals                    *Global
//	integer constant           *apint.Int, if wider than 64 bits
//	float constant             *uint64, the high bits, if any is set
//	data constant              the first of its bytes
//	getelementptr constant     *constGEP
//	blockaddress               *blockTarget
//	inline assembly            *InlineAsm
//	metadata                   *Metadata
//	local metadata             *Record

func payloadOf[T any](v *Value) *T { return (*T)(v.payload) }

func setPayload[T any](v *Value, p *T) { v.payload = unsafe.Pointer(p) }

func payloadSlice[T any](v *Value, n int) []T { return unsafe.Slice((*T)(v.payload), n) }

func setPayloadSlice[T any](v *Value, list []T) { v.payload = unsafe.Pointer(unsafe.SliceData(list)) }

func payloadString(v *Value, n int) string { return unsafe.String((*byte)(v.payload), n) }

func setPayloadString(v *Value, s string) { v.payload = unsafe.Pointer(unsafe.StringData(s)) }

func (v *Value) operands() []Use { return unsafe.Slice(v.firstOperand, v.numOperands) }

// operandRoom returns the operands of a growable instruction with the unused room after them.
func (v *Value) operandRoom() []Use { return unsafe.Slice(v.firstOperand, v.bits) }

func (v *Value) setOperandStorage(uses []Use) {
	v.firstOperand, v.numOperands = unsafe.SliceData(uses), int32(len(uses))
}

// use returns operand i without building the slice, which is the most frequent access of all.
func (v *Value) use(i int) *Use {
	if uint(i) >= uint(v.numOperands) {
		panic("ir: no such operand")
	}
	return (*Use)(unsafe.Add(unsafe.Pointer(v.firstOperand), uintptr(i)*unsafe.Sizeof(Use{})))
}

// Index returns which operand of its user u is.
func (u *Use) Index() int {
	return int((uintptr(unsafe.Pointer(u)) - uintptr(unsafe.Pointer(u.user.firstOperand))) / unsafe.Sizeof(*u))
}

// Operands returns the operands of a node, of which any may be nil. The caller must not change them.
func (n *Metadata) Operands() []*Metadata {
	if n == nil {
		return nil
	}
	return unsafe.Slice(n.firstOperand, n.numOperands)
}

// Ints returns the numeric fields of a node, or the elements of an expression. The caller must not
// change them.
func (n *Metadata) Ints() []uint64 {
	if !n.IsNode() {
		return nil
	}
	return unsafe.Slice((*uint64)(n.data), n.dataLen)
}

func (n *Metadata) setContents(operands []*Metadata, ints []uint64) {
	n.firstOperand, n.numOperands = unsafe.SliceData(operands), int32(len(operands))
	n.data, n.dataLen = unsafe.Pointer(unsafe.SliceData(ints)), int32(len(ints))
}

func (n *Metadata) text() string { return unsafe.String((*byte)(n.data), n.dataLen) }

func (n *Metadata) setText(s string) {
	n.data, n.dataLen = unsafe.Pointer(unsafe.StringData(s)), int32(len(s))
}

func metadataPayload[T any](n *Metadata) *T { return (*T)(n.data) }

func setMetadataPayload[T any](n *Metadata, p *T) { n.data, n.dataLen = unsafe.Pointer(p), 0 }
