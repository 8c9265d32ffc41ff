package di

// The DWARF tags that debug info nodes commonly carry. [Tags] names them all.
const (
	TagArrayType                = 0x1
	TagClassType                = 0x2
	TagEnumerationType          = 0x4
	TagImportedDeclaration      = 0x8
	TagLabel                    = 0xa
	TagLexicalBlock             = 0xb
	TagMember                   = 0xd
	TagPointerType              = 0xf
	TagReferenceType            = 0x10
	TagCompileUnit              = 0x11
	TagStringType               = 0x12
	TagStructureType            = 0x13
	TagSubroutineType           = 0x15
	TagTypedef                  = 0x16
	TagUnionType                = 0x17
	TagVariant                  = 0x19
	TagInheritance              = 0x1c
	TagModule                   = 0x1e
	TagPtrToMemberType          = 0x1f
	TagSetType                  = 0x20
	TagSubrangeType             = 0x21
	TagBaseType                 = 0x24
	TagConstType                = 0x26
	TagEnumerator               = 0x28
	TagFriend                   = 0x2a
	TagNamelist                 = 0x2b
	TagSubprogram               = 0x2e
	TagTemplateTypeParameter    = 0x2f
	TagTemplateValueParameter   = 0x30
	TagVariantPart              = 0x33
	TagVariable                 = 0x34
	TagVolatileType             = 0x35
	TagRestrictType             = 0x37
	TagNamespace                = 0x39
	TagImportedModule           = 0x3a
	TagUnspecifiedType          = 0x3b
	TagRvalueReferenceType      = 0x42
	TagTemplateAlias            = 0x43
	TagAtomicType               = 0x47
	TagImmutableType            = 0x4b
	TagGNUTemplateTemplateParam = 0x4106
	TagGNUTemplateParameterPack = 0x4107
	TagLLVMPtrauthType          = 0x4300
)

// The encodings of base types. [Encodings] names them all.
const (
	EncodingAddress        = 0x1
	EncodingBoolean        = 0x2
	EncodingComplexFloat   = 0x3
	EncodingFloat          = 0x4
	EncodingSigned         = 0x5
	EncodingSignedChar     = 0x6
	EncodingUnsigned       = 0x7
	EncodingUnsignedChar   = 0x8
	EncodingImaginaryFloat = 0x9
	EncodingPackedDecimal  = 0xa
	EncodingNumericString  = 0xb
	EncodingEdited         = 0xc
	EncodingSignedFixed    = 0xd
	EncodingUnsignedFixed  = 0xe
	EncodingDecimalFloat   = 0xf
	EncodingUTF            = 0x10
)

// The operations of an expression. Those from OpFragment on are LLVM's own. [Ops] names them all.
const (
	OpDeref             = 0x6
	OpConstu            = 0x10
	OpConsts            = 0x11
	OpDup               = 0x12
	OpOver              = 0x14
	OpSwap              = 0x16
	OpRot               = 0x17
	OpXderef            = 0x18
	OpAbs               = 0x19
	OpAnd               = 0x1a
	OpDiv               = 0x1b
	OpMinus             = 0x1c
	OpMod               = 0x1d
	OpMul               = 0x1e
	OpNeg               = 0x1f
	OpNot               = 0x20
	OpOr                = 0x21
	OpPlus              = 0x22
	OpPlusUconst        = 0x23
	OpShl               = 0x24
	OpShr               = 0x25
	OpShra              = 0x26
	OpXor               = 0x27
	OpEq                = 0x29
	OpGe                = 0x2a
	OpGt                = 0x2b
	OpLe                = 0x2c
	OpLt                = 0x2d
	OpNe                = 0x2e
	OpLit0              = 0x30
	OpReg0              = 0x50
	OpReg31             = 0x6f
	OpBreg0             = 0x70
	OpBreg31            = 0x8f
	OpRegx              = 0x90
	OpBregx             = 0x92
	OpDerefSize         = 0x94
	OpXderefSize        = 0x95
	OpPushObjectAddress = 0x97
	OpStackValue        = 0x9f
	OpFragment          = 0x1000
	OpConvert           = 0x1001
	OpTagOffset         = 0x1002
	OpEntryValue        = 0x1003
	OpImplicitPointer   = 0x1004
	OpArg               = 0x1005
	OpExtractBitsSext   = 0x1006
	OpExtractBitsZext   = 0x1007
)
