package debuginfo

import (
	"math/bits"
	"slices"

	"github.com/ir-opt/iropt/ir/di"
)

// An Expr is the elements of a DIExpression: a program that computes a variable, or its address, from the operands of
// a debug record. Its methods never change it, so it may share its elements with a node.
type Expr []uint64

// Offset returns the operations that add n to the top of the stack.
func Offset(n int64) Expr {
	switch {
	case n > 0:
		return Expr{di.OpPlusUconst, uint64(n)}
	case n < 0:
		return Expr{di.OpConstu, -uint64(n), di.OpMinus}
	}
	return nil
}

// Resize returns the operations that extend or truncate the top of the stack from one width in bits to another.
func Resize(from, to int, signed bool) Expr {
	encoding := uint64(di.EncodingUnsigned)
	if signed {
		encoding = di.EncodingSigned
	}
	return Expr{di.OpConvert, uint64(from), encoding, di.OpConvert, uint64(to), encoding}
}

// Fragment returns the bits of its variable that e describes, if it describes only some.
func (e Expr) Fragment() (offset, size uint64, ok bool) { return di.Fragment(e) }

// Has reports whether e contains the operation op.
func (e Expr) Has(op uint64) bool {
	for _, o := range di.Operations(e) {
		if o[0] == op {
			return true
		}
	}
	return false
}

// IsComplex reports whether e computes anything, rather than only selecting operands and a fragment.
func (e Expr) IsComplex() bool {
	for _, op := range di.Operations(e) {
		if op[0] != di.OpFragment && op[0] != di.OpArg && op[0] != di.OpTagOffset {
			return true
		}
	}
	return false
}

// split separates the computation of e from the stack value marker and the fragment, which must stay last.
func (e Expr) split() (body Expr, stackValue bool, fragment Expr) {
	for i, op := range di.Operations(e) {
		switch op[0] {
		case di.OpStackValue:
			return e[:i:i], true, e[i+1:]
		case di.OpFragment:
			return e[:i:i], false, e[i:]
		}
	}
	return slices.Clip(e), false, nil
}

// AsValue returns e marked as computing the variable's value, rather than the place that holds it.
func (e Expr) AsValue() Expr {
	body, stackValue, fragment := e.split()
	if stackValue {
		return e
	}
	return slices.Concat(body, Expr{di.OpStackValue}, fragment)
}

// Append returns e with ops run on its result.
func (e Expr) Append(ops ...uint64) Expr {
	body, _, _ := e.split()
	return slices.Concat(body, ops, e[len(body):])
}

// Prepend returns e with ops run first on the operand numbered arg. An expression without DW_OP_LLVM_arg has the one
// operand 0.
func (e Expr) Prepend(arg int, ops ...uint64) Expr {
	if !e.Has(di.OpArg) {
		return slices.Concat(ops, e)
	}
	result := make(Expr, 0, len(e)+len(ops))
	for _, op := range di.Operations(e) {
		result = append(result, op...)
		if op[0] == di.OpArg && op[1] == uint64(arg) {
			result = append(result, ops...)
		}
	}
	return result
}

// Variadic returns e in the form that names its operands with DW_OP_LLVM_arg, which a list of operands needs.
func (e Expr) Variadic() Expr {
	if e.Has(di.OpArg) {
		return e
	}
	return slices.Concat(Expr{di.OpArg, 0}, e)
}

// WithoutFragment returns e as a description of its whole variable.
func (e Expr) WithoutFragment() Expr {
	_, _, fragment := e.split()
	return slices.Clip(e[:len(e)-len(fragment)])
}

// WithFragment narrows e to size bits at offset, counted within the bits that it describes now. It fails if they are
// not all among those, or if e computes a value by arithmetic, where carries cross the cut.
func (e Expr) WithFragment(offset, size uint64) (Expr, bool) {
	body, stackValue, _ := e.split()
	arithmetic := false
	for _, op := range di.Operations(body) {
		switch op[0] {
		case di.OpDeref, di.OpDerefSize, di.OpXderef, di.OpXderefSize:
			arithmetic = false // what came before computed an address
		case di.OpExtractBitsSext, di.OpExtractBitsZext:
			return nil, false
		case di.OpArg, di.OpTagOffset, di.OpConvert:
		default:
			arithmetic = true
		}
	}
	if arithmetic && stackValue {
		return nil, false
	}
	if outerOffset, outerSize, ok := e.Fragment(); ok {
		if offset > outerSize || size > outerSize-offset {
			return nil, false
		}
		offset += outerOffset
	}
	return append(e.WithoutFragment(), di.OpFragment, offset, size), true
}

// Simplify returns e with neighbouring operations on constants combined, so that it does not grow with each
// instruction that is folded into it.
func (e Expr) Simplify() Expr {
	if !di.IsValidExpression(e) {
		return e
	}
	result := make(Expr, 0, len(e))
	var pending step // held back in case the next step joins it
	for i := 0; i < len(e); {
		next, length := stepAt(e[i:])
		if joined, ok := pending.join(next); ok {
			pending = joined
		} else if result, pending = pending.appendTo(result), next; next.op == 0 {
			result = append(result, e[i:min(i+length, len(e))]...)
		}
		i += length
	}
	return pending.appendTo(result)
}

// A step applies op to the top of the stack and the constant n. The zero step stands for any other operation.
type step struct{ op, n uint64 }

// stepAt returns the step at the start of e, and how many elements it takes.
func stepAt(e Expr) (step, int) {
	switch {
	case e[0] == di.OpPlusUconst && len(e) >= 2:
		return step{di.OpPlus, e[1]}, 2
	case e[0] == di.OpConstu && len(e) >= 3:
		switch e[2] {
		case di.OpPlus, di.OpMinus, di.OpMul, di.OpDiv, di.OpShl, di.OpShr:
			return step{e[2], e[1]}, 3
		}
	}
	return step{}, 1 + di.OpArgs(e[0])
}

func (s step) join(next step) (step, bool) {
	switch {
	case s.op != next.op:
	case s.op == di.OpPlus || s.op == di.OpMinus:
		sum, carry := bits.Add64(s.n, next.n, 0)
		return step{s.op, sum}, carry == 0
	case s.op == di.OpMul:
		high, product := bits.Mul64(s.n, next.n)
		return step{s.op, product}, high == 0
	}
	return step{}, false
}

func (s step) appendTo(e Expr) Expr {
	identity := uint64(0)
	if s.op == di.OpMul || s.op == di.OpDiv {
		identity = 1
	}
	switch {
	case s.op == 0 || s.n == identity:
		return e
	case s.op == di.OpPlus:
		return append(e, di.OpPlusUconst, s.n)
	}
	return append(e, di.OpConstu, s.n, s.op)
}
