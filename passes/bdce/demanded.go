package bdce

import (
	"math/bits"

	"github.com/ir-opt/iropt/ir"
)

// isTracked reports whether v is an instruction whose demanded bits tell which it needs of its operands.
// All other users demand every bit.
func isTracked(v *ir.Value) bool {
	switch v.Op() {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpLShr, ir.OpAShr,
		ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpSelect, ir.OpPhi:
		return v.Type().Scalar().IsInt() && v.Type().Width() <= 64 && v.NumOperands() > 0 && v.Operand(0).Type().Width() <= 64
	}
	return false
}

func allBits(v *ir.Value) uint64 { return lowBits(v.Type().Width()) }

func lowBits(n int) uint64 { return 1<<n - 1 }

func constantBits(v *ir.Value) (uint64, bool) { return v.Lane().Uint64() }

// findDemanded computes the least solution. A mask grows at most 64 times, so the work is linear.
func (s *scratch) findDemanded(f *ir.Function) {
	s.demanded.Reset()
	s.work.Reset()
	for inst := range f.Instrs() {
		if !isTracked(inst) {
			for _, operand := range inst.Operands() {
				s.demand(operand, ^uint64(0))
			}
		}
	}
	for inst := s.work.Pop(); inst != nil; inst = s.work.Pop() {
		demanded := s.demanded.Get(inst)
		for i, operand := range inst.Operands() {
			s.demand(operand, operandBits(inst, i, demanded))
		}
	}
}

func (s *scratch) demand(v *ir.Value, mask uint64) {
	if !isTracked(v) {
		return
	}
	if demanded := s.demanded.At(v); mask&allBits(v)&^*demanded != 0 {
		*demanded |= mask & allBits(v)
		s.work.Push(v)
	}
}

// operandBits returns the bits of operand i on which the demanded bits of an instruction depend.
func operandBits(inst *ir.Value, i int, demanded uint64) uint64 {
	const all = ^uint64(0)
	switch op := inst.Op(); op {
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		return lowBits(bits.Len64(demanded))
	case ir.OpAnd, ir.OpOr:
		if c, ok := constantBits(inst.Operand(1 - i)); ok && op == ir.OpAnd {
			return demanded & c
		} else if ok {
			return demanded &^ c
		}
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		n, ok := constantBits(inst.Operand(1))
		switch {
		case i == 1 || !ok:
			return all
		case op == ir.OpShl:
			return demanded >> n
		case op == ir.OpAShr && demanded&^(allBits(inst)>>n) != 0:
			return demanded<<n | signBit(inst)
		}
		return demanded << n
	case ir.OpSExt:
		if x := inst.Operand(0); demanded&^allBits(x) != 0 {
			return demanded | signBit(x)
		}
	case ir.OpSelect:
		if i == 0 {
			return all
		}
	}
	return demanded
}

func signBit(v *ir.Value) uint64 { return 1 << (v.Type().Width() - 1) }
