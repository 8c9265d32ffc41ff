// Package truthtable evaluates bitwise operations on all settings of their inputs at once. A table has one
// bit for each setting.
package truthtable

import "github.com/ir-opt/iropt/ir"

// Inputs are the tables of three independent values.
var Inputs = [3]uint8{0xAA, 0xCC, 0xF0}

// Apply returns the table of x op y, where op is and, or or xor.
func Apply[T ~uint8 | ~uint16 | ~uint32](op ir.Opcode, x, y T) T {
	switch op {
	case ir.OpAnd:
		return x & y
	case ir.OpOr:
		return x | y
	}
	return x ^ y
}
