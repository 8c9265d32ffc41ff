package verify

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// A kindSet is the kinds of metadata that may stand somewhere.
type kindSet uint64

const (
	orNull kindSet = 1 << 63

	aTuple      kindSet = 1 << di.Tuple
	aFile       kindSet = 1 << di.File
	aLocalScope kindSet = 1<<di.Subprogram | 1<<di.LexicalBlock | 1<<di.LexicalBlockFile
	aType       kindSet = 1<<di.BasicType | 1<<di.FixedPointType | 1<<di.StringType | 1<<di.SubrangeType |
		1<<di.DerivedType | 1<<di.CompositeType | 1<<di.SubroutineType
	aScope    kindSet = aType | aFile | aLocalScope | 1<<di.CompileUnit | 1<<di.Namespace | 1<<di.Module | 1<<di.CommonBlock
	aVariable kindSet = 1<<di.LocalVariable | 1<<di.GlobalVariable
	computed  kindSet = aVariable | 1<<di.Expression
	aNumber   kindSet = computed | 1<<di.Value
	aParam    kindSet = 1<<di.TemplateTypeParameter | 1<<di.TemplateValueParameter
	aMacro    kindSet = 1<<di.Macro | 1<<di.MacroFile
	anEntry   kindSet = aScope | aVariable | aParam | 1<<di.Generic | 1<<di.Subrange | 1<<di.GenericSubrange |
		1<<di.Enumerator | 1<<di.Label | 1<<di.ObjCProperty | 1<<di.ImportedEntity
)

func (s kindSet) has(n *ir.Metadata) bool {
	if n == nil {
		return s&orNull != 0
	}
	return s&(1<<n.Kind()) != 0
}

// A fieldRule says what one field of a node may refer to, and for a list what its elements may be.
type fieldRule struct {
	field           di.Field
	kinds, elements kindSet
}

func needs(field di.Field, kinds kindSet) fieldRule { return fieldRule{field: field, kinds: kinds} }
func may(field di.Field, kinds kindSet) fieldRule   { return needs(field, kinds|orNull) }

func mayList(field di.Field, elements kindSet) fieldRule {
	return fieldRule{field, aTuple | orNull, elements}
}

var (
	inFile  = may(di.FieldFile, aFile)
	inScope = may(di.FieldScope, aScope)
	isLocal = needs(di.FieldScope, aLocalScope)
	ofType  = may(di.FieldType, aType)
	hasBase = may(di.FieldBaseType, aType)
	hasSize = may(di.FieldSize, aNumber)
)

var fieldRules = [256][]fieldRule{
	di.Location:                 {isLocal, may(di.FieldInlinedAt, 1<<di.Location)},
	di.GlobalVariableExpression: {needs(di.FieldVar, 1<<di.GlobalVariable), may(di.FieldExpr, 1<<di.Expression)},
	di.Subrange: {may(di.FieldCount, aNumber), may(di.FieldLowerBound, aNumber), may(di.FieldUpperBound, aNumber),
		may(di.FieldStride, aNumber)},
	di.GenericSubrange: {may(di.FieldCount, computed), needs(di.FieldLowerBound, computed),
		may(di.FieldUpperBound, computed), needs(di.FieldStride, computed)},
	di.BasicType:      {may(di.FieldSize, 1<<di.Value)},
	di.FixedPointType: {may(di.FieldSize, 1<<di.Value)},
	di.SubrangeType: {hasBase, hasSize, may(di.FieldLowerBound, aNumber|1<<di.DerivedType),
		may(di.FieldUpperBound, aNumber|1<<di.DerivedType), may(di.FieldStride, aNumber), may(di.FieldBias, aNumber)},
	di.DerivedType: {inFile, inScope, hasBase, hasSize},
	di.CompositeType: {inFile, inScope, hasBase, hasSize, mayList(di.FieldElements, ^orNull),
		may(di.FieldVTableHolder, aType), mayList(di.FieldTemplateParams, aParam), may(di.FieldDiscriminator, 1<<di.DerivedType)},
	di.SubroutineType: {mayList(di.FieldTypes, aType|orNull)},
	di.CompileUnit: {needs(di.FieldFile, aFile), mayList(di.FieldEnums, 1<<di.CompositeType),
		mayList(di.FieldRetainedTypes, aType|1<<di.Subprogram), mayList(di.FieldGlobals, 1<<di.GlobalVariableExpression),
		mayList(di.FieldImports, 1<<di.ImportedEntity), mayList(di.FieldMacros, aMacro)},
	di.Subprogram: {inScope, inFile, may(di.FieldType, 1<<di.SubroutineType), may(di.FieldContainingType, aType),
		may(di.FieldUnit, 1<<di.CompileUnit), mayList(di.FieldTemplateParams, aParam), may(di.FieldDeclaration, 1<<di.Subprogram),
		mayList(di.FieldRetainedNodes, 1<<di.LocalVariable|1<<di.Label|1<<di.ImportedEntity), mayList(di.FieldThrownTypes, aType)},
	di.LexicalBlock:           {isLocal},
	di.LexicalBlockFile:       {isLocal},
	di.Namespace:              {inScope},
	di.Module:                 {needs(di.FieldName, 1<<di.String)},
	di.CommonBlock:            {inScope, may(di.FieldDeclaration, 1<<di.GlobalVariable)},
	di.TemplateTypeParameter:  {ofType},
	di.TemplateValueParameter: {ofType},
	di.GlobalVariable:         {inScope, inFile, ofType, may(di.FieldDeclaration, 1<<di.DerivedType)},
	di.LocalVariable:          {isLocal, inFile, may(di.FieldType, aType&^(1<<di.SubroutineType))},
	di.Label:                  {isLocal, inFile},
	di.ObjCProperty:           {ofType, inFile},
	di.ImportedEntity:         {inScope, may(di.FieldEntity, anEntry)},
	di.Macro:                  {needs(di.FieldName, 1<<di.String)},
	di.MacroFile:              {inFile, mayList(di.FieldNodes, aMacro)},
}

// allowedTags lists the tags that nodes of a kind may have, where not all will do.
var allowedTags = [256][]uint64{
	di.BasicType:      {di.TagBaseType, di.TagUnspecifiedType, di.TagStringType},
	di.FixedPointType: {di.TagBaseType},
	di.StringType:     {di.TagStringType},
	di.DerivedType: {di.TagMember, di.TagPointerType, di.TagTypedef, di.TagConstType, di.TagReferenceType,
		di.TagRvalueReferenceType, di.TagInheritance, di.TagPtrToMemberType, di.TagImmutableType, di.TagVolatileType,
		di.TagRestrictType, di.TagAtomicType, di.TagLLVMPtrauthType, di.TagVariable, di.TagFriend, di.TagSetType,
		di.TagTemplateAlias},
	di.CompositeType: {di.TagStructureType, di.TagClassType, di.TagArrayType, di.TagUnionType, di.TagEnumerationType,
		di.TagVariantPart, di.TagVariant, di.TagNamelist},
	di.TemplateValueParameter: {di.TagTemplateValueParameter, di.TagGNUTemplateTemplateParam, di.TagGNUTemplateParameterPack},
	di.ImportedEntity:         {di.TagImportedDeclaration, di.TagImportedModule},
}

// checkFields checks n's tag and the kinds of what it refers to, and reports whether they are right.
func (c *Checker) checkFields(n *ir.Metadata) bool {
	if tags := allowedTags[n.Kind()]; tags != nil && !slices.Contains(tags, n.Int(di.FieldTag)) {
		return c.requireDebug(n, false, "a "+n.Kind().Name()+" cannot have this tag")
	}
	for _, rule := range fieldRules[n.Kind()] {
		ref := n.Ref(rule.field)
		if !rule.kinds.has(ref) {
			return c.refuseField(n, "be", rule.field, ref)
		}
		if rule.elements == 0 || ref == nil {
			continue
		}
		for _, element := range ref.Operands() {
			if !rule.elements.has(element) {
				return c.refuseField(n, "list", rule.field, element)
			}
		}
	}
	return true
}

func (c *Checker) refuseField(n *ir.Metadata, verb string, field di.Field, ref *ir.Metadata) bool {
	what := "null"
	if ref != nil {
		what = "metadata of the kind " + ref.Kind().Name()
	}
	return c.requireDebug(n, false, "the '"+field.String()+"' of a "+n.Kind().Name()+" cannot "+verb+" "+what)
}
