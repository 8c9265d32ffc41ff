package ir

import (
	"strings"

	"github.com/ir-opt/iropt/ir/intrinsic"
)

func (p *Printer) call(c Call) {
	site, callee := c.site(), c.Callee()
	p.keyword(c.Tail().String())
	p.text(c.op.String())
	p.buf = c.flags.Append(p.buf)
	p.char(' ')
	p.convention(c.Conv())
	p.resultAttrs(site.attrs)
	if callee != nil && callee.typ.IsPointer() && c.op != OpCallBr && showsProgramSpace(callee) {
		p.addrSpace("", callee.typ.AddrSpace())
		p.char(' ')
	}
	if site.signature.IsVariadic() {
		p.typ(site.signature)
	} else {
		p.typ(site.signature.elem)
	}
	p.char(' ')
	p.operand(callee)
	p.arguments(c)
	p.attrGroup(site.attrs.Func())
	if site.bundles != nil {
		p.bundles(c)
	}
	if c.op != OpCall {
		p.callTargets(c)
	}
}

func (p *Printer) convention(cc CallConv) {
	if cc != ConvC {
		name := cc.String()
		p.keyword(name)
		p.textIf(strings.HasPrefix(name, "avr_"), " ") // LLVM's spelling of these two ends in a space
	}
}

// showsProgramSpace reports whether the text must give the address space of a function or callee.
func showsProgramSpace(code *Value) bool {
	return code.typ.AddrSpace() != 0 || code.Module().layout.program != 0
}

func (p *Printer) resultAttrs(attrs *AttrList) {
	if set := attrs.Result(); set != nil {
		p.buf = set.append(p.buf, p.slots.Types)
		p.char(' ')
	}
}

// attrs writes a space and the attributes, if there are any.
func (p *Printer) attrs(set *AttrSet) {
	if set != nil {
		p.char(' ')
		p.buf = set.append(p.buf, p.slots.Types)
	}
}

// attrGroup is attrs for those that a module refers to by number.
func (p *Printer) attrGroup(set *AttrSet) {
	if set == nil || !p.whole {
		p.attrs(set)
		return
	}
	p.text(" #")
	p.uint(uint64(p.slots.Groups[set]))
}

func (p *Printer) arguments(c Call) {
	p.char('(')
	for i, arg := range c.Args() {
		if p.comma(i); arg != nil {
			p.typ(arg.typ)
			p.attrs(c.Attrs().Param(i))
			p.char(' ')
		}
		p.operand(arg)
	}
	if c.IsMustTail() && c.Function() != nil && c.Function().valueType.IsVariadic() {
		p.comma(c.NumArgs())
		p.text("...")
	}
	p.char(')')
}

func (p *Printer) bundles(c Call) {
	inputs := c.operands()[c.NumArgs():]
	p.text(" [ ")
	for i, span := range c.bundleSpans() {
		p.comma(i)
		p.quoted(span.tag)
		p.char('(')
		p.typedList(inputs[:span.count])
		p.char(')')
		inputs = inputs[span.count:]
	}
	p.text(" ]")
}

func (p *Printer) callTargets(c Call) {
	first, _, count := c.successorSpan()
	p.text(continuation + "to ")
	if p.typed(c.operandOrNil(first)); c.op == OpInvoke {
		p.text(" unwind ")
		p.typed(c.operandOrNil(first + 1))
		return
	}
	p.text(" [")
	p.typedList(c.operands()[first+min(count, 1) : first+count])
	p.char(']')
}

// relocationComment shows which base and derived pointers the indices of a gc.relocate stand for.
func (p *Printer) relocationComment(c Call) {
	if c.numOperands != 4 || c.Callee() == nil || c.Intrinsic() != intrinsic.ExperimentalGCRelocate {
		return
	}
	live := livePointers(c.Operand(0))
	var pointers [2]*Value
	for i := range pointers {
		if c.Operand(1+i) == nil {
			return
		}
		index, ok := c.Operand(1 + i).Uint64()
		switch token := c.Operand(0); {
		case ok && index < uint64(len(live)):
			pointers[i] = live[index].value
		case token != nil && token.IsConstant():
			pointers[i] = token.typ.undef
		default:
			return
		}
	}
	p.text(" ; (")
	p.operand(pointers[0])
	p.text(", ")
	p.operand(pointers[1])
	p.char(')')
}

// livePointers returns what the relocations of the statepoint with this token index.
func livePointers(token *Value) []Use {
	if token != nil && token.op == OpLandingPad && token.block != nil && token.block.UniquePred() != nil {
		token = token.block.UniquePred().last
	}
	if token == nil || !token.op.IsCall() || token.numOperands == 0 {
		return nil
	}
	statepoint := Call{token}
	at := statepoint.NumArgs()
	for _, span := range statepoint.bundleSpans() {
		if span.tag == "gc-live" {
			return token.operands()[at : at+span.count]
		}
		at += span.count
	}
	return token.operands()[:statepoint.NumArgs()]
}
