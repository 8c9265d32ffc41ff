package bitcode

import (
	"math"

	"github.com/ir-opt/iropt/ir/di"
)

// A nodeLayout is the record of one kind of debug-info node. Its first number is a header, whose lowest bit says that the node
// is distinct. Package di says what each of the fields after it holds.
type nodeLayout struct {
	kind    di.Kind
	code    uint64
	version uint64   // the bits of the header that every readable version has
	sizeBit uint64   // the bit which says that sizes and offsets are metadata, as they are since LLVM 21
	flag    di.Field // a boolean that is bit 1 of the header, if not 0
	least   int      // how many fields the oldest readable version has; 0 for all
	fields  []di.Field

	columns []column
}

// unused stands for a number in a record that is always 0.
const unused di.Field = math.MaxUint8

// nodeLayouts leaves out what is no list of fields: the elements of an expression, the operands of a generic node, the width
// and the words of an enumerator, and the fraction of a fixed-point type.
var nodeLayouts = []nodeLayout{
	{kind: di.Location, code: mdLocation, least: 4, fields: []di.Field{di.FieldLine, di.FieldColumn, di.FieldScope,
		di.FieldInlinedAt, di.FieldIsImplicitCode, di.FieldAtomGroup, di.FieldAtomRank}},
	{kind: di.Generic, code: 12, fields: []di.Field{di.FieldTag, unused, di.FieldHeader}},
	{kind: di.Subrange, code: 13, version: 2 << 1, fields: boundFields},
	{kind: di.Enumerator, code: 14, version: 1 << 2, flag: di.FieldIsUnsigned, fields: []di.Field{unused, di.FieldName}},
	{kind: di.BasicType, code: 15, sizeBit: 1 << 1, least: 5, fields: []di.Field{di.FieldTag, di.FieldName, di.FieldSize,
		di.FieldAlign, di.FieldEncoding, di.FieldFlags, di.FieldNumExtraInhabitants, di.FieldDataSize}},
	{kind: di.File, code: 16, least: 2, fields: []di.Field{di.FieldFilename, di.FieldDirectory, di.FieldChecksumKind,
		di.FieldChecksum, di.FieldSource}},
	{kind: di.DerivedType, code: 17, sizeBit: 1 << 1, least: 11, fields: []di.Field{di.FieldTag, di.FieldName, di.FieldFile,
		di.FieldLine, di.FieldScope, di.FieldBaseType, di.FieldSize, di.FieldAlign, di.FieldOffset, di.FieldFlags,
		di.FieldExtraData, di.FieldDWARFAddressSpace, di.FieldAnnotations, di.FieldPtrAuthKey}},
	{kind: di.CompositeType, code: 18, version: 1 << 1, sizeBit: 1 << 2, least: 15, fields: []di.Field{di.FieldTag,
		di.FieldName, di.FieldFile, di.FieldLine, di.FieldScope, di.FieldBaseType, di.FieldSize, di.FieldAlign,
		di.FieldOffset, di.FieldFlags, di.FieldElements, di.FieldRuntimeLang, di.FieldVTableHolder, di.FieldTemplateParams,
		di.FieldIdentifier, di.FieldDiscriminator, di.FieldDataLocation, di.FieldAssociated, di.FieldAllocated, di.FieldRank,
		di.FieldAnnotations, di.FieldNumExtraInhabitants, di.FieldSpecification, di.FieldEnumKind, di.FieldBitStride}},
	{kind: di.SubroutineType, code: 19, version: 1 << 1, least: 2, fields: []di.Field{di.FieldFlags, di.FieldTypes, di.FieldCC}},
	{kind: di.CompileUnit, code: 20, least: 15, fields: []di.Field{di.FieldLanguage, di.FieldFile, di.FieldProducer,
		di.FieldIsOptimized, di.FieldFlags, di.FieldRuntimeVersion, di.FieldSplitDebugFilename, di.FieldEmissionKind,
		di.FieldEnums, di.FieldRetainedTypes, unused, di.FieldGlobals, di.FieldImports, di.FieldDWOID, di.FieldMacros,
		di.FieldSplitDebugInlining, di.FieldDebugInfoForProfiling, di.FieldNameTableKind, di.FieldRangesBaseAddress,
		di.FieldSysroot, di.FieldSDK, di.FieldSourceLanguageVersion}},
	{kind: di.Subprogram, code: 21, version: 3 << 1, least: 16, fields: []di.Field{di.FieldScope, di.FieldName,
		di.FieldLinkageName, di.FieldFile, di.FieldLine, di.FieldType, di.FieldScopeLine, di.FieldContainingType,
		di.FieldSPFlags, di.FieldVirtualIndex, di.FieldFlags, di.FieldUnit, di.FieldTemplateParams, di.FieldDeclaration,
		di.FieldRetainedNodes, di.FieldThisAdjustment, di.FieldThrownTypes, di.FieldAnnotations, di.FieldTargetFuncName,
		di.FieldKeyInstructions}},
	{kind: di.LexicalBlock, code: 22, fields: []di.Field{di.FieldScope, di.FieldFile, di.FieldLine, di.FieldColumn}},
	{kind: di.LexicalBlockFile, code: 23, fields: []di.Field{di.FieldScope, di.FieldFile, di.FieldDiscriminator}},
	{kind: di.Namespace, code: 24, flag: di.FieldExportSymbols, fields: []di.Field{di.FieldScope, di.FieldName}},
	{kind: di.TemplateTypeParameter, code: 25, least: 2, fields: []di.Field{di.FieldName, di.FieldType, di.FieldDefaulted}},
	{kind: di.TemplateValueParameter, code: 26, fields: []di.Field{di.FieldTag, di.FieldName, di.FieldType,
		di.FieldDefaulted, di.FieldValue}},
	{kind: di.GlobalVariable, code: 27, version: 2 << 1, least: 11, fields: []di.Field{di.FieldScope, di.FieldName,
		di.FieldLinkageName, di.FieldFile, di.FieldLine, di.FieldType, di.FieldIsLocal, di.FieldIsDefinition,
		di.FieldDeclaration, di.FieldTemplateParams, di.FieldAlign, di.FieldAnnotations}},
	{kind: di.LocalVariable, code: 28, version: 1 << 1, least: 8, fields: []di.Field{di.FieldScope, di.FieldName,
		di.FieldFile, di.FieldLine, di.FieldType, di.FieldArg, di.FieldFlags, di.FieldAlign, di.FieldAnnotations}},
	{kind: di.Expression, code: 29, version: 3 << 1},
	{kind: di.ObjCProperty, code: 30, fields: []di.Field{di.FieldName, di.FieldFile, di.FieldLine, di.FieldSetter,
		di.FieldGetter, di.FieldAttributes, di.FieldType}},
	{kind: di.ImportedEntity, code: 31, least: 6, fields: []di.Field{di.FieldTag, di.FieldScope, di.FieldEntity,
		di.FieldLine, di.FieldName, di.FieldFile, di.FieldElements}},
	{kind: di.Module, code: 32, fields: []di.Field{di.FieldFile, di.FieldScope, di.FieldName, di.FieldConfigMacros,
		di.FieldIncludePath, di.FieldAPINotes, di.FieldLine, di.FieldIsDecl}},
	{kind: di.Macro, code: 33, fields: []di.Field{di.FieldType, di.FieldLine, di.FieldName, di.FieldValue}},
	{kind: di.MacroFile, code: 34, fields: []di.Field{di.FieldType, di.FieldLine, di.FieldFile, di.FieldNodes}},
	{kind: di.GlobalVariableExpression, code: 37, fields: []di.Field{di.FieldVar, di.FieldExpr}},
	{kind: di.Label, code: 40, flag: di.FieldIsArtificial, least: 4, fields: []di.Field{di.FieldScope, di.FieldName,
		di.FieldFile, di.FieldLine, di.FieldColumn, di.FieldCoroSuspendIdx}},
	{kind: di.StringType, code: 41, sizeBit: 1 << 1, fields: []di.Field{di.FieldTag, di.FieldName, di.FieldStringLength,
		di.FieldStringLengthExpression, di.FieldStringLocationExpression, di.FieldSize, di.FieldAlign, di.FieldEncoding}},
	{kind: di.CommonBlock, code: 44, fields: []di.Field{di.FieldScope, di.FieldDeclaration, di.FieldName, di.FieldFile,
		di.FieldLine}},
	{kind: di.GenericSubrange, code: 45, fields: boundFields},
	{kind: di.AssignID, code: 47},
	{kind: di.SubrangeType, code: 48, sizeBit: 1 << 1, fields: []di.Field{di.FieldName, di.FieldFile, di.FieldLine,
		di.FieldScope, di.FieldSize, di.FieldAlign, di.FieldFlags, di.FieldBaseType, di.FieldLowerBound, di.FieldUpperBound,
		di.FieldStride, di.FieldBias}},
	{kind: di.FixedPointType, code: 49, sizeBit: 1 << 1, fields: []di.Field{di.FieldTag, di.FieldName, di.FieldSize,
		di.FieldAlign, di.FieldEncoding, di.FieldFlags, di.FieldKind, di.FieldFactor}},
}

var boundFields = []di.Field{di.FieldCount, di.FieldLowerBound, di.FieldUpperBound, di.FieldStride}

// A column is a field with the way in which its record holds it.
type column struct {
	*di.FieldInfo
	form form
}

type form uint8

const (
	formUnused   form = iota
	formNumber        // as it is
	formSigned        // of 32 bits
	formNullable      // one more than the ID of metadata, or 0
	formString        // the same, of a string
	formSize          // the same, or in old files a number
	formID            // of metadata that cannot be null
	formPlusOne       // or 0 for di.Absent
	formOptional      // the largest number of 32 bits for di.Absent
	formLanguage      // of either numbering, as namedLanguage says
	formPtrAuth       // all of ptrAuthBits
)

const namedLanguage = 1 << 63

var ptrAuthBits = [...]struct {
	field        di.Field
	shift, width int
}{
	{di.FieldPtrAuthKey, 0, 4}, {di.FieldPtrAuthIsAddressDiscriminated, 4, 1}, {di.FieldPtrAuthExtraDiscriminator, 5, 16},
	{di.FieldPtrAuthIsaPointer, 21, 1}, {di.FieldPtrAuthAuthenticatesNullValues, 22, 1},
}

var layoutOfKind, layoutOfCode = func() (ofKind, ofCode [64]*nodeLayout) {
	for i := range nodeLayouts {
		l := &nodeLayouts[i]
		for _, field := range l.fields {
			l.columns = append(l.columns, newColumn(l.kind, field))
		}
		if l.least == 0 {
			l.least = len(l.fields)
		}
		ofKind[l.kind], ofCode[l.code] = l, l
	}
	return ofKind, ofCode
}()

func newColumn(kind di.Kind, field di.Field) column {
	if field == unused {
		return column{}
	}
	c := column{&kind.Fields()[kind.Find(field.String(), 0)], formNumber}
	switch {
	case kind == di.Location && field == di.FieldScope:
		c.form = formID
	case field == di.FieldDWARFAddressSpace:
		c.form = formPlusOne
	case field == di.FieldEnumKind:
		c.form = formOptional
	case field == di.FieldLanguage:
		c.form = formLanguage
	case field == di.FieldPtrAuthKey:
		c.form = formPtrAuth
	case c.Class == di.ClassSigned:
		c.form = formSigned
	case c.Class == di.ClassString || c.Class == di.ClassText:
		c.form = formString
	case c.Class == di.ClassSize:
		c.form = formSize
	case c.Class.IsOp():
		c.form = formNullable
	}
	return c
}

// slotOf returns the index of a field among the operands or the numbers of a node.
func slotOf(kind di.Kind, field di.Field) int {
	i, _, _ := kind.Slot(field)
	return i
}
