package visit

import "github.com/ir-opt/iropt/ir"

// A walker is one walk of a visitor.
type walker struct {
	Visitor
	constants queue[*ir.Value]
	types     queue[*ir.Type]
	nodes     queue[*ir.Metadata]
}

// A queue gives out each thing that is added to it once.
type queue[T comparable] struct {
	seen    map[T]bool
	waiting []T
}

func (q *queue[T]) add(x T) {
	if q.seen == nil {
		q.seen = map[T]bool{}
	}
	if !q.seen[x] {
		q.seen[x], q.waiting = true, append(q.waiting, x)
	}
}

func (q *queue[T]) drain(visit func(T)) {
	for i := 0; i < len(q.waiting); i++ {
		visit(q.waiting[i])
	}
	q.waiting = q.waiting[:0]
}

// drain follows the references added so far. Nodes lead to constants and those to types, never back.
func (w *walker) drain() {
	w.nodes.drain(w.node)
	w.constants.drain(w.constant)
	w.types.drain(w.typ)
}

func (w *walker) wantsReferences() bool {
	return w.Function != nil || w.Global != nil || w.Block != nil || w.Constant != nil || w.Type != nil || w.Node != nil
}

func (w *walker) global(g *ir.Global) {
	w.header(g)
	if f, ok := g.Value().AsFunction(); ok {
		for b := range f.Blocks() {
			notify(w.Enter, b)
			for v := range b.Instrs() {
				w.instr(v)
			}
		}
	}
}

// header visits all of a global but a function's body.
func (w *walker) header(g *ir.Global) {
	if !w.wantsReferences() {
		return
	}
	w.addType(g.ValueType())
	w.addAttachments(g.Value())
	for c := range g.Constants() {
		w.addOperand(c)
	}
	if f, ok := g.Value().AsFunction(); ok {
		w.addAttrs(f.Attrs())
	}
	w.drain()
}

func (w *walker) instr(v *ir.Value) {
	notify(w.Instr, v)
	w.dispatch(v)
	w.references(v)
}

func (w *walker) references(v *ir.Value) {
	if !w.wantsReferences() {
		return
	}
	w.addParts(v)
	if phi, ok := v.AsPhi(); ok {
		for _, b := range phi.IncomingBlocks() {
			notify(w.Block, b)
		}
	} else if alloca, ok := v.AsAlloca(); ok {
		w.addType(alloca.AllocatedType())
	} else if call, ok := v.AsCall(); ok {
		w.addType(call.Signature())
		w.addAttrs(call.Attrs())
	}
	if w.Node != nil {
		for r := range v.Records() {
			w.addRecord(r)
		}
		w.addNode(v.Loc())
		w.addAttachments(v)
	}
	w.drain()
}

// addParts adds what instructions and constants both have.
func (w *walker) addParts(v *ir.Value) {
	w.addType(v.Type())
	if gep, ok := v.AsGEP(); ok {
		w.addType(gep.SourceType())
	}
	for _, operand := range v.Operands() {
		w.addOperand(operand)
	}
}

func (w *walker) addOperand(v *ir.Value) {
	if v == nil {
		return
	}
	w.addType(v.Type())
	if f, ok := v.AsFunction(); ok {
		notify(w.Function, f)
	} else if g, ok := v.AsGlobal(); ok {
		notify(w.Global, g)
	} else if b, ok := v.AsBlock(); ok {
		notify(w.Block, b)
	} else if n, ok := v.AsMetadata(); ok {
		w.addNode(n)
	} else if v.IsConstant() {
		w.constants.add(v)
	}
}

func (w *walker) addType(t *ir.Type) {
	if w.Type != nil && t != nil {
		w.types.add(t)
	}
}

func (w *walker) addAttrs(attrs *ir.AttrList) {
	for _, set := range attrs.All() {
		for _, attr := range set.All() {
			w.addType(attr.Type())
		}
	}
}

func (w *walker) addAttachments(v *ir.Value) {
	for _, n := range v.Attachments() {
		w.addNode(n)
	}
}

func (w *walker) addRecord(r *ir.Record) {
	assignment := r.Assignment()
	for _, n := range [...]*ir.Metadata{r.Node(), r.Variable, r.Expression, assignment.ID, assignment.AddressNode, assignment.AddressExpr, r.Loc} {
		w.addNode(n)
	}
	for _, v := range r.Values() {
		w.addOperand(v)
	}
	w.addOperand(assignment.Address)
}

func (w *walker) addNode(n *ir.Metadata) {
	switch {
	case w.Node == nil:
	case n.IsNode():
		w.nodes.add(n)
	default:
		w.addOperand(n.Const())
	}
}

func (w *walker) node(n *ir.Metadata) {
	w.Node(n)
	for _, operand := range n.Operands() {
		w.addNode(operand)
	}
}

func (w *walker) constant(c *ir.Value) {
	notify(w.Constant, c)
	if f, b, ok := c.AsBlockAddress(); ok {
		notify(w.Function, f)
		notify(w.Block, b)
		return
	}
	w.addParts(c)
}

func (w *walker) typ(t *ir.Type) {
	w.Type(t)
	var parts []*ir.Type
	switch t.Kind() {
	case ir.ArrayType, ir.VectorType:
		w.addType(t.Elem())
	case ir.StructType:
		parts = t.Fields()
	case ir.FuncType:
		w.addType(t.Result())
		parts = t.Params()
	case ir.TargetType:
		parts = t.Params()
	}
	for _, part := range parts {
		w.addType(part)
	}
}
