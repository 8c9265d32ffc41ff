package text

import (
	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/internal/intern"
	"github.com/ir-opt/iropt/internal/slab"
	"github.com/ir-opt/iropt/ir"
)

// A mention is a name and where it stands.
type mention struct {
	name
	at int
}

// functionBody is the state of reading one body. Its storage is reused for the next.
type functionBody struct {
	function *ir.Function
	next     uint32 // the least number that the next unnamed value may have

	// A value that is used before it is defined is a placeholder, or a block that has no place yet.
	numbered   []*ir.Value
	denseLimit uint32 // numbers from here on go to named, so that memory follows the text's size
	named      localTable
	forward    []mention
	unresolved int

	parameters   []mention
	blockNumbers []uint32
	numberLists  slab.Slab[uint32]
}

// A localTable maps names to values. Slots of earlier functions count as empty.
type localTable struct {
	slots      []localSlot
	count      int
	generation uint32
}

type localSlot struct {
	name       name
	generation uint32
	value      *ir.Value
}

func (t *localTable) slot(n name) **ir.Value {
	if 2*t.count >= len(t.slots) {
		t.grow()
	}
	mask := uint64(len(t.slots) - 1)
	for i := intern.MixString(uint64(n.number), n.text); ; i++ {
		slot := &t.slots[i&mask]
		if slot.generation != t.generation {
			*slot = localSlot{name: n, generation: t.generation}
			t.count++
			return &slot.value
		}
		if slot.name == n {
			return &slot.value
		}
	}
}

func (t *localTable) grow() {
	old := t.slots
	t.slots, t.count = make([]localSlot, max(2*len(old), 256)), 0
	for _, slot := range old {
		if slot.generation == t.generation {
			*t.slot(slot.name) = slot.value
		}
	}
}

// slot returns where the value of that name is kept, until the next call.
func (b *functionBody) slot(n name) **ir.Value {
	if n.text != "" || n.number >= b.denseLimit {
		return b.named.slot(n)
	}
	for int(n.number) >= len(b.numbered) {
		b.numbered = append(b.numbered, nil)
	}
	return &b.numbered[n.number]
}

func (p *parser) beginLocals(head *globalHead) {
	b := &p.body
	b.function, b.next, b.unresolved = head.function, 0, 0
	b.numbered, b.forward, b.blockNumbers = b.numbered[:0], b.forward[:0], b.blockNumbers[:0]
	b.denseLimit = uint32(len(p.src)-p.pos)/4 + uint32(len(head.function.Args()))
	b.named.generation++
	b.named.count = 0
	numbers := head.argNumbers
	for _, arg := range head.function.Args() {
		parameter := mention{name{text: arg.Name()}, int(arg.Pos()) - 1}
		if parameter.text == "" {
			if parameter.number = nextNumber; numbers != nil {
				parameter.number, numbers = numbers[0], numbers[1:]
			}
		}
		p.defineValue(parameter, arg)
	}
}

func (p *parser) endLocals(head *globalHead) {
	b := &p.body
	if b.unresolved > 0 {
		for _, use := range b.forward {
			if isForward(*b.slot(use.name)) {
				p.failAt(use.at, "use of undefined value "+use.spelt('%'))
			}
		}
	}
	head.blockNumbers = b.numberLists.Copy(b.blockNumbers)
}

func isForward(v *ir.Value) bool {
	if b, ok := v.AsBlock(); ok {
		return !b.IsPlaced()
	}
	return v.Op() == ir.OpPlaceholder
}

// takeNumber returns the number of an unnamed value, which may skip numbers but not go back.
func (p *parser) takeNumber(next *uint32, m mention) uint32 {
	if m.number == nextNumber {
		m.number = *next
	} else if m.number < *next {
		p.failAt(m.at, "the value must be numbered "+name{number: *next}.spelt('%')+" or higher")
	}
	*next = m.number + 1
	return m.number
}

// defining returns the slot that a definition fills, which is empty or has a forward reference of type t.
func (p *parser) defining(m *mention, t *ir.Type) **ir.Value {
	if m.text == "" {
		m.number = p.takeNumber(&p.body.next, *m)
	}
	slot := p.body.slot(m.name)
	if earlier := *slot; earlier != nil {
		if !isForward(earlier) {
			p.failAt(m.at, "redefinition of local value "+m.spelt('%'))
		}
		if earlier.Type() != t {
			p.failAt(m.at, m.spelt('%')+" has type '"+t.String()+"' but was used as '"+earlier.Type().String()+"'")
		}
		p.body.unresolved--
	}
	return slot
}

func (p *parser) defineValue(m mention, v *ir.Value) {
	slot := p.defining(&m, v.Type())
	if placeholder := *slot; placeholder != nil {
		placeholder.ReplaceAllUsesWith(v)
	}
	if *slot = v; m.text != "" {
		v.SetName(m.text)
	}
}

func (p *parser) defineBlock(m mention) *ir.Block {
	slot := p.defining(&m, p.m.Label())
	if *slot == nil {
		*slot = p.body.function.NewUnplacedBlock(m.text).Label()
	}
	if m.text == "" {
		p.body.blockNumbers = append(p.body.blockNumbers, m.number)
	}
	b, _ := (*slot).AsBlock()
	b.Label().SetPos(position(m.at))
	b.MoveBefore(nil)
	return b
}

// local reads a use of a local value of type t.
func (p *parser) local(t *ir.Type) *ir.Value {
	at := p.pos
	n := p.name('%')
	slot := p.body.slot(n)
	if v := *slot; v != nil {
		if v.Type() != t {
			p.failAt(at, n.spelt('%')+" has type '"+v.Type().String()+"' but '"+t.String()+"' is expected")
		}
		return v
	}
	if t.Kind() == ir.LabelType {
		*slot = p.body.function.NewUnplacedBlock(n.text).Label()
	} else {
		p.require(t.IsFirstClass(), at, "a value cannot have this type")
		*slot = ir.NewPlaceholder(t)
	}
	p.body.forward = dense.Append(p.body.forward, mention{n, at})
	p.body.unresolved++
	return *slot
}

// value reads an operand of type t.
func (p *parser) value(t *ir.Type) *ir.Value {
	if p.peek() == '%' {
		return p.local(t)
	}
	return p.constant(t)
}

func (p *parser) typedValue() *ir.Value { return p.value(p.typ()) }

// nextValue reads a comma and a typed value.
func (p *parser) nextValue() *ir.Value {
	p.expect(',')
	return p.typedValue()
}

// target reads "label %name".
func (p *parser) target() *ir.Value {
	p.expectWord("label")
	return p.local(p.m.Label())
}

func asBlock(label *ir.Value) *ir.Block {
	b, _ := label.AsBlock()
	return b
}
