package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// An operand is a value of the language. For an array, a struct or a place it is the address.
type operand struct {
	typ *typ
	*ir.Value
}

// expect returns the value of an expression that must have type t.
func (g *generator) expect(t *typ, n node) *ir.Value {
	x := g.value(n)
	if x.typ.name != t.name {
		n.at().fail("expected %s, not %s", t.name, x.typ.name)
	}
	return x.Value
}

func (g *generator) value(n node) operand {
	switch n := n.(type) {
	case literal[int64]:
		return operand{g.intType, ir.ConstInt(g.intType.stored, n.value)}
	case literal[float64]:
		return operand{g.floatType, ir.ConstFloat(g.floatType.stored, n.value)}
	case literal[bool]:
		return operand{g.boolType, g.module.Bool(n.value)}
	case literal[string]:
		n.fail("a string can only be printed")
	case unary:
		return g.unary(n)
	case binary:
		return g.binary(n)
	case call:
		result := g.call(n)
		if result.typ == g.noType {
			n.fail("%s returns nothing", n.name)
		}
		return result
	}
	x := g.place(n)
	if !x.typ.isAggregate() {
		x.Value = g.Load(x.typ.stored, x.Value)
	}
	return x
}

// place returns the address of a variable, a field or an element.
func (g *generator) place(n node) operand {
	switch n := n.(type) {
	case identifier:
		for s := g.scope; s != nil; s = s.parent {
			if l, ok := s.locals[n.name]; ok && l.variable.Type().IsPointer() {
				return operand{l.typ, g.Get(l.variable)} // a parameter that is passed by reference
			} else if ok {
				return operand{l.typ, l.variable.Address()}
			}
		}
		n.fail("there is no variable %s", n.name)
	case selection:
		from := g.value(n.from)
		i := from.typ.fieldIndex(n.name)
		if i < 0 {
			n.fail("%s has no field %s", from.typ.name, n.name)
		}
		return operand{from.typ.fields[i].typ, g.FieldAddr(from.typ.stored, from.Value, i)}
	case element:
		array, index := g.array(n.array), g.expect(g.intType, n.index)
		g.check(n, g.Cmp(ir.ULT, index, g.length(array)), "index out of range")
		return operand{array.typ.elem, g.GEP(array.typ.elem.stored, array.Value, index).SetFlags(ir.InBounds)}
	}
	n.at().fail("this cannot be assigned to")
	return operand{}
}

func (g *generator) array(n node) operand {
	x := g.value(n)
	if x.typ.elem == nil {
		n.at().fail("expected an array, not %s", x.typ.name)
	}
	return x
}

func (g *generator) length(array operand) *ir.Value {
	return ir.ConstUint(g.intType.stored, array.typ.stored.Len())
}

// check ends the program with a message unless a condition holds.
func (g *generator) check(n node, condition *ir.Value, fault string) {
	failed, passed := g.NewBlock("failed"), g.NewBlock("passed")
	g.CondBr(condition, passed, failed)
	g.Start(failed)
	g.Call(g.printf, g.CString("%s\n"), g.CString(fmt.Sprintf("%s:%d: %s", n.at().Filename, n.at().Line, fault)))
	g.Call(g.exit, ir.ConstInt(g.module.Int(32), 1))
	g.Unreachable()
	g.Start(passed)
}

func (g *generator) unary(n unary) operand {
	if n.operator == "!" {
		return operand{g.boolType, g.Not(g.expect(g.boolType, n.x))}
	}
	x := g.number(n.x)
	if x.typ == g.floatType {
		return operand{x.typ, g.FNeg(x.Value)}
	}
	return operand{x.typ, g.Neg(x.Value)}
}

func (g *generator) number(n node) operand {
	x := g.value(n)
	if x.typ != g.intType && x.typ != g.floatType {
		n.at().fail("expected a number, not %s", x.typ.name)
	}
	return x
}

var (
	arithmetic = map[string]struct{ onInts, onFloats ir.Opcode }{
		"+": {ir.OpAdd, ir.OpFAdd}, "-": {ir.OpSub, ir.OpFSub}, "*": {ir.OpMul, ir.OpFMul},
		"/": {ir.OpSDiv, ir.OpFDiv}, "%": {ir.OpSRem, ir.OpInvalid},
	}
	comparisons = map[string]struct{ onInts, onFloats ir.Predicate }{
		"==": {ir.EQ, ir.FloatOEQ}, "!=": {ir.NE, ir.FloatUNE}, "<": {ir.SLT, ir.FloatOLT},
		"<=": {ir.SLE, ir.FloatOLE}, ">": {ir.SGT, ir.FloatOGT}, ">=": {ir.SGE, ir.FloatOGE},
	}
)

func (g *generator) binary(n binary) operand {
	if n.operator == "&&" || n.operator == "||" {
		return g.shortCircuit(n)
	}
	left := g.number(n.x)
	t, x, y := left.typ, left.Value, g.expect(left.typ, n.y)
	g.locate(n)
	if p, ok := comparisons[n.operator]; ok && t == g.floatType {
		return operand{g.boolType, g.Cmp(p.onFloats, x, y)}
	} else if ok {
		return operand{g.boolType, g.Cmp(p.onInts, x, y)}
	}
	op := arithmetic[n.operator].onInts
	if t == g.floatType {
		op = arithmetic[n.operator].onFloats
	}
	if op == ir.OpInvalid {
		n.fail("%s takes integers", n.operator)
	}
	if op.IsDivRem() { // whose faults would be undefined behavior
		differs := func(v *ir.Value, from int64) *ir.Value { return g.Cmp(ir.NE, v, ir.ConstInt(t.stored, from)) }
		g.check(n, differs(y, 0), "division by zero")
		g.check(n, g.Or(differs(x, math.MinInt64), differs(y, -1)), "division overflows")
	}
	return operand{t, g.Binary(op, x, y)}
}

// shortCircuit keeps its result in a variable, from which Finish makes the phi.
func (g *generator) shortCircuit(n binary) operand {
	result, right, done := g.NewVariable("decided", g.boolType.stored), g.NewBlock("right"), g.NewBlock("either")
	g.Set(result, g.expect(g.boolType, n.x))
	if n.operator == "&&" {
		g.CondBr(g.Get(result), right, done)
	} else {
		g.CondBr(g.Get(result), done, right)
	}
	g.Start(right)
	g.Set(result, g.expect(g.boolType, n.y))
	g.Start(done)
	return operand{g.boolType, g.Get(result)}
}

var builtins = []string{"print", "len", "int", "float", "sqrt"}

func (g *generator) call(n call) operand {
	argument := func() node { return n.arguments(1)[0] }
	integer, float := g.intType.stored, g.floatType.stored
	switch n.name {
	case "print":
		return operand{g.noType, g.print(n.args)}
	case "len":
		return operand{g.intType, g.length(g.array(argument()))}
	case "int":
		return operand{g.intType, g.Intrinsic(intrinsic.FPToSISat, []*ir.Type{integer, float}, g.expect(g.floatType, argument())).Value}
	case "float":
		return operand{g.floatType, g.SIToFP(g.expect(g.intType, argument()), float)}
	case "sqrt":
		return operand{g.floatType, g.Intrinsic(intrinsic.Sqrt, []*ir.Type{float}, g.expect(g.floatType, argument())).Value}
	}
	callee := g.functions[n.name]
	if callee == nil {
		n.fail("there is no function %s", n.name)
	}
	var args []*ir.Value
	for i, arg := range n.arguments(len(callee.params)) {
		args = append(args, g.expect(callee.paramTypes[i], arg))
	}
	g.locate(n)
	return operand{callee.resultType, g.Call(callee.compiled, args...).Value}
}

func (n call) arguments(count int) []node {
	if len(n.args) != count {
		n.fail("%s is given %d arguments, and takes %d", n.name, len(n.args), count)
	}
	return n.args
}

// print writes its arguments on one line, with spaces between them.
func (g *generator) print(args []node) *ir.Value {
	var formats []string
	values := []*ir.Value{nil} // the format goes first
	add := func(format string, v *ir.Value) { formats, values = append(formats, format), append(values, v) }
	for _, arg := range args {
		if s, ok := arg.(literal[string]); ok {
			add("%s", g.CString(s.value))
			continue
		}
		switch x := g.value(arg); x.typ {
		case g.intType:
			add("%lld", x.Value)
		case g.floatType:
			add("%.9g", x.Value)
		case g.boolType:
			add("%s", g.Select(x.Value, g.CString("true"), g.CString("false")))
		default:
			arg.at().fail("%s cannot be printed", x.typ.name)
		}
	}
	values[0] = g.CString(strings.Join(formats, " ") + "\n")
	return g.Call(g.printf, values...).Value
}
