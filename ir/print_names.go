package ir

import (
	"math/bits"
	"strconv"

	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/internal/intern"
)

// LocalNames tells the arguments, blocks and instructions of one function apart, as its text and bitcode must. Those
// without a name are numbered in order. Of several with one name, the value with the lowest ID keeps it, or else the
// block with the lowest; the others get a numeric suffix. One LocalNames is meant to be reused.
type LocalNames struct {
	fn             *Function
	values, blocks []localName // by ID
	named          []*Value
	holders        []*Value // a hash table of those that keep their names
	suffixed       []string
}

// A localName is one more than a number, ownName, or below that the index of a suffixed name. Zero means none.
type localName int32

const ownName localName = -1

// Reset makes l describe f as it is now.
func (l *LocalNames) Reset(f *Function) {
	l.fn, l.named, l.suffixed = f, l.named[:0], l.suffixed[:0]
	l.values, l.blocks = dense.Zeroed(l.values, f.ValueIDLimit()), dense.Zeroed(l.blocks, f.BlockIDLimit())
	var count localName
	next := func(v *Value) localName {
		if v.nameLen != 0 {
			l.named = append(l.named, v)
			return ownName
		}
		count++
		return count
	}
	for _, arg := range f.args {
		l.values[arg.id] = next(arg)
	}
	for b := f.first; b != nil; b = b.next {
		l.blocks[b.id] = next(&b.label)
		for v := b.first; v != nil; v = v.next {
			if v.HasResult() {
				l.values[v.id] = next(v)
			}
		}
	}
	if len(l.named) > 1 {
		l.separateNames()
	}
}

func (l *LocalNames) separateNames() {
	l.holders = dense.Zeroed(l.holders, 2<<bits.Len(uint(len(l.named))))
	clashes := false
	for _, v := range l.named {
		holder := l.holder(v.Name())
		if clashes = clashes || *holder != nil; *holder == nil || hasBetterClaim(v, *holder) {
			*holder = v
		}
	}
	if !clashes {
		return
	}
	given, suffix := map[string]bool{}, 0
	for _, v := range l.named {
		if *l.holder(v.Name()) == v {
			continue
		}
		name := v.Name()
		for given[name] || *l.holder(name) != nil {
			suffix++
			name = v.Name() + strconv.Itoa(suffix)
		}
		given[name], l.suffixed = true, append(l.suffixed, name)
		*l.entry(v) = ownName - localName(len(l.suffixed))
	}
}

// holder returns the place in the hash table of the value that keeps name.
func (l *LocalNames) holder(name string) **Value {
	mask := uint64(len(l.holders) - 1)
	for i := intern.MixString(0, name); ; i++ {
		if holder := &l.holders[i&mask]; *holder == nil || (*holder).Name() == name {
			return holder
		}
	}
}

func hasBetterClaim(v, other *Value) bool {
	switch {
	case v.op != OpBlock:
		return other.op == OpBlock || v.id < other.id
	case other.op == OpBlock:
		return v.block.id < other.block.id
	}
	return false
}

func (l *LocalNames) entry(v *Value) *localName {
	if v.op == OpBlock {
		return &l.blocks[v.block.id]
	}
	return &l.values[v.id]
}

// Name returns the unique name of an argument, label or instruction of the function, or "" if it goes by a number.
func (l *LocalNames) Name(v *Value) string {
	if entry := *l.entry(v); entry < ownName {
		return l.suffixed[ownName-entry-1]
	}
	return v.Name()
}

// local writes the name or number of a local value, without its sigil.
func (p *Printer) local(v *Value) {
	f, name := v.Function(), v.Name()
	if f != nil {
		if f != p.locals.fn {
			p.locals.Reset(f)
		}
		entry := *p.locals.entry(v)
		if entry > 0 {
			p.uint(uint64(entry - 1))
			return
		}
		name = p.locals.Name(v)
	}
	if name == "" {
		p.text("<badref>")
	} else {
		p.buf = AppendName(p.buf, name)
	}
}
