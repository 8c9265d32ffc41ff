package ir

import (
	"strings"

	"github.com/ir-opt/iropt/ir/intrinsic"
)

// predsColumn is where the comment that lists a block's predecessors starts.
const predsColumn = 50

// linkage writes the words that every kind of global starts with.
func (p *Printer) linkage(g *Global) {
	if g.Linkage != External {
		p.keyword(g.Linkage.String())
	}
	p.textIf(g.DSOLocal && !g.IsImplicitlyDSOLocal(), "dso_local ")
	if g.Visibility != DefaultVisibility {
		p.keyword(g.Visibility.String())
	}
	p.keyword(g.DLLStorage.String())
}

// symbol writes how the line of a global that is no function starts.
func (p *Printer) symbol(g *Global) {
	p.globalName(g)
	p.text(" = ")
	p.textIf(g.value.op == OpVariable && g.content == nil && g.Linkage == External, "external ")
	p.linkage(g)
	if g.value.op == OpIFunc {
		return
	}
	if model := g.ThreadLocal.String(); model != "" {
		p.text("thread_local(")
		p.text(model)
		p.text(") ")
	}
	p.textIf(g.ThreadLocal == GeneralDynamic, "thread_local ")
	p.keyword(g.UnnamedAddr.String())
}

func (p *Printer) variable(g *Global) {
	p.symbol(g)
	if space := g.value.typ.AddrSpace(); space != 0 {
		p.addrSpace("", space)
		p.char(' ')
	}
	if p.textIf(g.ExternallyInitialized, "externally_initialized "); g.Constant {
		p.text("constant ")
	} else {
		p.text("global ")
	}
	if p.typ(g.valueType); g.content != nil {
		p.char(' ')
		p.operand(g.content)
	}
	p.property(", section ", g.Section)
	p.property(", partition ", g.Partition)
	p.property(", code_model ", g.CodeModel)
	if g.Sanitizers != 0 {
		p.text(", ")
		p.text(g.Sanitizers.String())
	}
	p.comdat(g, ", comdat")
	p.align(", align ", g.Align)
	p.attachments(&g.value, ", ")
	p.attrGroup(g.varAttrs)
	p.char('\n')
}

func (p *Printer) comdat(g *Global, label string) {
	if g.Comdat == nil {
		return
	}
	if p.text(label); g.Comdat.name != g.Name() {
		p.text("($")
		p.buf = AppendName(p.buf, g.Comdat.name)
		p.char(')')
	}
}

// indirectSymbol writes an alias or an ifunc.
func (p *Printer) indirectSymbol(g *Global) {
	p.symbol(g)
	p.keyword(g.value.op.String())
	p.typ(g.valueType)
	if p.text(", "); g.content != nil && g.content.op == OpConstExpr {
		p.operand(g.content)
	} else {
		p.typed(g.content)
	}
	p.property(", partition ", g.Partition)
	p.attachments(&g.value, ", ")
	p.char('\n')
}

func (p *Printer) function(f *Function) {
	p.functionComments(f)
	if f.IsDeclaration() {
		p.text("declare")
		p.attachments(&f.value, " ")
		p.char(' ')
		p.signature(f)
		p.char('\n')
		return
	}
	p.locals.Reset(f)
	p.text("define ")
	p.signature(f)
	p.attachments(&f.value, " ")
	p.text(" {\n")
	for b := f.first; b != nil; b = b.next {
		p.textIf(b != f.first, "\n")
		p.block(b)
	}
	p.text("}\n")
}

func (p *Printer) functionComments(f *Function) {
	attrs := f.Attrs().Func().All()
	if len(attrs) > 0 && attrs[0].kind != AttrString {
		p.text("; Function Attrs:")
		for i := 0; i < len(attrs) && attrs[i].kind != AttrString; i++ {
			p.char(' ')
			p.buf = attrs[i].append(p.buf, p.slots.Types)
		}
		p.char('\n')
	}
	p.textIf(f.intrinsic == intrinsic.None && f.IsIntrinsic() && !isOfUnlistedTarget(f.Name()), "; Unknown intrinsic\n")
}

// isOfUnlistedTarget reports whether an intrinsic belongs to a target of LLVM's that our table leaves out.
func isOfUnlistedTarget(name string) bool {
	target, _, _ := strings.Cut(strings.TrimPrefix(name, intrinsic.Prefix), ".")
	return target == "hexagon" || target == "ve" || target == "xcore" || target == "dx"
}

func (p *Printer) signature(f *Function) {
	p.linkage(&f.Global)
	p.convention(f.Conv)
	p.resultAttrs(f.Attrs())
	p.typ(f.valueType.elem)
	p.char(' ')
	p.globalName(&f.Global)
	p.parameters(f)
	if f.UnnamedAddr != AddrMatters {
		p.char(' ')
		p.text(f.UnnamedAddr.String())
	}
	if showsProgramSpace(&f.value) {
		p.addrSpace(" ", f.value.typ.AddrSpace())
	}
	p.attrGroup(f.Attrs().Func())
	p.property(" section ", f.Section)
	p.property(" partition ", f.Partition)
	p.comdat(&f.Global, " comdat")
	p.align(" align ", f.Align)
	p.property(" gc ", f.GC)
	p.functionConstant(" prefix ", f.Prefix)
	p.functionConstant(" prologue ", f.Prologue)
	p.functionConstant(" personality ", f.Personality)
}

func (p *Printer) functionConstant(label string, c *Value) {
	if c != nil {
		p.text(label)
		p.typed(c)
	}
}

func (p *Printer) parameters(f *Function) {
	p.char('(')
	for i, t := range f.valueType.fields {
		p.comma(i)
		p.typ(t)
		if p.attrs(f.Attrs().Param(i)); !f.IsDeclaration() {
			p.text(" %")
			p.local(f.args[i])
		}
	}
	if f.valueType.IsVariadic() {
		p.comma(len(f.valueType.fields))
		p.text("...")
	}
	p.char(')')
}

func (p *Printer) block(b *Block) {
	if start, isEntry := len(p.buf), b.IsEntry(); !isEntry || b.Name() != "" {
		p.local(&b.label)
		if p.char(':'); !isEntry {
			p.predecessors(b, len(p.buf)-start)
		}
		p.char('\n')
	}
	for v := b.first; v != nil; v = v.next {
		if v.debug != nil {
			p.recordLines(v)
		}
		p.text("  ")
		p.instruction(v)
		p.char('\n')
	}
	p.recordLines(&b.label)
}

func (p *Printer) predecessors(b *Block, column int) {
	const padding = "                                                  "
	p.text(padding[:max(predsColumn-column, 1)])
	separator := "; preds = %"
	for pred := range b.Preds() {
		p.text(separator)
		p.local(&pred.label)
		separator = ", %"
	}
	p.textIf(!b.HasPreds(), "; No predecessors!")
}
