package ir

import (
	"errors"
	"fmt"
)

func (v *Value) checkAlign() error {
	if align := v.Align(); align == 0 || align > MaxAlign {
		return fmt.Errorf("the alignment must be between 1 and %d", uint64(MaxAlign))
	}
	return nil
}

func (a Alloca) check() error {
	t := a.AllocatedType()
	switch {
	case t == nil:
		return errors.New("the allocated type is missing")
	case !t.sized:
		return fmt.Errorf("cannot allocate %s, which has no size", t)
	case !a.operandType(0).IsInt():
		return mistyped("the count", a.operandType(0), "an integer")
	case !a.typ.IsPointer():
		return mistyped("the result", a.typ, "a pointer")
	case a.HasMark(MarkSwiftError) && (!t.IsPointer() || !a.Count().IsOne()):
		return errors.New("a swifterror alloca must hold one pointer")
	}
	return a.checkAlign()
}

// checkAccess checks what loads, stores and the atomic updates have in common.
func (a Access) checkAccess() error {
	t := a.AccessedType()
	switch {
	case !a.Pointer().typ.IsPointer():
		return mistyped("the address", a.Pointer().typ, "a pointer")
	case !t.sized:
		return fmt.Errorf("cannot access %s, which has no size", t)
	case a.Ordering() == NotAtomic:
	case t.Scalar().kind < IntType || t.Scalar().kind > PointerType || t.scalable:
		return mistyped("an atomic value", t, "an integer, floating-point, a pointer or a fixed vector of them")
	case t.bits < 8 || t.bits&(t.bits-1) != 0:
		return mistyped("an atomic value", t, "a power of two bytes in size")
	}
	return a.checkAlign()
}

func (a Access) checkLoadOrStore() error {
	switch o := a.Ordering(); {
	case o == AcqRel, o == Release && a.op == OpLoad, o == Acquire && a.op == OpStore, o > SeqCst:
		return fmt.Errorf("the ordering cannot be %s", o)
	case a.op == OpStore && a.HasResult():
		return a.checkResult(a.Module().Void())
	}
	return a.checkAccess()
}

func (v *Value) checkAtomic() error {
	switch o := v.Ordering(); {
	case v.op == OpFence && (o < Acquire || o > SeqCst):
		return errors.New("the ordering must be acquire, release, acq_rel or seq_cst")
	case v.op == OpFence:
		return v.checkResult(v.Module().Void())
	case o < Monotonic || o > SeqCst:
		return errors.New("the ordering must be at least monotonic")
	}
	if err := (Access{v}).checkAccess(); err != nil {
		return err
	}
	if v.op == OpCmpXchg {
		return v.checkCmpXchg()
	}
	t := v.operandType(1)
	switch op := v.RMWOp(); {
	case op > RMWFMinimum:
		return errors.New("the operation is not one of atomicrmw's")
	case op == RMWXchg && t.IsVector():
		return mistyped("the operand of xchg", t, "an integer, floating-point or a pointer")
	case op.TakesFloats() && !t.Scalar().IsFloat():
		return mistyped("the operand of "+op.String(), t, "floating-point")
	case op != RMWXchg && !op.TakesFloats() && !t.IsInt():
		return mistyped("the operand of "+op.String(), t, "an integer")
	}
	return v.checkResult(t)
}

func (v *Value) checkCmpXchg() error {
	m, t := v.Module(), v.operandType(1)
	switch failure := v.FailureOrdering(); {
	case failure != Monotonic && failure != Acquire && failure != SeqCst:
		return errors.New("the ordering on failure must be monotonic, acquire or seq_cst")
	case v.operandType(2) != t:
		return fmt.Errorf("the two values differ in type: %s and %s", t, v.operandType(2))
	case !t.IsInt() && !t.IsPointer():
		return mistyped("the value", t, "an integer or a pointer")
	}
	return v.checkResult(m.Struct(t, m.common.i1))
}

func (g GEP) check() error {
	at, base := g.SourceType(), g.operandType(0)
	switch {
	case !base.Scalar().IsPointer():
		return mistyped("the base", base, "a pointer or a vector of pointers")
	case at == nil:
		return errors.New("the source type is missing")
	case !at.sized:
		return fmt.Errorf("cannot index %s, which has no size", at)
	case at.scalable && at.kind == StructType:
		return fmt.Errorf("cannot index %s, a struct of scalable vectors", at)
	}
	result := base
	for i := 1; i < g.NumOperands(); i++ {
		index := g.Operand(i)
		switch t := index.typ; {
		case t.kind == IntType:
		case !t.Scalar().IsInt():
			return mistyped("an index", t, "an integer or a vector of integers")
		case result.kind != VectorType:
			result = t.WithScalar(base)
		case !result.SameShape(t):
			return errors.New("the vector operands differ in length")
		}
		if i > 1 {
			inner := at.indexedBy(index)
			if inner == nil {
				return fmt.Errorf("index %d picks no part of %s", i, at)
			}
			at = inner
		}
	}
	return g.checkResult(result)
}
