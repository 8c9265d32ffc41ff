package rulelang

import (
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// An Operator is an instruction or intrinsic that rules can mention.
type Operator struct {
	Name      string
	Opcode    ir.Opcode
	Intrinsic intrinsic.ID // if Opcode is OpCall
	// Signature has a letter for the result and then one for each operand. T and U are integer types,
	// F and G floating-point types, A is any type, B is i1, and I is an i1 that must be a literal.
	Signature string
	// Widens is 1 if the result is wider than the operand, and -1 if it is narrower.
	Widens int
}

var intrinsicSignatures = map[string]string{
	"smax": "TTT", "smin": "TTT", "umax": "TTT", "umin": "TTT",
	"uadd.sat": "TTT", "usub.sat": "TTT", "sadd.sat": "TTT", "ssub.sat": "TTT",
	"abs": "TTI", "ctlz": "TTI", "cttz": "TTI", "ctpop": "TT", "bswap": "TT", "bitreverse": "TT",
	"fshl": "TTTT", "fshr": "TTTT", "scmp": "TUU", "ucmp": "TUU",
	"fabs": "FF", "sqrt": "FF", "floor": "FF", "ceil": "FF", "copysign": "FFF",
	"minnum": "FFF", "maxnum": "FFF", "minimum": "FFF", "maximum": "FFF",
}

var instructionOperators = map[ir.Opcode]Operator{
	ir.OpFNeg: {Signature: "FF"}, ir.OpFreeze: {Signature: "AA"}, ir.OpSelect: {Signature: "ABAA"},
	ir.OpICmp: {Signature: "BTT"}, ir.OpFCmp: {Signature: "BFF"},
	ir.OpTrunc: {Signature: "TU", Widens: -1}, ir.OpZExt: {Signature: "TU", Widens: 1}, ir.OpSExt: {Signature: "TU", Widens: 1},
	ir.OpFPTrunc: {Signature: "FG", Widens: -1}, ir.OpFPExt: {Signature: "FG", Widens: 1},
	ir.OpFPToUI: {Signature: "TF"}, ir.OpFPToSI: {Signature: "TF"}, ir.OpUIToFP: {Signature: "FT"}, ir.OpSIToFP: {Signature: "FT"},
}

func lookupOperator(name string) *Operator {
	if signature, ok := intrinsicSignatures[name]; ok {
		return &Operator{Name: name, Opcode: ir.OpCall, Intrinsic: intrinsic.Lookup("llvm." + name), Signature: signature}
	}
	opcode, _ := ir.ParseOpcode(name)
	op, ok := instructionOperators[opcode]
	if opcode.IsBinary() {
		if op.Signature, ok = "TTT", true; opcode.TakesFloats() {
			op.Signature = "FFF"
		}
	}
	if !ok {
		return nil
	}
	op.Name, op.Opcode = name, opcode
	return &op
}

// Commutes reports whether the first two operands can be exchanged, with the predicate if there is one.
func (op *Operator) Commutes() bool {
	return op.Opcode.IsCommutative() || op.Opcode.IsCompare() || op.Opcode == ir.OpCall && op.Intrinsic.IsCommutative()
}

// IsOverloadedOnOperand reports whether an intrinsic's name has its operand's type after its result's.
func (op *Operator) IsOverloadedOnOperand() bool { return strings.HasPrefix(op.Signature, "TU") }
