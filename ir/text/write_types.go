package text

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// A typeFinder lists the identified structs that a module uses, in the order in which LLVM defines them.
type typeFinder struct {
	named, nameless []*ir.Type
	seenTypes       map[*ir.Type]bool
	seenConstants   map[*ir.Value]bool
	seenNodes       map[*ir.Metadata]bool // nil if no node can lead to a struct
	types           []*ir.Type
	constants       []*ir.Value
}

// mayContainStruct reports whether t is a struct or could have one in it.
func mayContainStruct(t *ir.Type) bool { return t.Scalar().Kind() >= ir.ArrayType }

// mayMentionStruct reports whether v is a constant whose text could name a struct.
func mayMentionStruct(v *ir.Value) bool {
	return v.IsConstant() && !v.IsGlobal() && (v.ContainsExpr() || mayContainStruct(v.Type()))
}

// find searches m, given what its functions mention and all of its numbered nodes.
func (f *typeFinder) find(m *ir.Module, functions []mentions, nodes []*ir.Metadata) {
	f.seenTypes, f.seenConstants = map[*ir.Type]bool{}, map[*ir.Value]bool{}
	inMetadata := constantsWithStructs(nodes)
	if len(inMetadata) > 0 {
		f.seenNodes = map[*ir.Metadata]bool{}
	}
	for _, g := range slices.Concat(m.Variables(), m.Aliases(), m.IFuncs()) {
		f.addType(g.ValueType())
		f.addConstant(g.Init())
	}
	for _, run := range functions {
		for _, source := range run.types {
			f.addType(source.typ)
			f.addConstant(source.constant)
			f.addNode(source.node)
		}
	}
	for _, list := range m.NamedMetadata() {
		for _, node := range list.Nodes {
			f.addNode(node)
		}
	}
	// LLVM misses the structs that only a global's or a debug record's metadata names, and cannot read its own text then.
	for _, c := range inMetadata {
		f.addConstant(c)
	}
}

func constantsWithStructs(nodes []*ir.Metadata) (constants []*ir.Value) {
	for _, node := range nodes {
		for _, operand := range node.Operands() {
			if c := operand.Const(); c != nil && mayMentionStruct(c) {
				constants = append(constants, c)
			}
		}
	}
	return constants
}

func (f *typeFinder) addType(root *ir.Type) {
	push := func(t *ir.Type) {
		if t != nil && mayContainStruct(t) && !f.seenTypes[t] {
			f.seenTypes[t] = true
			f.types = append(f.types, t)
		}
	}
	for push(root); len(f.types) > 0; {
		t := f.types[len(f.types)-1]
		f.types = f.types[:len(f.types)-1]
		if t.IsIdentified() && t.Name() == "" {
			f.nameless = append(f.nameless, t)
		} else if t.IsIdentified() {
			f.named = append(f.named, t)
		}
		for _, part := range slices.Backward(t.Fields()) {
			push(part)
		}
		push(t.Elem())
	}
}

func (f *typeFinder) addConstant(root *ir.Value) {
	for f.constants = append(f.constants, root); len(f.constants) > 0; {
		c := f.constants[len(f.constants)-1]
		if f.constants = f.constants[:len(f.constants)-1]; c == nil || !mayMentionStruct(c) {
			continue
		}
		if f.addType(c.Type()); !c.ContainsExpr() || f.seenConstants[c] {
			continue
		}
		f.seenConstants[c] = true
		if gep, ok := c.AsGEP(); ok {
			f.addType(gep.SourceType())
		}
		for i := c.NumOperands() - 1; i >= 0; i-- {
			f.constants = append(f.constants, c.Operand(i))
		}
	}
}

func (f *typeFinder) addNode(root *ir.Metadata) {
	if f.seenNodes == nil {
		return
	}
	for stack := []*ir.Metadata{root}; len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if f.addConstant(node.Const()); node.IsNode() && !f.seenNodes[node] {
			f.seenNodes[node] = true
			for _, operand := range slices.Backward(node.Operands()) {
				stack = append(stack, operand)
			}
		}
	}
}

// definitions returns the structs in the order of their lines.
func (f *typeFinder) definitions() []*ir.Type { return slices.Concat(f.nameless, f.named) }

func (f *typeFinder) numbers() map[*ir.Type]int {
	numbers := make(map[*ir.Type]int, len(f.nameless))
	for i, t := range f.nameless {
		numbers[t] = i
	}
	return numbers
}
