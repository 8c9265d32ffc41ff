package verify

import (
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// checkDebugNode is called for each node that is not a tuple and that followMetadata reaches.
func (c *Checker) checkDebugNode(n *ir.Metadata) {
	if !c.checkFields(n) {
		return
	}
	switch n.Kind() {
	case di.Location, di.LexicalBlock, di.LexicalBlockFile:
		scope := n.Ref(di.FieldScope)
		c.requireDebug(n, !scope.Is(di.Subprogram) || isDefinition(scope), "code cannot be inside a subprogram's declaration")
		if !n.Is(di.Location) || n.Ref(di.FieldInlinedAt) != nil {
			c.requireDebug(n, c.owner(n) != nil, "scopes and inlined calls must lead out to a subprogram")
		}
	case di.Expression:
		c.requireDebug(n, di.IsValidExpression(n.Ints()), "the expression is not well formed")
	case di.GlobalVariableExpression:
		c.checkFragment(n.Ref(di.FieldVar), n.Ref(di.FieldExpr))
	case di.Subrange, di.GenericSubrange:
		c.checkSubrange(n)
	case di.File:
		c.checkChecksum(n)
	case di.CompileUnit:
		c.checkCompileUnit(n)
	case di.Subprogram:
		c.checkSubprogram(n)
	case di.FixedPointType:
		c.checkFixedPointType(n)
	case di.DerivedType:
		c.checkDerivedType(n)
	case di.CompositeType:
		c.checkCompositeType(n)
	default:
		c.checkSimpleNode(n)
	}
}

func (c *Checker) checkSimpleNode(n *ir.Metadata) {
	switch n.Kind() {
	case di.Generic:
		c.requireDebug(n, n.Int(di.FieldTag) != 0, "a node's tag cannot be 0")
	case di.AssignID:
		c.requireDebug(n, n.IsDistinct(), "a DIAssignID must be distinct")
	case di.StringType:
		c.requireDebug(n, !hasFlags(n, di.FlagBigEndian|di.FlagLittleEndian), "a type cannot have both byte orders")
	case di.SubroutineType:
		c.checkReferenceFlags(n)
	case di.GlobalVariable:
		c.requireDebug(n, n.Int(di.FieldIsDefinition) == 0 || n.Ref(di.FieldType) != nil, "a variable's definition needs a type")
	case di.Macro:
		kind := n.Int(di.FieldType)
		c.requireDebug(n, kind == di.MacinfoDefine || kind == di.MacinfoUndef, "a macro must be defined or undefined")
	case di.MacroFile:
		c.requireDebug(n, n.Int(di.FieldType) == di.MacinfoStartFile, "a macro file must have the type DW_MACINFO_start_file")
	}
}

func hasFlags(n *ir.Metadata, flags uint64) bool { return n.Int(di.FieldFlags)&flags == flags }

func isDefinition(subprogram *ir.Metadata) bool {
	return subprogram.Int(di.FieldSPFlags)&di.SPFlagDefinition != 0
}

// elementsOf returns the elements of the list in a field of n.
func elementsOf(n *ir.Metadata, field di.Field) []*ir.Metadata {
	if list := n.Ref(field); list != nil {
		return list.Operands()
	}
	return nil
}

func (c *Checker) checkReferenceFlags(n *ir.Metadata) {
	c.requireDebug(n, !hasFlags(n, di.FlagLValueReference|di.FlagRValueReference) &&
		!hasFlags(n, di.FlagTypePassByValue|di.FlagTypePassByReference), "the flags contradict each other")
}

func (c *Checker) checkSubrange(n *ir.Metadata) {
	count := n.Ref(di.FieldCount)
	c.requireDebug(n, count == nil || n.Ref(di.FieldUpperBound) == nil, "a subrange cannot have both a count and an upper bound")
	if count.Const() != nil {
		x, ok := count.Const().Int64()
		c.requireDebug(n, ok && x >= -1, "a subrange's count must be an integer of at least -1")
	}
}

func (c *Checker) checkChecksum(n *ir.Metadata) {
	digits := [...]int{di.ChecksumMD5: 32, di.ChecksumSHA1: 40, di.ChecksumSHA256: 64}
	kind, checksum := n.Int(di.FieldChecksumKind), n.Ref(di.FieldChecksum).Text()
	c.requireDebug(n, kind < uint64(len(digits)) && len(checksum) == digits[kind], "the checksum has the wrong length for its kind")
	c.requireDebug(n, strings.Trim(checksum, "0123456789abcdefABCDEF") == "", "a checksum must be hexadecimal")
}

func (c *Checker) checkCompileUnit(n *ir.Metadata) {
	c.requireDebug(n, n.IsDistinct(), "a compile unit must be distinct")
	c.requireDebug(n, n.Ref(di.FieldFile).Ref(di.FieldFilename).Text() != "", "a compile unit's file must have a name")
	for _, enum := range elementsOf(n, di.FieldEnums) {
		c.requireDebug(n, enum.Int(di.FieldTag) == di.TagEnumerationType, "a compile unit's enums must be enumeration types")
	}
	for _, retained := range elementsOf(n, di.FieldRetainedTypes) {
		c.requireDebug(n, !isDefinition(retained), "a compile unit cannot retain a subprogram's definition as a type")
	}
}

func (c *Checker) checkSubprogram(n *ir.Metadata) {
	unit, declaration := n.Ref(di.FieldUnit), n.Ref(di.FieldDeclaration)
	c.requireDebug(n, n.Ref(di.FieldFile) != nil || n.Int(di.FieldLine) == 0, "a subprogram with a line needs a file")
	c.requireDebug(n, !isDefinition(declaration), "a subprogram's declaration cannot be a definition")
	c.checkReferenceFlags(n)
	for _, retained := range elementsOf(n, di.FieldRetainedNodes) {
		scope := retained.Ref(di.FieldScope)
		c.requireDebug(n, aLocalScope.has(scope) && c.owner(scope) == n, "a subprogram can retain only what is inside it")
	}
	if !isDefinition(n) {
		c.requireDebug(n, unit == nil && declaration == nil, "a subprogram's declaration cannot have a unit or a declaration")
		c.requireDebug(n, !hasFlags(n, di.FlagAllCallsDescribed), "only a definition can have DIFlagAllCallsDescribed")
		return
	}
	c.requireDebug(n, n.IsDistinct() && unit != nil, "a subprogram's definition must be distinct and have a compile unit")
	// Such a type may be merged with that of another unit, which must not take the definition along.
	c.requireDebug(n, declaration != nil || n.Ref(di.FieldScope).Ref(di.FieldIdentifier) == nil,
		"a subprogram that is defined inside a type with an identifier needs a declaration")
}

func (c *Checker) checkFixedPointType(n *ir.Metadata) {
	encoding := n.Int(di.FieldEncoding)
	c.requireDebug(n, encoding == di.EncodingSignedFixed || encoding == di.EncodingUnsignedFixed,
		"a fixed-point type needs a fixed-point encoding")
	isZero := func(field di.Field) bool { return n.Ref(field).Const() == nil || n.Ref(field).Const().IsZero() }
	if n.Int(di.FieldKind) == di.FixedPointRational {
		c.requireDebug(n, n.Int(di.FieldFactor) == 0, "a rational type cannot have a factor")
	} else {
		c.requireDebug(n, isZero(di.FieldNumerator) && isZero(di.FieldDenominator), "only a rational type has a fraction")
	}
}

func (c *Checker) checkDerivedType(n *ir.Metadata) {
	tag, extra := n.Int(di.FieldTag), n.Ref(di.FieldExtraData)
	switch tag {
	case di.TagPtrToMemberType:
		c.requireDebug(n, (aType | orNull).has(extra), "the extraData of a pointer to a member must be a type")
	case di.TagTemplateAlias:
		c.requireDebug(n, (aTuple | orNull).has(extra), "the extraData of a template alias must be a list")
	case di.TagMember, di.TagInheritance, di.TagVariable:
		const plain = orNull | 1<<di.Value | 1<<di.String | 1<<di.ObjCProperty
		c.requireDebug(n, plain.has(extra) || extra.Is(di.Tuple) && extra.NumOperands() == 1 && extra.Operand(0).Is(di.Value),
			"the extraData of a member must be a constant, a string, a property or a list of one constant")
		c.requireDebug(n, tag != di.TagVariable || hasFlags(n, di.FlagStaticMember), "a member that is a variable must be static")
	case di.TagSetType:
		c.requireDebug(n, canFillSet(n.Ref(di.FieldBaseType)), "a set must be of an enumeration, a subrange or an integer type")
	}
	isPointer := tag == di.TagPointerType || tag == di.TagReferenceType || tag == di.TagRvalueReferenceType
	c.requireDebug(n, isPointer || n.Int(di.FieldDWARFAddressSpace) == di.Absent,
		"only a pointer or a reference can have a DWARF address space")
}

func canFillSet(t *ir.Metadata) bool {
	if !t.Is(di.BasicType) {
		return t == nil || t.Is(di.SubrangeType) || t.Is(di.CompositeType) && t.Int(di.FieldTag) == di.TagEnumerationType
	}
	switch t.Int(di.FieldEncoding) {
	case di.EncodingSigned, di.EncodingUnsigned, di.EncodingSignedChar, di.EncodingUnsignedChar, di.EncodingBoolean:
		return true
	}
	return false
}

func (c *Checker) checkCompositeType(n *ir.Metadata) {
	tag, elements := n.Int(di.FieldTag), elementsOf(n, di.FieldElements)
	c.checkReferenceFlags(n)
	c.requireDebug(n, !hasFlags(n, di.FlagReservedBit4), "a type cannot have DIFlagReservedBit4")
	c.requireDebug(n, !hasFlags(n, di.FlagVector) || len(elements) == 1 && elements[0].Is(di.Subrange),
		"a vector type must have one subrange")
	c.requireDebug(n, tag == di.TagVariantPart || n.Ref(di.FieldDiscriminator) == nil, "only a variant part can have a discriminator")
	if tag == di.TagArrayType {
		c.requireDebug(n, n.Ref(di.FieldBaseType) != nil, "an array type needs a base type")
		return
	}
	for _, field := range [...]di.Field{di.FieldDataLocation, di.FieldAssociated, di.FieldAllocated, di.FieldRank} {
		if n.Ref(field) != nil {
			c.requireDebug(n, false, "only an array type can have '"+field.String()+"'")
		}
	}
}
