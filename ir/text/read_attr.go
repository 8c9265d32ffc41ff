package text

import (
	"math"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

func (r *reader) readAttrGroups() {
	r.inOrder(attrGroupEntity, func(p *parser) {
		p.expectWord("attributes")
		at := p.pos
		id := p.name('#').number
		p.expect('=')
		p.expect('{')
		p.require(p.peek() != '#', p.pos, "an attribute group cannot refer to another")
		set := p.funcAttrs(true)
		p.expect('}')
		p.require(set != nil, at, "the attribute group is empty")
		r.attrGroups[id] = r.attrGroups[id].With(p.m, set.All()...)
	})
}

// valueAttrs reads the attributes of a parameter or result.
func (p *parser) valueAttrs(place ir.AttrPlace) *ir.AttrSet {
	if c := p.peek(); c == '%' || c == '@' || c == ',' || c == ')' {
		return nil
	}
	p.attrs = p.attrs[:0]
	for {
		at, word := p.pos, p.peekWord()
		if kind := p.keywords.find(word).attr; kind != ir.AttrInvalid {
			if !kind.FitsOn(place) {
				p.failAt(at, "the attribute "+word+" does not apply to a parameter or result here")
			}
			p.skip(word)
			p.attrs = append(p.attrs, p.attrArguments(kind, false))
		} else if p.peek() == '"' {
			p.attrs = append(p.attrs, p.stringAttr())
		} else if word == "nocapture" && place != ir.OnResult {
			p.skip(word)
			p.attrs = append(p.attrs, ir.CaptureInfo(0).Attr())
		} else {
			return p.internAttrs()
		}
	}
}

func (p *parser) internAttrs() *ir.AttrSet {
	if len(p.attrs) != 1 || p.attrs[0].Kind().Form() != ir.AttrIsFlag {
		return p.m.AttrSet(p.attrs...)
	}
	cached := &p.flagSets[p.attrs[0].Kind()]
	if *cached == nil {
		*cached = p.m.AttrSet(p.attrs...)
	}
	return *cached
}

// oldMemoryAttr returns what a function attribute from before memory(…) allows.
func oldMemoryAttr(word string) (ir.MemoryEffects, bool) {
	const both = ir.Mod | ir.Ref
	switch word {
	case "readnone":
		return ir.NoMemory, true
	case "readonly":
		return ir.ReadMemory, true
	case "writeonly":
		return ir.WriteMemory, true
	case "argmemonly":
		return both.On(ir.ArgMem), true
	case "inaccessiblememonly":
		return both.On(ir.InaccessibleMem), true
	case "inaccessiblemem_or_argmemonly":
		return both.On(ir.ArgMem) | both.On(ir.InaccessibleMem), true
	}
	return 0, false
}

// funcAttrs reads the attributes of a function, call or variable, or the inside of a group. As in
// LLVM, a group that is not defined is empty, and an alignment is taken for the caller to move.
func (p *parser) funcAttrs(inGroup bool) *ir.AttrSet {
	var groups *ir.AttrSet
	memory := ir.AnyMemory
	for p.attrs = p.attrs[:0]; ; {
		at, word := p.pos, p.peekWord()
		if p.peek() == '#' && classOf[p.byteAt(at+1)]&isDigit != 0 {
			if group := p.attrGroups[p.name('#').number]; groups == nil {
				groups = group
			} else {
				groups = groups.With(p.m, group.All()...)
			}
		} else if p.peek() == '"' {
			p.attrs = append(p.attrs, p.stringAttr())
		} else if allowed, ok := oldMemoryAttr(word); ok {
			p.skip(word)
			memory &= allowed
		} else if kind := p.keywords.find(word).attr; kind != ir.AttrInvalid {
			if !kind.FitsOn(ir.OnFunc) && kind != ir.AttrAlign {
				p.failAt(at, "the attribute "+word+" does not apply to a function")
			}
			p.skip(word)
			p.attrs = append(p.attrs, p.attrArguments(kind, inGroup))
		} else {
			break
		}
	}
	if memory != ir.AnyMemory {
		p.attrs = append(p.attrs, memory.Attr())
	}
	if len(p.attrs) == 0 {
		return groups
	}
	return p.m.AttrSet(append(p.attrs, groups.All()...)...)
}

func (p *parser) stringAttr() ir.Attr {
	key := p.quoted()
	if p.accept('=') {
		return ir.StringAttr(key, p.quoted())
	}
	return ir.StringAttr(key, "")
}

// alignment reads a number of bytes.
func (p *parser) alignment() ir.Align {
	at := p.pos
	n := p.unsigned(uint64(ir.MaxAlign))
	p.require(n != 0 && n&(n-1) == 0, at, "the alignment is not a power of two")
	return ir.Align(n)
}

// attrArguments reads what follows an attribute's keyword.
func (p *parser) attrArguments(kind ir.AttrKind, inGroup bool) ir.Attr {
	const asynchronous = 2
	switch {
	case kind.Form() == ir.AttrIsFlag:
		return kind.Attr()
	case inGroup && (kind == ir.AttrAlign || kind == ir.AttrAlignStack):
		p.expect('=')
		return kind.Of(uint64(p.alignment()))
	case kind == ir.AttrAlign && p.peek() != '(':
		return kind.Of(uint64(p.alignment()))
	case kind == ir.AttrUWTable && p.peek() != '(':
		return kind.Of(asynchronous)
	}
	p.expect('(')
	a := p.attrInParentheses(kind)
	p.expect(')')
	return a
}

func (p *parser) attrInParentheses(kind ir.AttrKind) ir.Attr {
	at := p.pos
	switch kind {
	case ir.AttrAlign, ir.AttrAlignStack:
		return kind.Of(uint64(p.alignment()))
	case ir.AttrDereferenceable, ir.AttrDereferenceableOrNull:
		n := p.unsigned(math.MaxUint64)
		p.require(n != 0, at, "the number of dereferenceable bytes cannot be zero")
		return kind.Of(n)
	case ir.AttrUWTable:
		if p.acceptWord("sync") {
			return kind.Of(1)
		}
		p.expectWord("async")
		return kind.Of(2)
	case ir.AttrAllocSize:
		size, count := int(p.uint32()), -1
		if p.accept(',') {
			count = int(p.uint32())
		}
		p.require(size != count, at, "allocsize cannot name one parameter twice")
		return ir.AllocSizeAttr(size, count)
	case ir.AttrVScaleRange:
		least := p.uint32()
		if p.accept(',') {
			return ir.VScaleRangeAttr(least, p.uint32())
		}
		return ir.VScaleRangeAttr(least, least)
	case ir.AttrAllocKind:
		return kind.Of(uint64(p.allocKind()))
	case ir.AttrMemory:
		return p.memoryEffects().Attr()
	case ir.AttrCaptures:
		return p.captureInfo().Attr()
	case ir.AttrNoFPClass:
		return kind.Of(uint64(p.fpClasses()))
	case ir.AttrRange:
		return kind.OfIntervals(p.rangeInterval())
	case ir.AttrInitializes:
		return kind.OfIntervals(p.initializedIntervals()...)
	}
	return kind.OfType(p.typ())
}

func (p *parser) allocKind() (kind ir.AllocKind) {
	at := p.pos
	for word := range strings.SplitSeq(p.quoted(), ",") {
		part, ok := ir.ParseAllocKind(word)
		p.require(ok, at, "unknown allockind")
		kind |= part
	}
	return kind
}

func (p *parser) memoryEffects() (effects ir.MemoryEffects) {
	const access = "an access kind: none, read, write or readwrite"
	for located := false; ; {
		if loc, ok := acceptKeyword(&p.cursor, ir.ParseMemoryLocation); ok {
			p.expect(':')
			effects, located = effects.With(loc, expectKeyword(&p.cursor, ir.ParseModRef, access)), true
		} else {
			p.require(!located, p.pos, "expected a memory location; the default access must come first")
			effects = expectKeyword(&p.cursor, ir.ParseModRef, "a memory location or "+access).Everywhere()
		}
		if !p.accept(',') {
			return effects
		}
	}
}

func (p *parser) captureInfo() ir.CaptureInfo {
	var other, result ir.Captures
	current, count := &other, 0
	for first := true; first || p.accept(','); first = false {
		at := p.pos
		if p.acceptWord("ret") {
			p.require(current == &other, at, "duplicate 'ret' location")
			p.expect(':')
			current, count = &result, 0
		}
		part := expectKeyword(&p.cursor, ir.ParseCaptures, "none, address, address_is_null, provenance or read_provenance")
		p.require(count == 0 || part != ir.CapturesNone && *current != ir.CapturesNone, at, "'none' cannot go with another component")
		*current, count = *current|part, count+1
	}
	if current == &other {
		result = other
	}
	return ir.Capturing(other, result)
}

func (p *parser) fpClasses() (classes ir.FPClass) {
	if at := p.pos; p.atDigit() {
		classes = ir.FPClass(p.unsigned(uint64(ir.FPAll)))
		p.require(classes != 0, at, "nofpclass needs at least one class")
		return classes
	}
	for classes == 0 || p.peek() != ')' {
		classes |= expectKeyword(&p.cursor, ir.ParseFPClass, "a floating-point class")
	}
	return classes
}

func (p *parser) rangeInterval() ir.Interval {
	at := p.pos
	t := p.typ()
	p.require(t.IsInt(), at, "a range must have an integer type")
	r := p.interval(t.Width())
	p.require(!r.Lo.Eq(r.Hi) || r.Lo.IsZero(), at, "a range with equal bounds must be the empty one, from 0 to 0")
	return r
}

// interval reads two integers that fit a width.
func (p *parser) interval(width int) ir.Interval {
	bound := func() apint.Int {
		at := p.pos
		n := p.bigInteger()
		x := apint.FromBig(width, n)
		p.require(x.Big().Cmp(n) == 0 || x.BigUnsigned().Cmp(n) == 0, at, "the integer is too large for its type")
		return x
	}
	lo := bound()
	p.expect(',')
	return ir.Interval{Lo: lo, Hi: bound()}
}

func (p *parser) initializedIntervals() (intervals []ir.Interval) {
	for len(intervals) == 0 || p.accept(',') {
		at := p.pos
		p.expect('(')
		r := p.interval(64)
		p.expect(')')
		ordered := r.Lo.Slt(r.Hi) && (len(intervals) == 0 || intervals[len(intervals)-1].Hi.Slt(r.Lo))
		p.require(ordered, at, "the ranges must be in order, apart, and not empty")
		intervals = append(intervals, r)
	}
	return intervals
}
