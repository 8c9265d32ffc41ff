package text

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// tailKind reads the word call after a tail-call marker.
func (p *parser) tailKind(word string, at int) ir.TailKind {
	for kind := ir.Tail; kind <= ir.NoTail; kind++ {
		if word == kind.String() {
			p.expectWord("call")
			return kind
		}
	}
	p.failAt(at, "expected an instruction")
	return ir.TailUnmarked
}

// A callee is what a call names before its arguments tell its signature. One field is set.
type callee struct {
	value      *ir.Value
	asm        *ir.InlineAsm
	undeclared string // an intrinsic, which a call may declare
}

func (p *parser) call(op ir.Opcode, tail ir.TailKind) *ir.Value {
	spec := ir.CallSpec{Op: op, Tail: tail, Conv: p.callConv()}
	onResult := p.valueAttrs(ir.OnResult)
	addrSpace := p.addrSpace(p.m.Layout().ProgramAddrSpace())
	typeAt := p.pos
	written := p.anyType()
	calleeAt := p.pos
	target := p.callee(p.m.PtrIn(addrSpace))

	base := len(p.valueStack)
	p.pushArguments(tail)
	spec.Args = p.valueStack[base:]
	if spec.Signature = written; written.Kind() != ir.FuncType {
		p.requireResultType(written, typeAt)
		spec.Signature = p.impliedSignature(written, spec.Args, target.value)
	}
	spec.Callee = p.resolve(target, spec.Signature, calleeAt)
	spec.Attrs = p.m.AttrList(p.funcAttrs(false), onResult, p.attrSets...)
	if p.peek() == '[' {
		spec.Bundles = p.bundles()
	}
	if op != ir.OpCall {
		spec.Targets = p.callTargets(op)
	}
	p.popValues(base)
	return p.arena.NewCall(&spec).Value
}

func (p *parser) callee(t *ir.Type) callee {
	at := p.pos
	switch {
	case p.peek() == '@':
		n := p.name('@')
		if g := p.lookupGlobal(n); g != nil {
			p.requireType(g.Value(), t, at)
			return callee{value: g.Value()}
		}
		if strings.HasPrefix(n.text, "llvm.") {
			return callee{undeclared: n.text}
		}
		p.pos = at
	case p.acceptWord("asm"):
		asm := &ir.InlineAsm{
			SideEffects: p.acceptWord("sideeffect"), AlignStack: p.acceptWord("alignstack"),
			Intel: p.acceptWord("inteldialect"), CanUnwind: p.acceptWord("unwind"), Text: p.quoted(),
		}
		p.expect(',')
		asm.Constraints = p.quoted()
		return callee{asm: asm}
	}
	return callee{value: p.value(t)}
}

func (p *parser) resolve(c callee, signature *ir.Type, at int) *ir.Value {
	switch {
	case c.value != nil:
		return c.value
	case c.asm != nil:
		c.asm.Signature = signature
		return c.asm.Callee()
	}
	f := p.declareIntrinsic(c.undeclared, signature, at)
	p.noteImplicit(f, implicitCall{c.undeclared, at})
	return f.Value()
}

// pushArguments reads an argument list, and leaves the attributes in p.attrSets.
func (p *parser) pushArguments(tail ir.TailKind) {
	p.expect('(')
	p.attrSets = p.attrSets[:0]
	forwards := tail == ir.MustTail && p.body.function.Signature().IsVariadic()
	for i := 0; p.more(i, ')'); i++ {
		if at := p.pos; p.acceptEllipsis() {
			p.require(forwards, at, "only a musttail call in a variadic function can pass on '...'")
			p.expect(')')
			return
		}
		at := p.pos
		t := p.typ()
		p.require(t.Kind() != ir.LabelType, at, "a label cannot be an argument")
		p.attrSets = append(p.attrSets, p.valueAttrs(ir.OnParam(i)))
		p.pushValue(p.argument(t))
	}
	p.require(!forwards, p.pos, "a musttail call in a variadic function must pass on '...'")
}

func (p *parser) argument(t *ir.Type) *ir.Value {
	if t.Kind() == ir.MetadataType {
		return p.metadataOperand()
	}
	return p.value(t)
}

func (p *parser) impliedSignature(result *ir.Type, args []*ir.Value, callee *ir.Value) *ir.Type {
	if callee != nil {
		if f, ok := callee.AsFunction(); ok {
			s := f.Signature()
			passed := func(t *ir.Type, arg *ir.Value) bool { return t == arg.Type() }
			if s.Result() == result && !s.IsVariadic() && slices.EqualFunc(s.Params(), args, passed) {
				return s
			}
		}
	}
	base := len(p.typeStack)
	for _, arg := range args {
		p.typeStack = append(p.typeStack, arg.Type())
	}
	return p.popSignature(result, base, false)
}

func (p *parser) bundles() (bundles []ir.Bundle) {
	at := p.pos
	p.expect('[')
	for i := 0; p.more(i, ']'); i++ {
		bundle := ir.Bundle{Tag: p.quoted()}
		p.expect('(')
		for j := 0; p.more(j, ')'); j++ {
			bundle.Inputs = append(bundle.Inputs, p.argument(p.typ()))
		}
		bundles = append(bundles, bundle)
	}
	p.require(bundles != nil, at, "a list of operand bundles cannot be empty")
	return bundles
}

func (p *parser) callTargets(op ir.Opcode) []*ir.Block {
	base := len(p.valueStack)
	p.expectWord("to")
	if p.pushValue(p.target()); op == ir.OpInvoke {
		p.expectWord("unwind")
		p.pushValue(p.target())
	} else {
		p.pushTargets()
	}
	p.blocks = p.blocks[:0]
	for _, label := range p.popValues(base) {
		p.blocks = append(p.blocks, asBlock(label))
	}
	return p.blocks
}

// declareIntrinsic declares what a call names without a declaration.
func (p *parser) declareIntrinsic(name string, signature *ir.Type, at int) *ir.Function {
	if id := intrinsic.Lookup(name); id != intrinsic.None {
		if overloads, err := ir.MatchIntrinsic(id, signature); err == nil {
			if f := p.m.Intrinsic(id, overloads...); f != nil {
				return f
			}
		}
	}
	f := p.m.Declare(name, signature, nil)
	p.require(f != nil, at, "the intrinsic is called with a signature that it does not have")
	return f
}
