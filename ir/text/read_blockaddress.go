package text

import (
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
)

// A blockaddress may name a block of a body that another worker is reading, so it is bound at the end.

type blockKey struct {
	function *ir.Function
	label    name
}

type blockAddress struct {
	value *ir.Value
	at    int // of its first mention
}

func (p *parser) blockAddress() *ir.Value {
	p.expect('(')
	at := p.pos
	key := p.blockOfFunction()
	p.expect(')')
	p.mu.Lock()
	defer p.mu.Unlock()
	address := p.blockAddresses[key]
	if address == nil {
		address = &blockAddress{private.IR.NewUnboundAddress(key.function), at}
		p.blockAddresses[key] = address
	}
	address.at = min(address.at, at)
	return address.value
}

// blockOfFunction reads "@function, %block".
func (p *parser) blockOfFunction() blockKey {
	at := p.pos
	f, ok := p.globalReference().AsFunction()
	p.require(ok, at, "expected the name of a function")
	p.expect(',')
	return blockKey{f, p.name('%')}
}

func (r *reader) bindBlockAddresses() {
	functions := map[*ir.Function]bool{}
	for key := range r.blockAddresses {
		functions[key.function] = true
	}
	blocks := r.blocksOf(func(f *ir.Function) bool { return functions[f] })
	for key, address := range r.blockAddresses {
		if b := blocks[key]; b != nil {
			private.IR.BindAddress(b, address.value)
		} else {
			r.report(address.at, "the function has no block "+key.label.spelt('%'))
		}
	}
}

// blocksOf returns the blocks of some functions by the labels that they had in the text.
func (r *reader) blocksOf(wanted func(*ir.Function) bool) map[blockKey]*ir.Block {
	blocks := map[blockKey]*ir.Block{}
	for i := range r.heads {
		head := &r.heads[i]
		if head.function == nil || !wanted(head.function) {
			continue
		}
		numbers := head.blockNumbers
		for b := range head.function.Blocks() {
			label := name{text: b.Name()}
			if label.text == "" {
				label.number, numbers = numbers[0], numbers[1:]
			}
			blocks[blockKey{head.function, label}] = b
		}
	}
	return blocks
}
