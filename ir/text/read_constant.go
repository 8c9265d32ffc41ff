package text

import (
	"math/big"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
)

func (p *parser) typedConstant() *ir.Value { return p.constant(p.typ()) }

// constant reads a constant that must have type t.
func (p *parser) constant(t *ir.Type) *ir.Value {
	at := p.pos
	var v *ir.Value
	switch c := p.peek(); {
	case c == '@':
		v = p.globalReference()
	case classOf[c]&isDigit != 0 || c == '-' || c == '+':
		return p.number(t)
	case c == '%':
		p.fail("a constant cannot use a local value")
	case t.Kind() == ir.FuncType || t.Kind() == ir.LabelType || t.Kind() == ir.MetadataType || t.IsVoid():
		p.fail("there are no constants of type " + t.String())
	case c == '[' || c == '{' || c == '<':
		p.nest()
		v = p.aggregate(t)
		p.depth--
	default:
		v = p.keywordConstant(t)
	}
	p.requireType(v, t, at)
	return v
}

func (p *parser) requireType(v *ir.Value, t *ir.Type, at int) {
	if v.Type() != t {
		p.failAt(at, "this value has type '"+v.Type().String()+"' but '"+t.String()+"' is expected")
	}
}

func (p *parser) globalReference() *ir.Value {
	at := p.pos
	n := p.name('@')
	g := p.lookupGlobal(n)
	if g == nil {
		p.failAt(at, "use of undefined value "+n.spelt('@'))
	}
	return g.Value()
}

func (r *reader) lookupGlobal(n name) *ir.Global {
	if n.text == "" {
		return r.numberedGlobals[n.number]
	}
	return r.module.Lookup(n.text)
}

func (p *parser) number(t *ir.Type) *ir.Value {
	if t.IsFloat() {
		return ir.ConstAPFloat(t, p.float(t))
	}
	if !t.IsInt() {
		p.fail("a number cannot have type " + t.String())
	}
	return ir.ConstAPInt(t, p.integer(t.Width()))
}

// integer reads an integer, which wraps if it is too wide.
func (p *parser) integer(width int) apint.Int {
	start := p.pos
	if p.peek() == '-' {
		start++
	}
	n, end, _ := p.digitsAt(start)
	if end == start || end-start > 18 || classOf[p.byteAt(end)]&inName != 0 {
		return apint.FromBig(width, p.bigInteger())
	}
	if start > p.pos {
		n = -n
	}
	p.moveTo(end)
	return apint.NewSigned(width, int64(n))
}

// bigInteger reads a decimal integer, or a hexadecimal one after u0x or s0x.
func (p *parser) bigInteger() *big.Int {
	literal := p.src[p.pos:p.runEnd(p.pos, inName)]
	p.require(len(literal) <= ir.MaxIntWidth/3, p.pos, "the integer is wider than any integer type")
	digits, base := literal, 10
	if strings.HasPrefix(literal, "u0x") || strings.HasPrefix(literal, "s0x") {
		digits, base = literal[len("u0x"):], 16
	}
	n, ok := new(big.Int).SetString(digits, base)
	p.require(ok, p.pos, "expected an integer")
	if literal[0] == 's' && n.Sign() > 0 { // the highest bit that is set is the sign
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	p.skip(literal)
	return n
}

func (p *parser) float(t *ir.Type) apfloat.Float {
	end := p.runEnd(p.pos+1, inName)
	if p.byteAt(end) == '+' {
		end = p.runEnd(end+1, isDigit)
	}
	x, err := apfloat.Parse(t.Format(), p.src[p.pos:end])
	if err != nil {
		p.fail(err.Error())
	}
	p.moveTo(end)
	return x
}

func (p *parser) keywordConstant(t *ir.Type) *ir.Value {
	at := p.pos
	word := p.word()
	switch word {
	case "true", "false":
		return p.m.Bool(word == "true")
	case "null":
		p.require(t.IsPointer(), at, "null must have a pointer type")
		return ir.Zero(t)
	case "none":
		return ir.Zero(p.m.Token())
	case "undef":
		p.require(t.IsFirstClass(), at, "undef cannot have this type")
		return ir.Undef(t)
	case "poison":
		p.require(t.IsFirstClass(), at, "poison cannot have this type")
		return ir.Poison(t)
	case "zeroinitializer":
		hasZero := t.IsFirstClass() && (t.Kind() != ir.TargetType || t.TargetProperties().HasZero)
		p.require(hasZero && t.Kind() != ir.AMXType, at, "zeroinitializer cannot have this type")
		return ir.Zero(t)
	case "c":
		return p.m.ConstString(p.quoted())
	case "blockaddress":
		return p.blockAddress()
	case "dso_local_equivalent":
		v := p.globalReference()
		g, _ := v.AsGlobal()
		p.require(g.ValueType().Kind() == ir.FuncType, at, "dso_local_equivalent needs a function, an alias of one or an ifunc")
		return ir.DSOLocalEquivalent(v)
	case "no_cfi":
		return ir.NoCFI(p.globalReference())
	}
	if strings.HasPrefix(word, "u0x") || strings.HasPrefix(word, "s0x") {
		p.pos = at
		return p.number(t)
	}
	p.nest()
	v := p.constantExpression(word, t, at)
	p.depth--
	return v
}

func (p *parser) aggregate(t *ir.Type) *ir.Value {
	at := p.pos
	packed := p.accept('<') && p.peek() == '{'
	kind, closer := ir.VectorType, byte('>')
	if p.src[at] == '[' {
		kind, closer = ir.ArrayType, ']'
		p.expect('[')
	} else if p.accept('{') {
		kind, closer = ir.StructType, '}'
	}
	if t.Kind() != kind || t.IsPacked() != packed || t.IsOpaque() || kind == ir.VectorType && t.IsScalable() {
		p.failAt(at, "this constant does not have the form of type "+t.String())
	}
	if t.HoldsData() {
		if v := p.dataElements(t); v != nil {
			return v
		}
	}
	base := len(p.valueStack)
	for i := 0; p.more(i, closer); i++ {
		elemAt := p.pos
		elem, want := p.typedConstant(), t.ElemAt(uint64(i))
		p.require(want != nil, elemAt, "the constant has more elements than its type")
		p.requireType(elem, want, elemAt)
		p.valueStack = append(p.valueStack, elem)
	}
	if packed {
		p.expect('>')
	}
	elems := p.valueStack[base:]
	p.valueStack = p.valueStack[:base]
	p.require(uint64(len(elems)) == t.Len(), at, "the constant has fewer elements than its type")
	if kind == ir.ArrayType && len(elems) == 0 {
		return ir.Poison(t)
	}
	return ir.ConstAggregate(t, elems...)
}

// dataElements reads the rest of an array of plain numbers without making a constant of each. If it
// is anything else, it reads nothing and returns nil.
func (p *parser) dataElements(t *ir.Type) *ir.Value {
	start, elem := p.pos, t.Elem()
	var data []byte
	count := 0
	for ; p.more(count, ']'); count++ {
		if p.typ() != elem || !p.atDigit() && p.peek() != '-' {
			p.pos = start
			return nil
		}
		var bits uint64
		if elem.IsFloat() {
			bits, _ = p.float(elem).Bits()
		} else {
			bits = p.integer(elem.Width()).Uint64()
		}
		data = t.AppendDataElem(data, bits)
	}
	if uint64(count) != t.Len() || count == 0 {
		p.pos = start
		return nil
	}
	return ir.ConstData(t, string(data))
}
