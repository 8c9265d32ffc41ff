package ir

import "errors"

// Check returns nil if an instruction is well formed in itself, and otherwise the reason.
func (v *Value) Check() error {
	if v.op.IsBinary() && v.Operand(0).typ != v.Operand(1).typ {
		return errors.New("the operands differ in type")
	}
	return nil
}
