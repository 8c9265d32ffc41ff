package rules

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/instcombine/internal/rulelang"
)

// An emitter writes an instance of a rule as IR, expressions and all. It shares nothing with the
// generated matcher, which is what lets each check the other.
type emitter struct {
	instance
	m *ir.Module
	b *ir.Builder
	// bound has what each name stands for, and guesses the answer of each fact and taste.
	bound   map[string]*ir.Value
	guesses map[*rulelang.Expr]*ir.Value
}

func (e *emitter) node(n *rulelang.Node) *ir.Value {
	t := e.typeOf(e.m, n.Class)
	switch n.Kind {
	case rulelang.Computed:
		return e.bind(n, e.expr(n.Expr))
	case rulelang.FloatLiteral:
		return e.bind(n, ir.ConstFloat(t, n.Float))
	case rulelang.Operation:
		var operands []*ir.Value
		for _, arg := range n.Args {
			operands = append(operands, e.node(arg))
		}
		return e.bind(n, e.withMaybeFlags(n, n.Flags|e.flags[n], n.Maybe, operands))
	}
	return e.bound[n.Name]
}

func (e *emitter) bind(n *rulelang.Node, v *ir.Value) *ir.Value {
	if n.Name != "" {
		e.bound[n.Name] = v
	}
	return v
}

// withMaybeFlags selects between the operation with and without each flag that has a condition.
func (e *emitter) withMaybeFlags(n *rulelang.Node, flags ir.Flags, maybe []rulelang.MaybeFlag, operands []*ir.Value) *ir.Value {
	if len(maybe) == 0 {
		return e.operation(n, operands).SetFlags(flags)
	}
	kept := maybe[0].Flag
	for _, source := range keptFrom(e.rule, maybe[0]) {
		kept &= source.Flags | e.flags[source]
	}
	flagged := e.withMaybeFlags(n, flags|kept, maybe[1:], operands)
	if maybe[0].If == nil || kept == 0 {
		return flagged
	}
	return e.b.Select(e.expr(maybe[0].If), flagged, e.withMaybeFlags(n, flags, maybe[1:], operands))
}

func (e *emitter) operation(n *rulelang.Node, operands []*ir.Value) *ir.Value {
	t := e.typeOf(e.m, n.Class)
	switch {
	case n.Op.Opcode.IsCompare():
		return e.b.Cmp(e.predicate(n.Expr), operands[0], operands[1])
	case n.Op.Opcode != ir.OpCall:
		return e.b.Insert((*ir.Arena)(nil).NewInstr(n.Op.Opcode, t, operands...))
	case n.Op.IsOverloadedOnOperand():
		return e.b.Intrinsic(n.Op.Intrinsic, []*ir.Type{t, operands[0].Type()}, operands...).Value
	}
	return e.b.Intrinsic(n.Op.Intrinsic, []*ir.Type{t}, operands...).Value
}

var predicateFunctions = map[string]func(ir.Predicate) ir.Predicate{
	"inverse": ir.Predicate.Inverse, "swapped": ir.Predicate.Swapped, "signed": ir.Predicate.Signed,
	"unsigned": ir.Predicate.Unsigned, "strict": ir.Predicate.Strict, "nonStrict": ir.Predicate.NonStrict,
}

func (e *emitter) predicate(x *rulelang.Expr) ir.Predicate {
	switch x.Kind {
	case rulelang.Keyword:
		return x.Predicate
	case rulelang.Name:
		return e.predicates[x.Name]
	}
	return predicateFunctions[x.Name](e.predicate(x.Args[0]))
}

// folded replaces an instruction by its value where that is known, so that a condition which the
// instance alone decides becomes a constant.
func folded(v *ir.Value) *ir.Value {
	c := fold.Instruction(v)
	if v.Op() == ir.OpAnd && slices.Contains(v.AppendOperands(nil), ir.Zero(v.Type())) {
		c = ir.Zero(v.Type())
	}
	if c == nil {
		return v
	}
	v.Erase()
	return c
}

var (
	binaryBuiltins = map[string]ir.Opcode{
		"+": ir.OpAdd, "-": ir.OpSub, "*": ir.OpMul, "&": ir.OpAnd, "|": ir.OpOr, "^": ir.OpXor, "&&": ir.OpAnd, "||": ir.OpOr,
		"<<": ir.OpShl, ">>": ir.OpLShr, "ashr": ir.OpAShr, "/": ir.OpUDiv, "%": ir.OpURem, "sdiv": ir.OpSDiv, "srem": ir.OpSRem,
	}
	compareBuiltins = map[string]ir.Predicate{"==": ir.EQ, "!=": ir.NE, "<": ir.ULT, "<=": ir.ULE, ">": ir.UGT, ">=": ir.UGE}
)

func (e *emitter) expr(x *rulelang.Expr) *ir.Value {
	switch {
	case x.Kind == rulelang.Number || x.Kind == rulelang.Width:
		return ir.ConstInt(e.typeOf(e.m, x.Class), e.number(x))
	case x.Kind == rulelang.Name:
		return e.bound[x.Name]
	case x.Builtin.Role != rulelang.Exact:
		return e.guesses[x]
	case x.Name == "samePredicate":
		return e.m.Bool(e.predicate(x.Args[0]) == e.predicate(x.Args[1]))
	case x.Name == "holds":
		return e.compare(e.predicate(x.Args[0]), e.expr(x.Args[1]), e.expr(x.Args[2]))
	case x.Name == "as":
		return e.expr(x.Args[0])
	case x.Builtin.Widens != 0:
		if v := e.expr(x.Args[0]); v.Type() == e.typeOf(e.m, x.Class) {
			return v
		}
		return folded(e.b.Resize(e.expr(x.Args[0]), e.typeOf(e.m, x.Class), x.Name == "sext"))
	}
	var args []*ir.Value
	for _, arg := range x.Args {
		args = append(args, e.expr(arg))
	}
	return e.builtin(x.Name, args)
}

func (e *emitter) compare(p ir.Predicate, x, y *ir.Value) *ir.Value { return folded(e.b.Cmp(p, x, y)) }

func (e *emitter) choose(condition, x, y *ir.Value) *ir.Value {
	return folded(e.b.Select(condition, x, y))
}

func (e *emitter) intrinsic(name string, args ...*ir.Value) *ir.Value {
	return folded(e.b.Intrinsic(intrinsic.Lookup("llvm."+name), []*ir.Type{args[0].Type()}, args...).Value)
}

func (e *emitter) builtin(name string, args []*ir.Value) *ir.Value {
	if op, ok := binaryBuiltins[name]; ok {
		return e.total(op, args[0], args[1])
	}
	if p, ok := compareBuiltins[name]; ok {
		return e.compare(p, args[0], args[1])
	}
	if op, ok := strings.CutSuffix(name, "Overflows"); ok {
		return folded(e.b.ExtractValue(e.intrinsic(op+".with.overflow", args...), 1))
	}
	switch name {
	case "unary-":
		return folded(e.b.Neg(args[0]))
	case "unary^", "unary!":
		return folded(e.b.Not(args[0]))
	case "&^":
		return e.total(ir.OpAnd, args[0], folded(e.b.Not(args[1])))
	case "choose":
		return e.choose(args[0], args[1], args[2])
	case "ctlz", "cttz":
		return e.intrinsic(name, args[0], e.m.Bool(false))
	}
	return e.intrinsic(name, args...)
}

// total is a binary operation that is defined for all operands.
func (e *emitter) total(op ir.Opcode, x, y *ir.Value) *ir.Value {
	t := x.Type()
	zero, one := ir.Zero(t), ir.ConstInt(t, 1)
	plain := func(y *ir.Value) *ir.Value { return folded(e.b.Binary(op, x, y)) }
	switch {
	case op == ir.OpAShr:
		return plain(e.intrinsic("umin", y, ir.ConstInt(t, int64(t.Width()-1))))
	case op.IsShift():
		return e.choose(e.compare(ir.ULT, y, ir.ConstInt(t, int64(t.Width()))), plain(y), zero)
	case op == ir.OpSDiv || op == ir.OpSRem:
		// One more bit gives the smallest number room to be negated.
		wide := e.m.Int(t.Width() + 1)
		divisor := e.choose(e.compare(ir.EQ, y, zero), one, y)
		result := folded(e.b.Binary(op, folded(e.b.SExt(x, wide)), folded(e.b.SExt(divisor, wide))))
		return e.choose(e.compare(ir.EQ, y, zero), zero, folded(e.b.Trunc(result, t)))
	case op.IsDivRem():
		return e.choose(e.compare(ir.EQ, y, zero), zero, plain(e.intrinsic("umax", y, one)))
	}
	return plain(y)
}

// fact returns whether what an analysis may say of a value is true.
func (e *emitter) fact(x *rulelang.Expr) *ir.Value {
	v, other := e.expr(x.Args[0]), e.expr(x.Args[len(x.Args)-1])
	t := v.Type()
	switch x.Name {
	case "zeroBits", "noCommonBits":
		return e.compare(ir.EQ, e.total(ir.OpAnd, v, other), ir.Zero(t))
	case "oneBits":
		return e.compare(ir.EQ, e.total(ir.OpAnd, v, other), other)
	case "signBits":
		magnitude := e.total(ir.OpXor, v, e.total(ir.OpAShr, v, ir.AllOnes(t)))
		return e.compare(ir.UGE, e.intrinsic("ctlz", magnitude, e.m.Bool(false)), other)
	case "nonZero":
		return e.compare(ir.NE, v, ir.Zero(t))
	case "powerOfTwo":
		return e.compare(ir.EQ, e.intrinsic("ctpop", v), ir.ConstInt(t, 1))
	}
	return e.compare(ir.ULE, e.intrinsic("ctpop", v), ir.ConstInt(t, 1))
}
