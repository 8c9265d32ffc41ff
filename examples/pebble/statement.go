package main

import (
	"github.com/ir-opt/iropt/frontend"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/dibuild"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A generator checks and builds the body of one function.
type generator struct {
	*compiler
	*frontend.Body
	source *function
	scope  *scope
	exits  map[string]*ir.Block // where break and continue go
}

type scope struct {
	parent *scope
	debug  dibuild.Scope
	locals map[string]local
}

type local struct {
	typ      *typ
	variable frontend.Variable
}

// locate gives the next instructions the line and column of n.
func (g *generator) locate(n node) { g.Loc = g.scope.debug.At(n.at().Line, n.at().Column) }

func (g *generator) enterScope(debug dibuild.Scope) {
	g.scope = &scope{g.scope, debug, map[string]local{}}
}

func (g *generator) leaveScope() { g.scope = g.scope.parent }

func (g *generator) declare(name identifier, t *typ, stored *ir.Type, described dibuild.Variable) frontend.Variable {
	if _, ok := g.scope.locals[name.name]; ok {
		name.fail("there is a variable %s already", name.name)
	}
	v := g.NewVariable(name.name, stored)
	described.Declare(g.Builder, v.Address())
	g.scope.locals[name.name] = local{t, v}
	return v
}

func (g *generator) declareLocal(name identifier, t *typ) frontend.Variable {
	return g.declare(name, t, t.stored, g.scope.debug.Local(name.name, name.Line, t.debug))
}

func (g *generator) define() {
	f := g.source
	described := make([]dibuild.Type, len(f.params))
	for i, t := range f.paramTypes {
		_, described[i] = g.passed(t)
	}
	g.enterScope(g.unit.Function(f.compiled, f.name, f.Line, f.resultType.debug, described...))
	// What has no location counts as the prologue, which a debugger runs before it stops.
	for i, param := range f.params {
		arg := f.compiled.Args()[i].SetName(param.name)
		g.Set(g.declare(param.identifier, f.paramTypes[i], arg.Type(), g.scope.debug.Param(i, param.name, param.Line, described[i])), arg)
	}
	g.statements(f.body)
	if g.IsOpen() {
		g.statement(jump{position: f.body.end, keyword: "return"})
	}
}

func (g *generator) statements(b block) {
	for _, s := range b.statements {
		if !g.IsOpen() {
			s.at().fail("this is never reached")
		}
		g.statement(s)
	}
}

func (g *generator) statement(s node) {
	g.locate(s)
	switch s := s.(type) {
	case block:
		g.enterScope(g.scope.debug.Block(s.Line, s.Column))
		g.statements(s)
		g.leaveScope()
	case varDecl:
		g.varDecl(s)
	case assignment:
		target := g.place(s.target)
		value := g.expect(target.typ, s.value)
		g.locate(s)
		g.assign(target, value)
	case ifStatement:
		g.ifStatement(s)
	case whileLoop:
		g.loop(s.position, func() *ir.Value { return g.expect(g.boolType, s.condition) }, s.body, func() {})
	case forLoop:
		g.forLoop(s)
	case jump:
		g.jump(s)
	case call:
		g.call(s)
	}
}

func (g *generator) varDecl(s varDecl) {
	if s.value != nil {
		value := g.value(s.value)
		g.locate(s)
		g.assign(operand{value.typ, g.declareLocal(s.identifier, value.typ).Address()}, value.Value)
		return
	}
	t, m := g.resolve(s.typ), g.module
	if v := g.declareLocal(s.identifier, t); t.isAggregate() {
		size := g.sizeOf(t)
		g.Intrinsic(intrinsic.Memset, []*ir.Type{m.Ptr(), size.Type()}, v.Address(), ir.Zero(m.Int(8)), size, m.Bool(false))
	} else {
		g.Set(v, ir.Zero(t.stored))
	}
}

func (g *generator) assign(place operand, value *ir.Value) {
	if !place.typ.isAggregate() {
		g.Store(value, place.Value)
		return
	}
	ptr, size := g.module.Ptr(), g.sizeOf(place.typ)
	g.Intrinsic(intrinsic.Memmove, []*ir.Type{ptr, ptr, size.Type()}, place.Value, value, size, g.module.Bool(false))
}

func (g *generator) sizeOf(t *typ) *ir.Value { return ir.ConstUint(g.intType.stored, t.stored.Size()) }

func (g *generator) ifStatement(s ifStatement) {
	then, otherwise, done := g.NewBlock("then"), g.NewBlock("else"), g.NewBlock("endif")
	if s.otherwise == nil {
		otherwise = done
	}
	g.CondBr(g.expect(g.boolType, s.condition), then, otherwise)
	g.Start(then)
	g.statement(s.then)
	g.Jump(done)
	if s.otherwise != nil {
		g.Start(otherwise)
		g.statement(s.otherwise)
		g.Jump(done)
	}
	if done.HasPreds() {
		g.Start(done)
	}
}

func (g *generator) forLoop(s forLoop) {
	from, until := g.expect(g.intType, s.from), g.expect(g.intType, s.until)
	g.enterScope(g.scope.debug.Block(s.Line, s.Column))
	g.locate(s)
	counter := g.declareLocal(s.counter, g.intType)
	g.Set(counter, from)
	g.loop(s.position, func() *ir.Value { return g.Cmp(ir.SLT, g.Get(counter), until) }, s.body,
		func() { g.Set(counter, g.Add(g.Get(counter), ir.ConstInt(counter.Type(), 1))) })
	g.leaveScope()
}

func (g *generator) loop(at position, condition func() *ir.Value, body block, step func()) {
	test, repeated, next, done := g.NewBlock("test"), g.NewBlock("body"), g.NewBlock("next"), g.NewBlock("done")
	g.Start(test)
	g.CondBr(condition(), repeated, done)

	g.Start(repeated)
	outer := g.exits
	g.exits = map[string]*ir.Block{"break": done, "continue": next}
	g.statement(body)
	g.exits = outer

	g.Start(next)
	g.locate(at)
	step()
	g.Br(test)
	g.Start(done)
}

func (g *generator) jump(s jump) {
	switch f := g.source; {
	case s.keyword != "return":
		if g.exits == nil {
			s.fail("%s is outside a loop", s.keyword)
		}
		g.Br(g.exits[s.keyword])
	case s.value != nil:
		g.Ret(g.expect(f.resultType, s.value))
	case f.resultType != g.noType:
		s.fail("%s must return %s", f.name, f.resultType.name)
	case f.name == "main":
		g.Ret(ir.Zero(g.module.Int(32)))
	default:
		g.RetVoid()
	}
}
