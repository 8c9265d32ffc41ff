package text

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
)

// A global is read in two steps. Its head gives its name and type and mentions no other global or
// metadata. Its tail is all the rest: the initializer or body, and what follows them.
type globalHead struct {
	global   *ir.Global
	function *ir.Function
	name     name
	tail     span

	hasContent   bool     // a body or an initializer follows
	attachments  int      // where a declaration's metadata starts, or 0
	argNumbers   []uint32 // of the unnamed arguments, if they do not count up from 0
	blockNumbers []uint32 // of the unnamed blocks
}

func (r *reader) readGlobalHeads() {
	entities := r.entities[globalEntity]
	r.heads = make([]globalHead, len(entities))
	r.inParallel(len(entities), 32, func(p *parser, i int) {
		p.within(entities[i], func() {
			head := &r.heads[i]
			if p.peek() == '@' {
				p.variableHead(head)
			} else {
				p.functionHead(head)
			}
			head.tail = span{int32(p.pos), entities[i].end}
		})
	})
	if r.err == nil {
		r.addGlobals()
	}
}

func (r *reader) addGlobals() {
	private.IR.ReserveSymbols(r.module, len(r.heads))
	var next uint32
	for i := range r.heads {
		g, n := r.heads[i].global, r.heads[i].name
		at := int(g.Value().Pos()) - 1
		if r.module.Add(g); g.Name() != n.text {
			r.report(at, "redefinition of global "+n.spelt('@'))
		}
		if n.text != "" {
			continue
		}
		if n.number == nextNumber {
			n.number = next
		}
		if n.number < next {
			r.report(at, "the global must be numbered "+name{number: next}.spelt('@')+" or higher")
		}
		r.numberedGlobals[n.number], next = g, n.number+1
	}
}

func (r *reader) readGlobalTails() {
	// A long body that starts last would leave the other workers idle.
	const longTail = 64 << 10
	order := make([]*globalHead, len(r.heads))
	var long []*globalHead
	for i := range r.heads {
		if head := &r.heads[i]; head.tail.end-head.tail.start > longTail {
			long = append(long, head)
		} else {
			order[i] = head
		}
	}
	slices.SortFunc(long, func(a, b *globalHead) int { return cmp.Compare(b.tail.end-b.tail.start, a.tail.end-a.tail.start) })
	order = append(long, order...)
	r.module.Freeze()
	r.inParallel(len(order), 1, func(p *parser, i int) {
		if head := order[i]; head != nil {
			p.within(head.tail, func() { p.globalTail(head) })
		}
	})
	r.module.Thaw()
	r.orderImplicit()
}

func (p *parser) globalTail(head *globalHead) {
	if head.function != nil {
		p.functionTail(head)
	} else {
		p.variableTail(head)
	}
	p.expectEnd()
}

// linkagePrefix reads what every global may start with.
func (p *parser) linkagePrefix() (s ir.Symbol, hasLinkage bool) {
	at := p.pos
	s.Linkage, hasLinkage = acceptKeyword(&p.cursor, ir.ParseLinkage)
	if s.DSOLocal = p.acceptWord("dso_local"); !s.DSOLocal {
		p.acceptWord("dso_preemptable")
	}
	s.Visibility, _ = acceptKeyword(&p.cursor, ir.ParseVisibility)
	if p.acceptWord("dllimport") {
		s.DLLStorage = ir.DLLImport
	} else if p.acceptWord("dllexport") {
		s.DLLStorage = ir.DLLExport
	}
	p.require(!s.DSOLocal || s.DLLStorage != ir.DLLImport, at, "a dllimport global cannot be dso_local")
	p.require(!s.Linkage.IsLocal() || s.Visibility == ir.DefaultVisibility && s.DLLStorage == ir.NoDLLStorage, at,
		"a global with local linkage cannot have a visibility or a DLL storage class")
	return s, hasLinkage
}

func (p *parser) unnamedAddr() ir.UnnamedAddr {
	switch {
	case p.acceptWord("unnamed_addr"):
		return ir.GloballyUnnamed
	case p.acceptWord("local_unnamed_addr"):
		return ir.LocallyUnnamed
	}
	return ir.AddrMatters
}

func (p *parser) threadLocal() ir.ThreadLocal {
	if !p.acceptWord("thread_local") {
		return ir.NotThreadLocal
	}
	if !p.accept('(') {
		return ir.GeneralDynamic
	}
	model := expectKeyword(&p.cursor, ir.ParseThreadLocal, "localdynamic, initialexec or localexec")
	p.expect(')')
	return model
}

// variableHead reads the head of a variable, alias or ifunc.
func (p *parser) variableHead(head *globalHead) {
	at := p.pos
	head.name = p.name('@')
	p.expect('=')
	s, hasLinkage := p.linkagePrefix()
	s.ThreadLocal, s.UnnamedAddr = p.threadLocal(), p.unnamedAddr()
	op, addrSpace := ir.OpVariable, uint32(0)
	switch {
	case p.acceptWord("alias"):
		op = ir.OpAlias
	case p.acceptWord("ifunc"):
		op = ir.OpIFunc
	default:
		addrSpace, s.ExternallyInitialized = p.addrSpace(0), p.acceptWord("externally_initialized")
		if s.Constant = p.acceptWord("constant"); !s.Constant && !p.acceptWord("global") {
			p.fail("expected 'global' or 'constant'")
		}
	}
	typeAt := p.pos
	t := p.typ()
	if op == ir.OpVariable {
		p.require(t.Kind() > ir.AMXType && t.Kind() != ir.FuncType, typeAt, "a global variable cannot have this type")
		head.hasContent = !hasLinkage || s.Linkage != ir.External && s.Linkage != ir.ExternWeak
	} else {
		p.expect(',')
		addrSpace = p.aliaseeAddrSpace()
	}
	head.global = ir.NewGlobal(op, head.name.text, t, addrSpace)
	head.global.Symbol = s
	head.global.Value().SetPos(position(at))
}

// atUntypedAliasee reports whether an aliasee follows without its type, as these expressions may.
func (p *parser) atUntypedAliasee() bool {
	op := p.peekKeyword().op
	return op == ir.OpBitCast || op == ir.OpGEP || op == ir.OpAddrSpaceCast || op == ir.OpIntToPtr
}

// aliaseeAddrSpace looks ahead for the type of an aliasee or resolver, which is that of the global.
func (p *parser) aliaseeAddrSpace() uint32 {
	start := p.pos
	defer func() { p.pos = start }()
	if op := p.peekKeyword().op; p.atUntypedAliasee() {
		p.word()
		for p.flags(op); p.acceptWord("inrange"); {
			p.skipBrackets()
		}
		p.expect('(')
		if op == ir.OpGEP {
			p.typ()
			p.expect(',')
		} else {
			for !p.atEnd() && !p.acceptWord("to") {
				p.outlineToken()
			}
		}
	}
	t := p.typ()
	p.require(t.IsPointer(), start, "an alias or ifunc must have a pointer type")
	return t.AddrSpace()
}

func (p *parser) variableTail(head *globalHead) {
	g := head.global
	isVariable := g.Value().Op() == ir.OpVariable
	switch {
	case head.hasContent:
		g.SetInit(p.constant(g.ValueType()))
	case !isVariable && p.atUntypedAliasee():
		g.SetInit(p.constant(g.Value().Type()))
	case !isVariable:
		g.SetInit(p.typedConstant())
	}
	for p.accept(',') {
		switch {
		case p.acceptWord("partition"):
			g.Partition = p.quoted()
		case p.peek() == '!' && g.Value().Op() != ir.OpAlias:
			g.AddMetadata(p.attachment())
		case !isVariable || !p.variableProperty(g):
			p.fail("unknown property of a global")
		}
	}
	if isVariable {
		g.SetVariableAttrs(p.funcAttrs(false))
	}
}

var codeModels = []string{"tiny", "small", "kernel", "medium", "large"}

func (p *parser) variableProperty(g *ir.Global) bool {
	switch at := p.pos; {
	case p.acceptWord("align"):
		g.Align = p.alignment()
	case p.acceptWord("section"):
		g.Section = p.quoted()
	case p.acceptWord("comdat"):
		g.Comdat = p.comdatOf(g.Name(), at)
	case p.acceptWord("code_model"):
		g.CodeModel = p.quoted()
		p.require(slices.Contains(codeModels, g.CodeModel), at, "unknown code model")
	default:
		sanitizer, ok := acceptKeyword(&p.cursor, ir.ParseSanitizer)
		g.Sanitizers |= sanitizer
		return ok
	}
	return true
}

// comdatOf reads what follows the word comdat, which is at at, in a global of that name.
func (p *parser) comdatOf(n string, at int) *ir.Comdat {
	if p.accept('(') {
		n = p.comdatName()
		p.expect(')')
	}
	c := p.comdats[n]
	if c == nil {
		p.failAt(at, "use of undefined comdat '$"+n+"'")
	}
	return c
}
