package ir

// An Opcode says which kind of value a [Value] is.
type Opcode uint8

// The opcodes, with their operands where those are not obvious.
const (
	OpInvalid Opcode = iota

	// Terminators.

	OpRet        // [value]
	OpBr         // target
	OpCondBr     // condition, true target, false target
	OpSwitch     // condition, default, then a value and a target per case
	OpIndirectBr // address, targets…
	OpInvoke     // arguments…, bundle operands…, normal, unwind, callee
	OpCallBr     // arguments…, bundle operands…, default, indirect targets…, callee
	OpResume     // exception
	OpUnreachable
	OpCleanupRet  // pad, [unwind]
	OpCatchRet    // pad, target
	OpCatchSwitch // parent, [unwind], handlers…

	// Arithmetic.

	OpFNeg
	OpAdd
	OpFAdd
	OpSub
	OpFSub
	OpMul
	OpFMul
	OpUDiv
	OpSDiv
	OpFDiv
	OpURem
	OpSRem
	OpFRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor

	// Memory.

	OpAlloca // count
	OpLoad   // pointer
	OpStore  // value, pointer
	OpGEP    // pointer, indices…
	OpFence
	OpCmpXchg   // pointer, expected, new
	OpAtomicRMW // pointer, value

	// Casts.

	OpTrunc
	OpZExt
	OpSExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpFPTrunc
	OpFPExt
	OpPtrToInt
	OpPtrToAddr
	OpIntToPtr
	OpBitCast
	OpAddrSpaceCast

	// Other instructions.

	OpICmp
	OpFCmp
	OpPhi            // a value per edge; the blocks are not operands
	OpCall           // arguments…, bundle operands…, callee
	OpSelect         // condition, if true, if false
	OpVAArg          // list
	OpExtractElement // vector, index
	OpInsertElement  // vector, element, index
	OpShuffleVector  // two vectors, constant mask
	OpExtractValue   // aggregate
	OpInsertValue    // aggregate, element
	OpFreeze
	OpLandingPad // clauses…; those of array type are filters
	OpCatchPad   // catchswitch, arguments…
	OpCleanupPad // parent, arguments…

	// Other values that belong to one function.

	OpArgument
	OpBlock
	OpPlaceholder // stands for a value that a reader has yet to see

	// Operands that only calls take.

	OpInlineAsm
	OpMetadata      // a metadata node, string or constant
	OpLocalMetadata // metadata that names local values

	// Constants.

	OpConstInt   // scalar
	OpConstFloat // scalar
	OpNull       // the null pointer
	OpNone       // the null token
	OpZero       // a vector, aggregate or target type of all zeros
	OpUndef
	OpPoison
	OpAggregate // elements…
	OpData      // an array of plain integers or floats, kept as bytes
	OpSplat     // the element of a vector whose lanes are equal
	OpConstExpr // as the instruction that Value.Operator names
	OpBlockAddress
	OpDSOLocalEquivalent // global
	OpNoCFI              // global
	OpPtrAuth            // pointer, key, discriminator, address discriminator, deactivation symbol

	// Globals, which are constants too.

	OpFunction
	OpVariable
	OpAlias
	OpIFunc // package private takes this for the last
)

// A Shape is a family of instructions that are written, built and checked alike.
type Shape uint8

// The shapes.
const (
	ShapeOther Shape = iota
	ShapeUnary
	ShapeBinary
	ShapeCompare
	ShapeCast
	ShapeCall
)

type opTraits uint16

const (
	terminator opTraits = 1 << iota
	pad
	pure    // a function of its operands that is defined for all of them
	divides // pure, but for some divisors
	reads
	writes
	onFloats
	commutative
	associative
	idempotent
	nilpotent
)

type opInfo struct {
	name   string
	shape  Shape
	flags  Flags
	traits opTraits
}

// opTable has a row for every uint8, so that indexing it needs no bounds check.
var opTable = [256]opInfo{
	OpInvalid: {name: "invalid"},

	OpRet:         {"ret", ShapeOther, 0, terminator},
	OpBr:          {"br", ShapeOther, 0, terminator},
	OpCondBr:      {"br", ShapeOther, 0, terminator},
	OpSwitch:      {"switch", ShapeOther, 0, terminator},
	OpIndirectBr:  {"indirectbr", ShapeOther, 0, terminator},
	OpInvoke:      {"invoke", ShapeCall, 0, terminator},
	OpCallBr:      {"callbr", ShapeCall, 0, terminator},
	OpResume:      {"resume", ShapeOther, 0, terminator},
	OpUnreachable: {"unreachable", ShapeOther, 0, terminator},
	OpCleanupRet:  {"cleanupret", ShapeOther, 0, terminator},
	OpCatchRet:    {"catchret", ShapeOther, 0, terminator | reads | writes},
	OpCatchSwitch: {"catchswitch", ShapeOther, 0, terminator | pad},

	OpFNeg: {"fneg", ShapeUnary, FastMath, pure | onFloats},
	OpAdd:  {"add", ShapeBinary, NUW | NSW, pure | commutative | associative},
	OpFAdd: {"fadd", ShapeBinary, FastMath, pure | onFloats | commutative},
	OpSub:  {"sub", ShapeBinary, NUW | NSW, pure},
	OpFSub: {"fsub", ShapeBinary, FastMath, pure | onFloats},
	OpMul:  {"mul", ShapeBinary, NUW | NSW, pure | commutative | associative},
	OpFMul: {"fmul", ShapeBinary, FastMath, pure | onFloats | commutative},
	OpUDiv: {"udiv", ShapeBinary, Exact, divides},
	OpSDiv: {"sdiv", ShapeBinary, Exact, divides},
	OpFDiv: {"fdiv", ShapeBinary, FastMath, pure | onFloats},
	OpURem: {"urem", ShapeBinary, 0, divides},
	OpSRem: {"srem", ShapeBinary, 0, divides},
	OpFRem: {"frem", ShapeBinary, FastMath, pure | onFloats},
	OpShl:  {"shl", ShapeBinary, NUW | NSW, pure},
	OpLShr: {"lshr", ShapeBinary, Exact, pure},
	OpAShr: {"ashr", ShapeBinary, Exact, pure},
	OpAnd:  {"and", ShapeBinary, 0, pure | commutative | associative | idempotent},
	OpOr:   {"or", ShapeBinary, Disjoint, pure | commutative | associative | idempotent},
	OpXor:  {"xor", ShapeBinary, 0, pure | commutative | associative | nilpotent},

	OpAlloca:    {"alloca", ShapeOther, 0, 0},
	OpLoad:      {"load", ShapeOther, 0, reads},
	OpStore:     {"store", ShapeOther, 0, writes},
	OpGEP:       {"getelementptr", ShapeOther, InBounds | NUSW | NUW, pure},
	OpFence:     {"fence", ShapeOther, 0, reads | writes},
	OpCmpXchg:   {"cmpxchg", ShapeOther, 0, reads | writes},
	OpAtomicRMW: {"atomicrmw", ShapeOther, 0, reads | writes},

	OpTrunc:         {"trunc", ShapeCast, NUW | NSW, pure},
	OpZExt:          {"zext", ShapeCast, NNeg, pure},
	OpSExt:          {"sext", ShapeCast, 0, pure},
	OpFPToUI:        {"fptoui", ShapeCast, 0, pure},
	OpFPToSI:        {"fptosi", ShapeCast, 0, pure},
	OpUIToFP:        {"uitofp", ShapeCast, NNeg, pure},
	OpSIToFP:        {"sitofp", ShapeCast, 0, pure},
	OpFPTrunc:       {"fptrunc", ShapeCast, FastMath, pure},
	OpFPExt:         {"fpext", ShapeCast, FastMath, pure},
	OpPtrToInt:      {"ptrtoint", ShapeCast, 0, pure},
	OpPtrToAddr:     {"ptrtoaddr", ShapeCast, 0, pure},
	OpIntToPtr:      {"inttoptr", ShapeCast, 0, pure},
	OpBitCast:       {"bitcast", ShapeCast, 0, pure},
	OpAddrSpaceCast: {"addrspacecast", ShapeCast, 0, pure},

	OpICmp:           {"icmp", ShapeCompare, SameSign, pure},
	OpFCmp:           {"fcmp", ShapeCompare, FastMath, pure | onFloats},
	OpPhi:            {"phi", ShapeOther, FastMath, 0},
	OpCall:           {"call", ShapeCall, FastMath, 0},
	OpSelect:         {"select", ShapeOther, FastMath, pure},
	OpVAArg:          {"va_arg", ShapeOther, 0, reads | writes},
	OpExtractElement: {"extractelement", ShapeOther, 0, pure},
	OpInsertElement:  {"insertelement", ShapeOther, 0, pure},
	OpShuffleVector:  {"shufflevector", ShapeOther, 0, pure},
	OpExtractValue:   {"extractvalue", ShapeOther, 0, pure},
	OpInsertValue:    {"insertvalue", ShapeOther, 0, pure},
	OpFreeze:         {"freeze", ShapeUnary, 0, pure},
	OpLandingPad:     {"landingpad", ShapeOther, 0, pad},
	OpCatchPad:       {"catchpad", ShapeOther, 0, pad | reads | writes},
	OpCleanupPad:     {"cleanuppad", ShapeOther, 0, pad},

	OpArgument:    {name: "argument"},
	OpBlock:       {name: "block"},
	OpPlaceholder: {name: "placeholder"},

	OpInlineAsm:     {name: "asm"},
	OpMetadata:      {name: "metadata"},
	OpLocalMetadata: {name: "local metadata"},

	OpConstInt:           {name: "integer constant"},
	OpConstFloat:         {name: "floating-point constant"},
	OpNull:               {name: "null"},
	OpNone:               {name: "none"},
	OpZero:               {name: "zeroinitializer"},
	OpUndef:              {name: "undef"},
	OpPoison:             {name: "poison"},
	OpAggregate:          {name: "aggregate constant"},
	OpData:               {name: "data constant"},
	OpSplat:              {name: "splat"},
	OpConstExpr:          {name: "constant expression"},
	OpBlockAddress:       {name: "blockaddress"},
	OpDSOLocalEquivalent: {name: "dso_local_equivalent"},
	OpNoCFI:              {name: "no_cfi"},
	OpPtrAuth:            {name: "ptrauth"},

	OpFunction: {name: "function"},
	OpVariable: {name: "global variable"},
	OpAlias:    {name: "alias"},
	OpIFunc:    {name: "ifunc"},
}

// String returns the keyword of an instruction, or describes another kind of value.
func (op Opcode) String() string { return opTable[op].name }

// ParseOpcode returns the instruction that has this keyword. "br" gives [OpBr].
func ParseOpcode(keyword string) (Opcode, bool) {
	for op := OpRet; op.IsInstruction(); op++ {
		if opTable[op].name == keyword {
			return op, true
		}
	}
	return OpInvalid, false
}

func (op Opcode) has(traits opTraits) bool { return opTable[op].traits&traits != 0 }

// Shape returns op's family.
func (op Opcode) Shape() Shape { return opTable[op].shape }

// AllowedFlags returns the flags that op can carry. A phi, select or call takes fast-math flags
// only with a floating-point result.
func (op Opcode) AllowedFlags() Flags { return opTable[op].flags }

// IsInstruction reports whether op is an instruction's.
func (op Opcode) IsInstruction() bool { return op >= OpRet && op < OpArgument }

// IsTerminator reports whether op ends a block.
func (op Opcode) IsTerminator() bool { return op.has(terminator) }

// IsPad reports whether op begins a block that is reached by unwinding.
func (op Opcode) IsPad() bool { return op.has(pad) }

// IsBinary reports whether op is one of the 18 binary operations.
func (op Opcode) IsBinary() bool { return op.Shape() == ShapeBinary }

// IsCast reports whether op is one of the 14 casts.
func (op Opcode) IsCast() bool { return op.Shape() == ShapeCast }

// IsCompare reports whether op is icmp or fcmp.
func (op Opcode) IsCompare() bool { return op.Shape() == ShapeCompare }

// IsCall reports whether op is call, invoke or callbr.
func (op Opcode) IsCall() bool { return op.Shape() == ShapeCall }

// IsShift reports whether op is shl, lshr or ashr.
func (op Opcode) IsShift() bool { return op >= OpShl && op <= OpAShr }

// IsBitwise reports whether op is and, or or xor.
func (op Opcode) IsBitwise() bool { return op >= OpAnd && op <= OpXor }

// IsDivRem reports whether op is an integer division or remainder.
func (op Opcode) IsDivRem() bool { return op.has(divides) }

// IsPure reports whether op computes a result from its operands alone. Of these operations only
// integer division can be undefined, and only freeze can give two results for the same operands.
func (op Opcode) IsPure() bool { return op.has(pure | divides) }

// TakesFloats reports whether op is floating-point arithmetic or fcmp.
func (op Opcode) TakesFloats() bool { return op.has(onFloats) }

// IsCommutative reports whether x op y is y op x.
func (op Opcode) IsCommutative() bool { return op.has(commutative) }

// IsAssociative reports whether (x op y) op z is x op (y op z), flags aside.
func (op Opcode) IsAssociative() bool { return op.has(associative) }

// IsIdempotent reports whether x op x is x.
func (op Opcode) IsIdempotent() bool { return op.has(idempotent) }

// IsNilpotent reports whether x op x is 0.
func (op Opcode) IsNilpotent() bool { return op.has(nilpotent) }
