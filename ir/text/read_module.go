package text

import (
	"cmp"
	"strings"

	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/target"
)

// readModuleProperties reads the source file name, the target, module-level assembly and comdats.
func (r *reader) readModuleProperties() {
	m := r.module
	comdats := len(r.entities[comdatEntity])
	r.comdats = make(map[string]*ir.Comdat, comdats)
	private.IR.ReserveComdats(m, comdats)
	var layout string
	var layoutAt int
	var asm strings.Builder
	r.inOrder(propertyEntity, func(p *parser) {
		switch word := p.word(); {
		case word == "source_filename":
			p.expect('=')
			m.SourceFilename = p.quoted()
		case word == "module":
			p.expectWord("asm")
			if asm.WriteString(p.quoted()); asm.Len() > 0 && !strings.HasSuffix(asm.String(), "\n") {
				asm.WriteByte('\n')
			}
		case p.acceptWord("triple"):
			p.expect('=')
			m.Triple = p.quoted()
		case p.acceptWord("datalayout"):
			p.expect('=')
			layoutAt = p.pos
			layout = p.quoted()
		default:
			p.fail("expected 'triple' or 'datalayout'")
		}
	})
	m.Asm, m.Triple = asm.String(), cmp.Or(r.options.Triple, m.Triple)
	if layout = cmp.Or(r.options.DataLayout, layout); layout == "" {
		layout = target.Parse(m.Triple).DataLayout()
	}
	if parsed, err := ir.ParseDataLayout(layout); err != nil {
		r.report(layoutAt, err.Error())
	} else {
		m.SetLayout(parsed)
	}
	r.inOrder(comdatEntity, (*parser).comdatDefinition)
}

func (p *parser) comdatDefinition() {
	at := p.pos
	n := p.comdatName()
	p.expect('=')
	p.expectWord("comdat")
	if p.comdats[n] != nil {
		p.failAt(at, "redefinition of comdat '$"+n+"'")
	}
	p.comdats[n] = p.m.Comdat(n)
	p.comdats[n].Selection = expectKeyword(&p.cursor, ir.ParseComdatSelection, "a comdat selection kind")
}

func (p *parser) comdatName() string {
	at := p.pos
	n := p.name('$')
	p.require(n.text != "" || n.number == nextNumber, at, "expected a comdat name")
	return n.text
}
