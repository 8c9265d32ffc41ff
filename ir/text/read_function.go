package text

import (
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/internal/upgrade"
	"github.com/ir-opt/iropt/ir"
)

func (p *parser) functionHead(head *globalHead) {
	start := p.pos
	if head.hasContent = p.word() == "define"; !head.hasContent && p.peek() == '!' {
		head.attachments = p.pos
		p.skipAttachments()
	}
	linkageAt := p.pos
	s, _ := p.linkagePrefix()
	p.require(linkageFitsFunction(s.Linkage, head.hasContent), linkageAt, "a function cannot have this linkage here")
	conv := p.callConv()
	onResult := p.valueAttrs(ir.OnResult)
	resultAt := p.pos
	result := p.anyType()
	p.requireResultType(result, resultAt)
	head.name = p.name('@')
	signature := p.parameters(result)
	s.UnnamedAddr = p.unnamedAddr()
	f := private.IR.NewFunction(p.arena, head.name.text, signature, p.addrSpace(p.m.Layout().ProgramAddrSpace()))
	f.Symbol, f.Conv, head.function, head.global = s, conv, f, &f.Global
	f.Value().SetPos(position(start))
	p.nameArguments(head)

	attrsAt := p.pos
	onFunc := p.funcAttrs(false)
	p.require(!onFunc.Has(ir.AttrBuiltin), attrsAt, "only a call can be builtin")
	f.Align = ir.Align(onFunc.Number(ir.AttrAlign))
	f.SetAttrs(p.m.AttrList(onFunc.Without(p.m, ir.AttrAlign), onResult, p.attrSets...))
	p.functionPlacement(f)
}

func linkageFitsFunction(linkage ir.Linkage, defined bool) bool {
	if !defined {
		return linkage == ir.External || linkage == ir.ExternWeak
	}
	return linkage != ir.ExternWeak && linkage != ir.Appending && linkage != ir.Common
}

func (p *parser) skipAttachments() {
	for p.peek() == '!' {
		p.metadataName()
		if p.outlineToken(); p.peek() == '{' || p.peek() == '(' {
			p.skipBrackets()
		}
	}
}

func (p *parser) callConv() ir.CallConv {
	word := p.peekWord()
	if !strings.Contains(word, "cc") && !strings.Contains(word, "_") {
		return ir.ConvC
	}
	if word == "riscv_vls_cc" {
		p.skip(word)
		at, length := p.pos, uint32(128)
		if p.accept('(') {
			length = p.uint32()
			p.expect(')')
		}
		conv, ok := ir.ParseCallConv(word + "(" + strconv.Itoa(int(length)) + ")")
		p.require(ok, at, "unknown vector length")
		return conv
	}
	if strings.TrimRight(word, "0123456789") == "cc" {
		p.skip("cc")
		return ir.CallConv(p.unsigned(uint64(ir.MaxCallConv)))
	}
	conv, _ := acceptKeyword(&p.cursor, ir.ParseCallConv)
	return conv
}

// parameters reads a function's parameter list. It leaves their attributes in p.attrSets, and their
// names in p.body.parameters.
func (p *parser) parameters(result *ir.Type) *ir.Type {
	p.expect('(')
	base, variadic := len(p.typeStack), false
	p.attrSets, p.body.parameters = p.attrSets[:0], p.body.parameters[:0]
	for i := 0; p.more(i, ')'); i++ {
		if variadic = p.acceptEllipsis(); variadic {
			p.expect(')')
			break
		}
		p.pushParamType()
		p.attrSets = append(p.attrSets, p.valueAttrs(ir.OnParam(i)))
		parameter := mention{name{number: nextNumber}, p.pos}
		if p.peek() == '%' {
			parameter.name = p.name('%')
		}
		p.body.parameters = append(p.body.parameters, parameter)
	}
	return p.popSignature(result, base, variadic)
}

// nameArguments keeps what the body will need to know of p.body.parameters.
func (p *parser) nameArguments(head *globalHead) {
	numbers, next := p.body.blockNumbers[:0], uint32(0)
	for i, arg := range head.function.Args() {
		parameter := p.body.parameters[i]
		arg.SetName(parameter.text).SetPos(position(parameter.at))
		if parameter.text == "" {
			numbers = append(numbers, p.takeNumber(&next, parameter))
		}
	}
	if p.body.blockNumbers = numbers; int(next) != len(numbers) {
		head.argNumbers = p.body.numberLists.Copy(numbers)
	}
}

func (p *parser) functionPlacement(f *ir.Function) {
	if p.acceptWord("section") {
		f.Section = p.quoted()
	}
	if p.acceptWord("partition") {
		f.Partition = p.quoted()
	}
	if at := p.pos; p.acceptWord("comdat") {
		f.Comdat = p.comdatOf(f.Name(), at)
	}
	if p.acceptWord("align") {
		f.Align = p.alignment()
	}
	if p.acceptWord("gc") {
		f.GC = p.quoted()
	}
}

func (p *parser) functionTail(head *globalHead) {
	f := head.function
	if p.acceptWord("prefix") {
		f.Prefix = p.typedConstant()
	}
	if p.acceptWord("prologue") {
		f.Prologue = p.typedConstant()
	}
	if p.acceptWord("personality") {
		f.Personality = p.typedConstant()
	}
	if head.hasContent {
		p.globalAttachments(&f.Global)
		p.functionBody(head)
	} else if end := p.pos; head.attachments != 0 {
		p.pos = head.attachments
		p.globalAttachments(&f.Global)
		p.pos = end
	}
}

func (p *parser) globalAttachments(g *ir.Global) {
	for p.peek() == '!' {
		g.AddMetadata(p.attachment())
	}
}

func (p *parser) functionBody(head *globalHead) {
	f := head.function
	f.SetArena(p.arena)
	defer f.SetArena(nil)
	p.beginLocals(head)
	p.expect('{')
	p.require(p.peek() != '}', p.pos, "a function's body needs at least one block")
	for f.Entry() == nil || p.peek() != '}' && !p.atUseListOrder() {
		p.basicBlock()
	}
	for p.acceptWord("uselistorder") {
		p.useListIndices(usesInLLVM(p.typedValue()))
	}
	p.expect('}')
	p.endLocals(head)
}

func (p *parser) atUseListOrder() bool {
	return p.peek() == 'u' && p.peekWord() == "uselistorder" && classOf[p.byteAt(p.pos+len("uselistorder"))]&isBlank != 0
}

// label reads an optional label with its colon.
func (p *parser) label() mention {
	label := mention{name{number: nextNumber}, p.pos}
	if p.peek() == '"' {
		label.name = p.quotedName()
		p.expect(':')
	} else if end := p.runEnd(p.pos, inName); end > p.pos && p.byteAt(end) == ':' {
		if p.runEnd(p.pos, isDigit) == end {
			label.number = uint32(p.unsigned(nextNumber - 1))
		} else {
			label.name = name{text: p.src[p.pos:end]}
		}
		p.moveTo(end + 1)
	}
	return label
}

func (p *parser) basicBlock() {
	b := p.defineBlock(p.label())
	for {
		for p.peek() == '#' {
			b.AppendRecord(p.debugRecord())
		}
		result := mention{name{number: nextNumber}, p.pos}
		named := p.peek() == '%'
		if named {
			result.name = p.name('%')
			p.expect('=')
		}
		v := p.instruction()
		v.SetPos(position(result.at))
		p.instructionAttachments(v)
		if v.Op() == ir.OpPhi {
			p.require(b.Label().FirstRecord() == nil, result.at, "a phi cannot come after a debug record")
		}
		b.Append(v)
		if v.HasResult() {
			p.defineValue(result, v)
		} else {
			p.require(!named, result.at, "an instruction without a result cannot have a name")
		}
		if v.IsTerminator() {
			return
		}
	}
}

func (p *parser) instructionAttachments(v *ir.Value) {
	for p.accept(',') {
		kind, node := p.attachment()
		if kind == ir.MDTBAA {
			node = upgrade.AccessTag(p.m, node)
		}
		v.SetMetadata(kind, node)
	}
}
