package ir

import (
	"errors"
	"fmt"
)

func (v *Value) checkTerminator() error {
	if v.op == OpSwitch && v.numOperands%2 != 0 {
		return errors.New("a case has no target")
	}
	if err := v.checkTargets(); err != nil {
		return err
	}
	switch v.op {
	case OpRet:
		return v.checkRet()
	case OpCondBr:
		if t := v.operandType(0); !t.IsBool() {
			return mistyped("the condition", t, "i1")
		}
	case OpSwitch:
		return Switch{v}.check()
	case OpIndirectBr:
		if t := v.operandType(0); !t.IsPointer() {
			return mistyped("the address", t, "a pointer")
		}
	case OpCleanupRet:
		if v.Operand(0).op != OpCleanupPad {
			return errors.New("it must leave a cleanuppad")
		}
	case OpCatchRet:
		if v.Operand(0).op != OpCatchPad {
			return errors.New("it must leave a catchpad")
		}
	case OpCatchSwitch:
		if v.NumSuccs() == 0 || v.NumSuccs() == 1 && v.HasMark(MarkHasUnwind) {
			return errors.New("there must be a handler")
		}
		return v.checkFunclet()
	}
	return v.checkResult(v.Module().common.void)
}

func (v *Value) checkTargets() error {
	for i, stride, left := v.successorSpan(); left > 0; i, left = i+stride, left-1 {
		if v.Operand(i).op != OpBlock {
			return fmt.Errorf("operand %d must be a block", i)
		}
	}
	return nil
}

func (v *Value) checkRet() error {
	void := v.Module().common.void
	if f := v.Function(); f != nil {
		switch want := f.valueType.elem; {
		case v.numOperands == 0 && want != void:
			return fmt.Errorf("the function must return %s", want)
		case v.numOperands == 1 && (v.operandType(0) != want || want == void):
			return mistyped("the returned value", v.operandType(0), "of the function's result type, "+want.String())
		}
	}
	return v.checkResult(void)
}

func (s Switch) check() error {
	t := s.operandType(0)
	if !t.IsInt() {
		return mistyped("the condition", t, "an integer")
	}
	for i := 2; i < s.NumOperands(); i += 2 {
		if value := s.Operand(i); value.op != OpConstInt || value.typ != t {
			return fmt.Errorf("each case must be a constant of type %s", t)
		}
	}
	return s.checkResult(t.module.common.void)
}

// checkFunclet checks a catchswitch, catchpad or cleanuppad.
func (v *Value) checkFunclet() error {
	switch parent := v.Operand(0).op; {
	case v.op == OpCatchPad && parent != OpCatchSwitch:
		return errors.New("it must be within a catchswitch")
	case v.op != OpCatchPad && parent != OpNone && parent != OpCatchPad && parent != OpCleanupPad:
		return errors.New("it must be within a catchpad, a cleanuppad or none")
	}
	return v.checkResult(v.Module().Token())
}

func (v *Value) checkLandingPad() error {
	if v.numOperands == 0 && !v.HasMark(MarkCleanup) {
		return errors.New("it must have a clause or be a cleanup")
	}
	for _, clause := range v.Operands() {
		switch {
		case !clause.IsConstant():
			return errors.New("a clause must be a constant")
		case clause.typ.IsArray():
			if clause.op != OpAggregate && clause.op != OpZero {
				return errors.New("a filter must list its types")
			}
		case !clause.typ.IsPointer():
			return mistyped("a catch clause", clause.typ, "a pointer")
		}
	}
	return checkValueType(v.typ)
}

func (c Call) check() error {
	site := c.site()
	if site == nil || site.signature.kind != FuncType {
		return errors.New("the signature is missing")
	}
	params, numArgs := site.signature.fields, int(site.numArgs)
	switch {
	case !c.Callee().typ.IsPointer():
		return mistyped("the callee", c.Callee().typ, "a pointer")
	case numArgs < len(params) || numArgs > len(params) && !site.signature.flag:
		return fmt.Errorf("%d arguments are passed to %s", numArgs, site.signature)
	case c.op == OpCall && site.numLabels != 0, c.op == OpInvoke && site.numLabels != 2, c.op == OpCallBr && site.numLabels == 0:
		return fmt.Errorf("%d is the wrong number of targets", site.numLabels)
	case c.op != OpCall && c.Tail() != TailUnmarked:
		return errors.New("only a call can be marked for tail position")
	case c.Conv() > MaxCallConv:
		return fmt.Errorf("the number of a calling convention is at most %d", MaxCallConv)
	}
	for i := range numArgs {
		if t := c.operandType(i); i < len(params) && t != params[i] {
			return mistyped(fmt.Sprint("argument ", i+1), t, params[i].String())
		} else if !t.IsFirstClass() {
			return checkValueType(t)
		}
	}
	if c.typ != site.signature.elem {
		return c.checkResult(site.signature.elem)
	}
	if c.op != OpCall {
		if err := c.checkTargets(); err != nil {
			return err
		}
	}
	if c.HasResult() {
		return checkValueType(c.typ)
	}
	return nil
}
