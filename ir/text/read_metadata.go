package text

import (
	"math"

	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// A nodeTable holds the numbered nodes: drafts at first, and then what they settled as.
type nodeTable struct {
	nodes  []*ir.Metadata // in the order of their definitions
	dense  []int32        // by number: one more than the index in nodes
	sparse map[uint32]int32
}

func (t *nodeTable) index(number uint32) int32 {
	if int(number) < len(t.dense) {
		return t.dense[number] - 1
	}
	return t.sparse[number] - 1
}

func (t *nodeTable) setIndex(number uint32, index int32) {
	if int(number) < len(t.dense) {
		t.dense[number] = index + 1
	} else {
		t.sparse[number] = index + 1
	}
}

func (r *reader) readNumberedMetadata() {
	const batch = 256
	entities := r.entities[numberedNodeEntity]
	n := len(entities)
	r.nodes = nodeTable{nodes: make([]*ir.Metadata, n), dense: make([]int32, 2*n), sparse: map[uint32]int32{}}
	numbers := make([]uint32, n)
	r.inParallel(n, batch, func(p *parser, i int) {
		r.nodes.nodes[i] = private.IR.NewDraft(p.arena, p.m)
		p.within(entities[i], func() { numbers[i] = p.name('!').number })
	})
	for i, number := range numbers {
		if r.nodes.index(number) >= 0 {
			r.report(int(entities[i].start), "redefinition of metadata "+name{number: number}.spelt('!'))
		}
		r.nodes.setIndex(number, int32(i))
	}
	r.inParallel(n, batch, func(p *parser, i int) {
		p.drafting = true
		p.within(entities[i], func() { p.nodeDefinition(r.nodes.nodes[i]) })
		p.drafting = false
	})
	if r.err == nil {
		private.IR.MergeIdentifiedTypes(r.nodes.nodes)
		private.IR.SettleDrafts(r.module, r.nodes.nodes)
	}
}

func (p *parser) nodeDefinition(draft *ir.Metadata) {
	shell := nodeShell{draft: draft, at: p.pos}
	p.name('!')
	p.expect('=')
	shell.distinct = p.acceptWord("distinct")
	p.nodeLiteral(shell)
	p.expectEnd()
}

func (r *reader) readNamedMetadata() {
	r.inOrder(namedNodesEntity, func(p *parser) {
		list := p.m.AddNamedNodes(p.metadataName())
		p.expect('=')
		p.expect('!')
		p.expect('{')
		for i := 0; p.more(i, '}'); i++ {
			list.Nodes = append(list.Nodes, p.node())
		}
	})
}

// A nodeShell is what is known of a node before its contents are read.
type nodeShell struct {
	draft    *ir.Metadata // nil for a node that is written in place
	distinct bool
	at       int
}

func (p *parser) makeNode(shell nodeShell, kind di.Kind, operands []*ir.Metadata, ints []uint64) *ir.Metadata {
	if !p.drafting {
		return private.IR.MDNode(p.arena, p.m, kind, operands, ints)
	}
	if shell.draft == nil {
		shell.draft = private.IR.NewDraft(p.arena, p.m)
	}
	private.IR.DefineDraft(p.arena, shell.draft, kind, shell.distinct, operands, ints, position(shell.at))
	return shell.draft
}

// node reads !N, or a node that is written in place.
func (p *parser) node() *ir.Metadata {
	at := p.pos
	p.require(p.peek() == '!', at, "expected a metadata node")
	if !p.atMetadataName() {
		if p.moveTo(at + 1); p.atDigit() {
			return p.numberedNode(at)
		}
		p.pos = at
	}
	return p.nodeLiteral(nodeShell{at: at})
}

func (p *parser) numberedNode(at int) *ir.Metadata {
	number := uint32(p.unsigned(math.MaxUint32))
	i := p.nodes.index(number)
	if i < 0 {
		p.failAt(at, "use of undefined metadata "+name{number: number}.spelt('!'))
	}
	return p.nodes.nodes[i]
}

// nodeLiteral reads !{…} or a specialized node.
func (p *parser) nodeLiteral(shell nodeShell) *ir.Metadata {
	p.nest()
	var n *ir.Metadata
	if p.atMetadataName() {
		n = p.specializedNode(shell)
	} else {
		base := len(p.nodeStack)
		p.expect('!')
		p.pushNodeList()
		n = p.makeNode(shell, di.Tuple, p.nodeStack[base:], nil)
		p.nodeStack = p.nodeStack[:base]
	}
	p.depth--
	return n
}

// pushNodeList reads {…} onto the node stack.
func (p *parser) pushNodeList() {
	p.expect('{')
	for i := 0; p.more(i, '}'); i++ {
		operand := p.metadataOrNull()
		p.nodeStack = append(p.nodeStack, operand)
	}
}

func (p *parser) metadataOrNull() *ir.Metadata {
	if p.acceptWord("null") {
		return nil
	}
	return p.metadata()
}

// metadata reads a node, a string or a constant.
func (p *parser) metadata() *ir.Metadata {
	if p.peek() != '!' {
		return ir.MDConst(p.typedConstant())
	}
	if p.byteAt(p.pos+1) == '"' {
		p.pos++
		return private.IR.MDString(p.arena, p.m, p.quoted())
	}
	return p.node()
}

// attachment reads "!kind node".
func (p *parser) attachment() (ir.MDKind, *ir.Metadata) {
	var kind ir.MDKind
	switch kindName := p.metadataName(); kindName {
	case "dbg":
		kind = ir.MDDbg
	case "tbaa":
		kind = ir.MDTBAA
	default:
		kind = p.m.MDKind(kindName)
	}
	return kind, p.node()
}

// acceptArgList reads a DIArgList, if one is next, onto the value stack.
func (p *parser) acceptArgList() bool {
	const keyword = "!DIArgList"
	if p.peek() != '!' || p.src[p.pos:p.runEnd(p.pos+1, inName)] != keyword {
		return false
	}
	p.skip(keyword)
	p.expect('(')
	for i := 0; p.more(i, ')'); i++ {
		p.pushValue(p.typedValue())
	}
	return true
}

// metadataOperand reads what follows the type metadata in a function's body.
func (p *parser) metadataOperand() *ir.Value {
	if base := len(p.valueStack); p.acceptArgList() {
		return p.m.LocalMetadata(true, p.popValues(base)...)
	}
	if p.peek() != '!' {
		v := p.typedValue()
		if v.IsConstant() {
			return p.m.MetadataOperand(ir.MDConst(v))
		}
		return p.m.LocalMetadata(false, v)
	}
	n := p.metadata()
	// As an operand, a tuple of one constant is that constant, and one of null is empty.
	if only := n.Operand(0); n.Is(di.Tuple) && n.NumOperands() == 1 {
		if only == nil {
			n = p.m.MDTuple()
		} else if only.Const() != nil {
			n = only
		}
	}
	return p.m.MetadataOperand(n)
}

func (p *parser) debugRecord() *ir.Record {
	at := p.pos
	p.expect('#')
	r := private.IR.NewRecord(p.arena, expectKeyword(&p.cursor, ir.ParseRecordKind, "the kind of a debug record"), position(at))
	next := func() *ir.Metadata {
		p.expect(',')
		return p.node()
	}
	if p.expect('('); r.Kind == ir.RecordLabel {
		r.Variable = p.node()
	} else {
		p.recordLocation(r)
		r.Variable, r.Expression = next(), next()
	}
	if r.Kind == ir.RecordAssign {
		a := ir.Assignment{ID: next()}
		if p.expect(','); p.peek() == '!' {
			a.AddressNode = p.metadata()
		} else {
			a.Address = p.typedValue()
		}
		a.AddressExpr = next()
		r.SetAssignment(a)
	}
	r.Loc = next()
	p.expect(')')
	return r
}

func (p *parser) recordLocation(r *ir.Record) {
	switch base := len(p.valueStack); {
	case p.acceptArgList():
		r.SetValueList(p.popValues(base)...)
	case p.peek() == '!':
		r.SetNode(p.metadata())
	default:
		r.SetValue(p.typedValue())
	}
}
