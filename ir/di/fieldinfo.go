package di

import "math"

// Absent is the value of an optional number that is not given, where zero means something else.
const Absent = math.MaxUint64

// Ints has room for the numbers of a node of any kind, with its legacy fields. Its length may grow.
type Ints [12]uint64

// A Class says how a field's value is written and kept.
type Class uint8

// The classes of field. Those from ClassNode on are operands, and the others numbers.
const (
	ClassUnsigned   Class = iota // a number up to Max
	ClassSigned                  // a number from Min to Max, kept sign-extended
	ClassBool                    // true or false, kept as 1 or 0
	ClassEnum                    // a name in Enum, or a number up to Max
	ClassFlags                   // names in Enum and numbers, joined by bars
	ClassNode                    // any metadata, or null
	ClassString                  // a quoted string; the empty one is kept as nil
	ClassText                    // a quoted string; the empty one differs from none
	ClassSize                    // metadata, or an unsigned number kept as an i64 constant; zero is not printed
	ClassBound                   // metadata, or a signed number from Min up, kept as an i64 constant
	ClassTypedBound              // like ClassBound, but a constant is printed with its type
	ClassExprBound               // metadata, or a signed number kept as the expression DW_OP_consts N
	ClassBigInt                  // an integer of any width, kept as a constant
	ClassList                    // metadata in braces, kept as the operands from Index on
)

// IsOp reports whether fields of this class are kept among a node's operands.
func (c Class) IsOp() bool { return c >= ClassNode }

// A FieldInfo describes one field of one kind of node.
type FieldInfo struct {
	Name     string // the label, without its colon
	Field    Field
	Class    Class
	Enum     Enum   // the names of the values, for ClassEnum and ClassFlags
	Required bool   // the text must give it, so it is also printed Always
	NonNull  bool   // if given, it may not be null or the empty string
	Always   bool   // it is printed even when it has its default value
	Legacy   bool   // only old text has it: [Kind.Finish] folds it into another field, and nodes do not keep it
	Index    int    // its place among the operands or the numbers
	Min      int64  // the least number that the text may give
	Max      uint64 // the greatest
	Default  uint64 // a number's value when it is not given; an operand's is nil

	when condition
}

// A condition makes the printing of a field depend on the node's other fields.
type condition uint8

const (
	never condition = iota + 1
	isRational
	isScaled
	isPtrAuth
	hasChecksum
	hasPlainLanguage
	hasNamedLanguage
	hasVirtualIndex
)

// Applies reports whether the field means anything in a node with the given numbers. One that does not is never printed.
func (f *FieldInfo) Applies(ints []uint64) bool { return f.when == 0 || f.when.holds(ints) }

func (c condition) holds(ints []uint64) bool {
	switch c {
	case isRational, isScaled:
		return (*FixedPointType.number(ints, FieldKind) == FixedPointRational) == (c == isRational)
	case isPtrAuth:
		return *DerivedType.number(ints, FieldTag) == TagLLVMPtrauthType
	case hasChecksum:
		return *File.number(ints, FieldChecksumKind) != 0
	case hasPlainLanguage, hasNamedLanguage:
		return (*CompileUnit.number(ints, FieldSourceLanguageName) == Absent) == (c == hasPlainLanguage)
	case hasVirtualIndex:
		return *Subprogram.number(ints, FieldVirtualIndex) != 0 ||
			*Subprogram.number(ints, FieldSPFlags)&(SPFlagVirtual|SPFlagPureVirtual) != 0
	}
	return false
}

// number returns the place of f, which may be a legacy field, among the numbers of a node of kind k.
func (k Kind) number(ints []uint64, f Field) *uint64 { return &ints[kinds[k].slots[f].index] }

type kindInfo struct {
	name      string
	fields    []FieldInfo
	ops, ints int
	required  Given
	defaults  Ints
	slots     [numFields]slot
}

type slot struct {
	index, position uint8
	isOp, ok        bool
}

// complete fills in what the table leaves implicit.
func complete(table *[numKinds]kindInfo) *[numKinds]kindInfo {
	for k := range table {
		kind := &table[k]
		for i := range kind.fields {
			kind.add(&kind.fields[i], i)
		}
	}
	return table
}

func (kind *kindInfo) add(f *FieldInfo, position int) {
	f.Name = fieldNames[f.Field]
	f.setLimits()
	switch {
	case f.Legacy:
		// Legacy fields come last, and take the places after the node's own numbers.
		f.Index, f.when = kind.fields[position-1].Index+1, never
	case !f.Class.IsOp():
		f.Index = kind.ints
		kind.ints++
	case f.Class != ClassList:
		kind.ops++
	}
	if !f.Class.IsOp() {
		kind.defaults[f.Index] = f.Default
	}
	if f.Required {
		kind.required.Add(position)
		f.Always = true // LLVM leaves some out when they are empty, and then cannot read its own text
	}
	kind.slots[f.Field] = slot{uint8(f.Index), uint8(position), f.Class.IsOp(), !f.Legacy && f.Class != ClassList}
}

func (f *FieldInfo) setLimits() {
	switch f.Class {
	case ClassBool:
		f.Max = 1
	case ClassEnum, ClassFlags:
		f.Max = enums[f.Enum].max
	case ClassSize:
		f.Max = math.MaxUint64
	case ClassBound, ClassTypedBound, ClassExprBound:
		f.Max = math.MaxInt64
		if f.Min == 0 {
			f.Min = math.MinInt64
		}
	}
}
