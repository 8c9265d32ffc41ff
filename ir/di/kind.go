// Package di describes LLVM's metadata: the kinds of node, the fields of each, and the DWARF names of their values.
// The readers, the printers and the verifier are all driven by this one table.
//
// A node holds operands and numbers. Strings, constants and other nodes are operands; lines, flags, enumerations and
// booleans are numbers. [Kind.Slot] says where a field is kept.
package di

// A Kind says what a piece of metadata is.
type Kind uint8

// The kinds of metadata. String and Value are leaves, not nodes. A Tuple or an ArgList has any number of operands, and
// an Expression any number of numbers. Each other kind is the node of the same name with DI before it, except that
// Generic is GenericDINode.
const (
	String Kind = iota
	Value
	Tuple
	Location
	Expression
	ArgList
	AssignID
	GlobalVariableExpression
	Generic
	Subrange
	GenericSubrange
	Enumerator
	BasicType
	FixedPointType
	StringType
	SubrangeType
	DerivedType
	CompositeType
	SubroutineType
	File
	CompileUnit
	Subprogram
	LexicalBlock
	LexicalBlockFile
	Namespace
	Module
	CommonBlock
	TemplateTypeParameter
	TemplateValueParameter
	GlobalVariable
	LocalVariable
	Label
	ObjCProperty
	ImportedEntity
	Macro
	MacroFile
	numKinds
)

// Name returns the kind's name, which for a specialized node is its keyword, such as "DILocation".
func (k Kind) Name() string { return kinds[k].name }

// ParseKind returns the kind of specialized node that has the given keyword.
func ParseKind(keyword string) (Kind, bool) {
	for k := Location; k < numKinds; k++ {
		if kinds[k].name == keyword {
			return k, true
		}
	}
	return 0, false
}

// Shape returns how many operands and numbers every node of this kind has. Tuple, ArgList and Generic may have further
// operands, and Expression further numbers.
func (k Kind) Shape() (ops, ints int) { return kinds[k].ops, kinds[k].ints }

// Fields returns the kind's fields in the order of printing. The caller must not change them.
func (k Kind) Fields() []FieldInfo { return kinds[k].fields }

// Slot returns where nodes of this kind keep f: its index among the operands or else among the numbers.
func (k Kind) Slot(f Field) (index int, isOp, ok bool) {
	s := kinds[k].slots[f]
	return int(s.index), s.isOp, s.ok
}

// Find returns the position in [Kind.Fields] of the field with the given label, or -1. The search starts at position
// from and wraps around, so a reader that passes the position after its last find gets printed fields at once.
func (k Kind) Find(label string, from int) int {
	fields := kinds[k].fields
	for i := from; i < len(fields); i++ {
		if fields[i].Name == label {
			return i
		}
	}
	for i := range min(from, len(fields)) {
		if fields[i].Name == label {
			return i
		}
	}
	return -1
}

// Defaults returns the numbers of a node in which no field is given. The first of them, as many as [Kind.Shape] says,
// are the node's; legacy fields follow.
func (k Kind) Defaults() Ints { return kinds[k].defaults }
