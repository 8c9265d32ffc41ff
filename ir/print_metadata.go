package ir

import "github.com/ir-opt/iropt/ir/di"

// isNumbered reports whether the text of a module defines n on a line of its own. The rest is written where it is used.
func (n *Metadata) isNumbered() bool {
	return n.IsNode() && n.kind != di.Expression && n.kind != di.ArgList
}

// metadata writes n as an operand.
func (p *Printer) metadata(n *Metadata) {
	switch {
	case n == nil:
		p.text("null")
	case n.isNumbered():
		p.char('!')
		p.nodeNumber(n)
	case n.kind == di.String:
		p.char('!')
		p.quoted(n.text())
	case n.kind == di.Value:
		p.typed(n.Const())
	default:
		p.nodeBody(n)
	}
}

func (p *Printer) nodeNumber(n *Metadata) {
	if int(n.id) < len(p.slots.Nodes) && p.slots.Nodes[n.id] != 0 {
		p.uint(uint64(p.slots.Nodes[n.id] - 1))
		return
	}
	if p.whole {
		p.text("<badref>")
		return
	}
	if p.met == nil {
		p.met = map[*Metadata]int{}
	}
	if _, ok := p.met[n]; !ok {
		p.met[n] = len(p.met)
	}
	p.uint(uint64(p.met[n]))
}

func (p *Printer) metadataList(list []*Metadata) {
	for i, n := range list {
		p.comma(i)
		p.metadata(n)
	}
}

// metadataName writes the name of a list or of a kind of attachment, which escapes odd bytes and has no quotes.
func (p *Printer) metadataName(name string) {
	p.char('!')
	for i := range len(name) {
		if c := name[i]; (byteClasses[c]&bareInName != 0 || c == '$') && (i > 0 || c < '0' || c > '9') {
			p.char(c)
		} else {
			p.buf = appendEscaped(p.buf, c)
		}
	}
}

func (p *Printer) attachments(v *Value, separator string) {
	for a := v.attachments; a != nil; a = a.next {
		if p.text(separator); a.kind < numFixedMDKinds {
			p.char('!')
			p.text(fixedMDKinds[a.kind])
		} else {
			p.metadataName(v.Module().MDKindName(a.kind))
		}
		p.char(' ')
		p.metadata(a.node)
	}
}

func (p *Printer) node(n *Metadata) {
	p.textIf(n.distinct, "distinct ")
	p.nodeBody(n)
}

func (p *Printer) nodeBody(n *Metadata) {
	if p.char('!'); n.kind == di.Tuple {
		p.char('{')
		p.metadataList(n.Operands())
		p.char('}')
		return
	}
	p.text(n.kind.Name())
	switch p.char('('); n.kind {
	case di.Expression:
		p.expression(n.Ints())
	case di.ArgList:
		p.metadataList(n.Operands())
	default:
		p.fields(n)
	}
	p.char(')')
}

func (p *Printer) expression(elements []uint64) {
	end := 0
	if di.IsValidExpression(elements) {
		for at, op := range di.Operations(elements) {
			p.comma(at)
			p.buf = di.Ops.Append(p.buf, op[0])
			for i, arg := range op[1:] {
				if p.text(", "); op[0] == di.OpConvert && i == 1 {
					p.buf = di.Encodings.Append(p.buf, arg)
				} else {
					p.uint(arg)
				}
			}
			end = at + len(op)
		}
	}
	for i := end; i < len(elements); i++ {
		p.comma(i)
		p.uint(elements[i])
	}
}

func (p *Printer) fields(n *Metadata) {
	operands, ints, fields := n.Operands(), n.Ints(), n.kind.Fields()
	written := 0
	for i := range fields {
		f := &fields[i]
		if !f.Applies(ints) || !f.Always && isDefault(f, operands, ints) {
			continue
		}
		p.comma(written)
		written++
		p.text(f.Name)
		if p.text(": "); f.Class.IsOp() {
			p.operandField(n, f)
		} else {
			p.numberField(f, ints[f.Index])
		}
	}
}

func isDefault(f *di.FieldInfo, operands []*Metadata, ints []uint64) bool {
	switch {
	case !f.Class.IsOp():
		return ints[f.Index] == f.Default
	case f.Class == di.ClassList:
		return len(operands) == f.Index
	case f.Class == di.ClassSize:
		if size, ok := operands[f.Index].Uint64(); ok {
			return size == 0
		}
	}
	return operands[f.Index] == nil
}

func (p *Printer) numberField(f *di.FieldInfo, x uint64) {
	switch f.Class {
	case di.ClassUnsigned:
		p.uint(x)
	case di.ClassSigned:
		p.int(int64(x))
	case di.ClassBool:
		p.boolean(x != 0)
	default:
		p.buf = f.Enum.Append(p.buf, x)
	}
}

func (p *Printer) operandField(n *Metadata, f *di.FieldInfo) {
	operand := n.Operands()[f.Index]
	c := operand.Const()
	isInt := c != nil && c.op == OpConstInt
	switch {
	case f.Class == di.ClassString || f.Class == di.ClassText:
		p.quoted(operand.Text())
	case f.Class == di.ClassList:
		p.char('{')
		p.metadataList(n.Operands()[f.Index:])
		p.char('}')
	case f.Class == di.ClassBigInt && operand == nil:
		p.char('0')
	case isInt && (f.Class == di.ClassSize || f.Class == di.ClassBigInt && !hasSignedValues(n)):
		x, _ := c.Int()
		p.buf = x.AppendUnsigned(p.buf)
	case isInt && (f.Class == di.ClassBound || f.Class == di.ClassBigInt):
		x, _ := c.Int()
		p.buf = x.AppendSigned(p.buf)
	case f.Class == di.ClassExprBound && isSignedConstant(operand):
		p.int(int64(operand.Ints()[1]))
	default:
		p.metadata(operand)
	}
}

// hasSignedValues reports whether the wide integers of an enumerator or a fixed-point type are signed.
func hasSignedValues(n *Metadata) bool {
	if n.kind == di.Enumerator {
		return n.Int(di.FieldIsUnsigned) == 0
	}
	return n.Int(di.FieldEncoding) == di.EncodingSignedFixed
}

func isSignedConstant(n *Metadata) bool {
	e := n.Ints()
	return n.Is(di.Expression) && len(e) >= 2 && e[0] == di.OpConsts &&
		(len(e) == 2 || e[2] == di.OpStackValue && (len(e) == 3 || len(e) == 6 && e[3] == di.OpFragment))
}

// recordLines writes the debug records before v.
func (p *Printer) recordLines(v *Value) {
	for r := v.FirstRecord(); r != nil; r = r.next {
		p.text("    ")
		p.record(r)
		p.char('\n')
	}
}

func (p *Printer) record(r *Record) {
	p.char('#')
	p.text(r.Kind.String())
	if p.char('('); r.Kind != RecordLabel {
		p.recordValues(r)
		p.text(", ")
		p.recordPart(r.Variable)
		p.recordPart(r.Expression)
	} else {
		p.recordPart(r.Variable)
	}
	if r.Kind == RecordAssign {
		a := r.Assignment()
		if p.recordPart(a.ID); a.Address != nil {
			p.typed(a.Address)
			p.text(", ")
		} else {
			p.recordPart(a.AddressNode)
		}
		p.recordPart(a.AddressExpr)
	}
	p.metadata(r.Loc)
	p.char(')')
}

func (p *Printer) recordPart(n *Metadata) {
	p.metadata(n)
	p.text(", ")
}

func (p *Printer) recordValues(r *Record) {
	if len(r.values) == 0 && !r.isList {
		p.metadata(r.Node())
		return
	}
	p.textIf(r.isList, "!DIArgList(")
	for i := range r.values {
		p.comma(i)
		p.typed(r.Value(i))
	}
	p.textIf(r.isList, ")")
}
