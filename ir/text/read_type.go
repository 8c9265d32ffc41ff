package text

import (
	"math"
	"slices"
	"strconv"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
)

// A typeDefinition is read when it is first needed, so that a type's parts have their sizes before it.
type typeDefinition struct {
	at      int
	body    span
	typ     *ir.Type // nil for another name of a type that is no struct, until it is read
	started bool
	done    bool
	// reentered says that it was named within itself, which is fine only behind an old-style pointer.
	reentered bool
}

func (r *reader) readTypes() {
	var order []*typeDefinition
	r.inOrder(typeEntity, func(p *parser) {
		def := &typeDefinition{at: p.pos}
		n := p.name('%')
		p.expect('=')
		p.expectWord("type")
		if r.types[n] != nil {
			p.failAt(def.at, "redefinition of type "+n.spelt('%'))
		}
		def.body = span{int32(p.pos), int32(len(p.src))}
		if p.accept('<'); p.peek() == '{' || p.peekWord() == "opaque" {
			def.typ = p.m.NewStruct(n.text)
		}
		r.types[n], order, p.pos = def, append(order, def), len(p.src)
	})
	for _, def := range order {
		if r.err == nil && !def.started {
			r.parsers[0].within(def.body, func() { r.parsers[0].define(def) })
		}
	}
}

func (p *parser) define(def *typeDefinition) {
	outer := p.cursor
	p.cursor, def.started = cursor{p.text[:def.body.end], int(def.body.start)}, true
	p.nest()
	if def.typ == nil {
		def.typ = p.anyType()
	} else if !p.acceptWord("opaque") {
		base := len(p.typeStack)
		packed := p.pushFields()
		fields := p.typeStack[base:]
		if def.reentered && contains(fields, def.typ, map[*ir.Type]bool{}) {
			p.failAt(def.at, "the struct type "+def.typ.String()+" contains itself")
		}
		def.typ.SetBody(packed, fields...)
		p.typeStack = p.typeStack[:base]
	}
	p.require(def.typ.Depth() <= ir.MaxNesting, def.at, tooDeep)
	p.expectEnd()
	p.depth--
	p.cursor, def.done = outer, true
}

func contains(types []*ir.Type, wanted *ir.Type, seen map[*ir.Type]bool) bool {
	return slices.ContainsFunc(types, func(t *ir.Type) bool {
		if t == wanted || t == nil || seen[t] {
			return t == wanted
		}
		seen[t] = true
		return contains(t.Fields(), wanted, seen) || contains([]*ir.Type{t.Elem()}, wanted, seen)
	})
}

func (p *parser) namedType() *ir.Type {
	at := p.pos
	n := p.name('%')
	def := p.types[n]
	switch {
	case def == nil:
		p.failAt(at, "use of undefined type "+n.spelt('%'))
	case def.done, def.typ != nil && p.peek() == '*':
	case !def.started:
		p.define(def)
	default:
		p.require(def.typ != nil, at, "only a struct type can be recursive")
		def.reentered = true
	}
	return def.typ
}

// typ reads any type but void.
func (p *parser) typ() *ir.Type {
	at := p.pos
	t := p.anyType()
	p.require(!t.IsVoid(), at, "void is allowed only as the result of a function")
	return t
}

func (p *parser) anyType() *ir.Type {
	t := p.baseType()
	if c := p.peek(); c == '(' || c == '*' || c == 'a' {
		return p.typeSuffixes(t)
	}
	return t
}

// typeSuffixes reads parameter lists, and the stars of the typed pointers that old text has.
func (p *parser) typeSuffixes(t *ir.Type) *ir.Type {
	for {
		at := p.pos
		if p.peek() == '(' {
			t = p.functionType(t)
			continue
		}
		addrSpace := p.addrSpace(0)
		if !p.accept('*') {
			p.pos = at
			return t
		}
		p.require(t.Kind() > ir.TokenType, at, "there are no pointers to this type: use ptr")
		t = p.m.PtrIn(addrSpace)
	}
}

func (p *parser) baseType() *ir.Type {
	switch p.peek() {
	case 'i':
		if width, end, ok := p.digitsAt(p.pos + 1); end > p.pos+1 {
			if !ok || width == 0 || width > ir.MaxIntWidth {
				p.fail("an integer's width must be from 1 to " + strconv.Itoa(ir.MaxIntWidth))
			}
			p.moveTo(end)
			return p.m.Int(int(width))
		}
	case '%':
		return p.namedType()
	case '[', '<', '{':
		at := p.pos
		p.nest()
		t := p.compositeType()
		p.depth--
		p.require(t.Depth() <= ir.MaxNesting, at, tooDeep)
		return t
	}
	at := p.pos
	switch p.word() {
	case "ptr":
		t := p.m.PtrIn(p.addrSpace(0))
		p.require(p.peek() != '*', p.pos, "ptr* is not valid: use ptr")
		return t
	case "void":
		return p.m.Void()
	case "label":
		return p.m.Label()
	case "metadata":
		return p.m.MetadataType()
	case "token":
		return p.m.Token()
	case "half":
		return p.m.Float(apfloat.Half)
	case "bfloat":
		return p.m.Float(apfloat.BFloat)
	case "float":
		return p.m.Float(apfloat.Single)
	case "double":
		return p.m.Float(apfloat.Double)
	case "x86_fp80":
		return p.m.Float(apfloat.X87)
	case "fp128":
		return p.m.Float(apfloat.Quad)
	case "ppc_fp128":
		return p.m.Float(apfloat.DoubleDouble)
	case "x86_amx":
		return p.m.AMX()
	case "target":
		return p.targetType()
	}
	p.failAt(at, "expected a type")
	return nil
}

// addrSpace reads an optional addrspace(…).
func (p *parser) addrSpace(otherwise uint32) uint32 {
	if !p.acceptWord("addrspace") {
		return otherwise
	}
	p.expect('(')
	var addrSpace uint32
	if at := p.pos; p.peek() == '"' {
		var ok bool
		addrSpace, ok = p.m.Layout().AddrSpaceNamed(p.quoted())
		p.require(ok, at, "the data layout has no address space of this name")
	} else {
		addrSpace = uint32(p.unsigned(ir.MaxAddrSpace))
	}
	p.expect(')')
	return addrSpace
}

func (p *parser) compositeType() *ir.Type {
	start := p.pos
	if p.accept('[') {
		n := p.unsigned(math.MaxUint64)
		p.expectWord("x")
		elem := p.elementType(ir.ArrayType)
		p.expect(']')
		return ir.ArrayOf(elem, n)
	}
	if p.accept('<') && p.peek() != '{' {
		return p.vectorType()
	}
	p.pos = start
	base := len(p.typeStack)
	literal := p.m.Struct
	if p.pushFields() {
		literal = p.m.PackedStruct
	}
	t := literal(p.typeStack[base:]...)
	p.typeStack = p.typeStack[:base]
	return t
}

func (p *parser) vectorType() *ir.Type {
	vectorOf := ir.VectorOf
	if p.acceptWord("vscale") {
		p.expectWord("x")
		vectorOf = ir.ScalableVectorOf
	}
	at := p.pos
	n := p.uint32()
	p.require(n > 0, at, "a vector needs at least one element")
	p.expectWord("x")
	elem := p.elementType(ir.VectorType)
	p.expect('>')
	return vectorOf(elem, int(n))
}

func (p *parser) elementType(of ir.TypeKind) *ir.Type {
	at := p.pos
	t := p.typ()
	p.require(of.CanHold(t), at, "this type cannot be an element here")
	return t
}

// pushFields reads { … } or <{ … }> onto the type stack.
func (p *parser) pushFields() (packed bool) {
	packed = p.accept('<')
	p.expect('{')
	for i := 0; p.more(i, '}'); i++ {
		field := p.elementType(ir.StructType)
		p.typeStack = append(p.typeStack, field)
	}
	if packed {
		p.expect('>')
	}
	return packed
}

func (p *parser) functionType(result *ir.Type) *ir.Type {
	p.requireResultType(result, p.pos)
	p.nest()
	p.expect('(')
	base, variadic := len(p.typeStack), false
	for i := 0; p.more(i, ')'); i++ {
		if variadic = p.acceptEllipsis(); variadic {
			p.expect(')')
			break
		}
		p.pushParamType()
	}
	p.depth--
	return p.popSignature(result, base, variadic)
}

func (p *parser) requireResultType(t *ir.Type, at int) {
	kind := t.Kind()
	p.require(kind != ir.FuncType && kind != ir.LabelType && kind != ir.MetadataType, at, "a function cannot return this type")
}

func (p *parser) pushParamType() {
	at := p.pos
	t := p.typ()
	p.require(t.Kind() != ir.FuncType && t.Kind() != ir.LabelType, at, "a parameter cannot have this type")
	p.typeStack = append(p.typeStack, t)
}

// popSignature returns the function type whose parameters are on the type stack from base on.
func (p *parser) popSignature(result *ir.Type, base int, variadic bool) *ir.Type {
	params := p.typeStack[base:]
	p.typeStack = p.typeStack[:base]
	if variadic {
		return ir.VariadicFuncOf(result, params...)
	}
	return ir.FuncOf(result, params...)
}

// targetTypeShapes has the numbers of type and integer parameters that some target types must have.
var targetTypeShapes = map[string][2]int{
	"aarch64.svcount": {0, 0}, "riscv.vector.tuple": {1, 1}, "amdgcn.named.barrier": {0, 1},
}

func (p *parser) targetType() *ir.Type {
	at := p.pos
	p.nest()
	p.expect('(')
	typeName := p.quoted()
	var types []*ir.Type
	var ints []uint32
	for p.accept(',') {
		if p.atDigit() || len(ints) > 0 {
			ints = append(ints, p.uint32())
		} else {
			types = append(types, p.anyType())
		}
	}
	p.expect(')')
	p.depth--
	if shape, fixed := targetTypeShapes[typeName]; fixed && shape != [2]int{len(types), len(ints)} {
		p.failAt(at, "the type "+typeName+" takes "+strconv.Itoa(shape[0])+" types and "+strconv.Itoa(shape[1])+" integers")
	}
	return p.m.TargetExt(typeName, types, ints)
}
