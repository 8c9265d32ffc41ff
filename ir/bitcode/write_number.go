package bitcode

import (
	"slices"

	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// A numbering gives IDs to all that belongs to the module. Encoders only read it.
type numbering struct {
	module     *ir.Module
	types      index[ir.Type]
	attrLists  index[ir.AttrList]
	attrGroups list[attrGroup]
	globals    []*ir.Global
	globalIDs  []uint32     // by ID
	constants  constantPool // of globals and of metadata; a body has its own
	comdats    list[*ir.Comdat]

	sections, gcs, bundleTags, syncScopes list[string]

	// All metadata but what names local values is the module's, in the order of these three lists.
	strings, wrapped, nodes []*ir.Metadata
	metadataNumbers         []uint32 // by ID: one more than the ID in the file
	kinds                   list[ir.MDKind]
	stack                   []nodeFrame
	postponed               []*ir.Metadata

	blockIndices map[*ir.Block]uint64 // of the blocks whose address is taken
	addressUsers map[*ir.Function][]uint64
}

func number(m *ir.Module, runs [][]*ir.Function, workers int) (*numbering, error) {
	n := &numbering{module: m, metadataNumbers: make([]uint32, m.MetadataIDLimit()), blockIndices: map[*ir.Block]uint64{}}
	found := make([]mentions, len(runs))
	scanners := make([]scanner, workers)
	parallel.For(workers, 1+len(runs), func(worker, job int) {
		if job == 0 {
			n.numberGlobals()
		} else {
			found[job-1] = scanners[worker].scan(runs[job-1])
		}
	})
	n.syncScopes.add(fixedSyncScopes()...)
	for _, run := range found {
		if v := run.unwritable; v != nil {
			return nil, &ir.Error{Source: m.Source, Pos: v.Pos(),
				Message: "bitcode cannot hold metadata as a variadic argument or as an operand of a pad"}
		}
		n.addMentions(run)
	}
	n.finish()
	if len(n.blockIndices) > 0 {
		n.findAddressUsers(slices.Concat(runs...), workers)
	}
	return n, nil
}

func (n *numbering) numberGlobals() {
	m := n.module
	n.globals, n.globalIDs = slices.Collect(m.Globals()), make([]uint32, m.GlobalIDLimit())
	for id, g := range n.globals {
		n.globalIDs[g.ID()] = uint32(id)
		n.addType(g.ValueType())
		n.addType(g.Value().Type())
		n.comdats.addOptional(g.Comdat)
		n.sections.addOptional(g.Section)
		for c := range g.Constants() {
			n.constants.addConstant(c)
		}
		if f, ok := g.Value().AsFunction(); ok {
			n.addAttrList(f.Attrs())
			n.gcs.addOptional(f.GC)
		} else {
			n.addAttrList(variableAttrs(g))
		}
		if !hasBody(g) {
			for kind, node := range g.Value().Attachments() {
				n.kinds.add(kind)
				n.addMetadata(node)
			}
		}
	}
	for _, list := range m.NamedMetadata() {
		for _, node := range list.Nodes {
			n.addMetadata(node)
		}
	}
}

func hasBody(g *ir.Global) bool { return g.Value().Op() == ir.OpFunction && !g.IsDeclaration() }

func variableAttrs(g *ir.Global) *ir.AttrList { return g.Module().AttrList(g.VariableAttrs(), nil) }

func (n *numbering) addMentions(run mentions) {
	for _, t := range run.types {
		n.addType(t)
	}
	for _, l := range run.attrLists {
		n.addAttrList(l)
	}
	for _, node := range run.metadata {
		n.addMetadata(node)
	}
	for _, a := range run.addressed {
		n.blockIndices[a.block] = a.index
	}
	n.kinds.add(run.kinds...)
	n.bundleTags.add(run.bundleTags...)
	n.syncScopes.add(run.syncScopes...)
}

// finish numbers the constants and the metadata, now that all are known.
func (n *numbering) finish() {
	for _, leaf := range n.wrapped {
		n.constants.addConstant(leaf.Const())
	}
	for _, c := range n.constants.items {
		typesOf(c, n.addType)
	}
	n.constants.groupByType(&n.types)
	count := uint32(0)
	for _, list := range [...][]*ir.Metadata{n.strings, n.wrapped, n.nodes} {
		for _, md := range list {
			count++
			n.metadataNumbers[md.ID()] = count
		}
	}
}

// addType numbers t after its parts.
func (n *numbering) addType(t *ir.Type) {
	if t == nil || n.types.has(t) {
		return
	}
	n.addType(t.Elem())
	for _, part := range t.Fields() {
		n.addType(part)
	}
	n.types.add(t)
}

func (n *numbering) addAttrList(l *ir.AttrList) {
	if l == nil || !n.attrLists.add(l) {
		return
	}
	for place, set := range l.All() {
		n.attrGroups.add(attrGroup{place, set})
		for _, a := range set.All() {
			n.addType(a.Type())
		}
	}
}

type nodeFrame struct {
	node     *ir.Metadata
	operands []*ir.Metadata // those still to be looked at
}

// addMetadata lists root and what it reaches. A node follows its operands, but for the distinct ones: LLVM reads a forward
// reference to those cheaply, and they break the cycles.
func (n *numbering) addMetadata(root *ir.Metadata) {
	if !n.meet(root) {
		return
	}
	for n.postponed = append(n.postponed, root); len(n.postponed) > 0; {
		last := len(n.postponed) - 1
		stack := append(n.stack, nodeFrame{n.postponed[last], referredTo(n.postponed[last])})
		for n.postponed = n.postponed[:last]; len(stack) > 0; {
			top := &stack[len(stack)-1]
			if len(top.operands) == 0 {
				n.nodes, stack = append(n.nodes, top.node), stack[:len(stack)-1]
				continue
			}
			operand := top.operands[0]
			if top.operands = top.operands[1:]; operand == nil || !n.meet(operand) {
				continue
			}
			if operand.IsDistinct() {
				n.postponed = append(n.postponed, operand)
			} else {
				stack = append(stack, nodeFrame{operand, referredTo(operand)})
			}
		}
		n.stack = stack
	}
}

// referredTo returns the operands of a node but the wide integers, which its record holds itself.
func referredTo(node *ir.Metadata) []*ir.Metadata {
	switch node.Kind() {
	case di.Enumerator:
		return node.Operands()[:slotOf(di.Enumerator, di.FieldValue)]
	case di.FixedPointType:
		return node.Operands()[:slotOf(di.FixedPointType, di.FieldNumerator)]
	}
	return node.Operands()
}

// meet lists a string or constant that is new, and reports whether md is a node that is new.
func (n *numbering) meet(md *ir.Metadata) bool {
	if n.metadataNumbers[md.ID()] != 0 {
		return false
	}
	n.metadataNumbers[md.ID()] = 1
	switch md.Kind() {
	case di.String:
		n.strings = append(n.strings, md)
	case di.Value:
		n.wrapped = append(n.wrapped, md)
	}
	return md.IsNode()
}

// findAddressUsers notes which other bodies mention the blocks of each function. A linker that reads bodies on demand has to
// read those before it moves the function.
func (n *numbering) findAddressUsers(functions []*ir.Function, workers int) {
	owners := make([][]*ir.Function, len(functions))
	bodies := make([]bodyNumbering, workers)
	parallel.For(workers, len(functions), func(worker, i int) {
		bodies[worker].collect(functions[i])
		for _, c := range bodies[worker].constants.items {
			if owner, _, ok := c.AsBlockAddress(); ok && owner != functions[i] {
				owners[i] = append(owners[i], owner)
			}
		}
	})
	n.addressUsers = map[*ir.Function][]uint64{}
	for i, user := range functions {
		for _, owner := range owners[i] {
			n.addressUsers[owner] = slices.Compact(append(n.addressUsers[owner], n.globalID(user.Value())))
		}
	}
}

func (n *numbering) globalID(v *ir.Value) uint64 {
	g, _ := v.AsGlobal()
	return uint64(n.globalIDs[g.ID()])
}

func (n *numbering) numValues() uint64 { return uint64(len(n.globals) + len(n.constants.items)) }

func (n *numbering) numMetadata() uint64 {
	return uint64(len(n.strings) + len(n.wrapped) + len(n.nodes))
}

// nullable returns one more than the ID of metadata, or 0 for nil.
func (n *numbering) nullable(md *ir.Metadata) uint64 {
	if md == nil {
		return 0
	}
	return uint64(n.metadataNumbers[md.ID()])
}

func (n *numbering) metadataID(md *ir.Metadata) uint64 { return n.nullable(md) - 1 }

func (n *numbering) attrListNumber(l *ir.AttrList) uint64 {
	if l == nil {
		return 0
	}
	return n.attrLists.id(l) + 1
}
