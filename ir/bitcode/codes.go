// Package bitcode reads and writes modules in LLVM's binary form. It writes what LLVM 22 reads, and reads what LLVM 17 to 22
// write. Function bodies are decoded and encoded in parallel.
package bitcode

// The first bytes of bitcode, and of the header that Apple's tools put before it.
const (
	magic        = "BC\xc0\xde"
	wrapperMagic = "\xde\xc0\x17\x0b"
)

// The versions of the format: values are numbered relative to their users, and names are in a string table.
const (
	currentEpoch  = 0
	moduleVersion = 2
)

// The IDs of blocks. Those that are left out are skipped: orders of uses, summaries and the linker's symbol table.
const (
	moduleBlock         = 8
	attrListBlock       = 9
	attrGroupBlock      = 10
	constantsBlock      = 11
	functionBlock       = 12
	identificationBlock = 13
	namesBlock          = 14
	metadataBlock       = 15
	attachmentBlock     = 16
	typeBlock           = 17
	bundleTagBlock      = 21
	kindBlock           = 22
	stringTableBlock    = 23
	syncScopeBlock      = 26
)

// The records of the small blocks.
const (
	producerCode    = 1
	epochCode       = 2
	attrListCode    = 2
	attrGroupCode   = 3
	valueNameCode   = 1
	blockNameCode   = 2
	listedNameCode  = 1 // a bundle's tag, or a sync scope
	stringTableCode = 1
)

// The records of the module's block.
const (
	modVersion  = 1
	modTriple   = 2
	modLayout   = 3
	modAsm      = 4
	modSection  = 5
	modVariable = 7
	modFunction = 8
	modGC       = 11
	modComdat   = 12
	modAlias    = 14
	modFilename = 16
	modIFunc    = 18
)

// The records of types. Those of floating-point types are in floatCodes.
const (
	typeCount        = 1
	typeVoid         = 2
	typeLabel        = 5
	typeOpaque       = 6
	typeInt          = 7
	typeTypedPointer = 8
	typeArray        = 11
	typeVector       = 12
	typeMetadata     = 16
	typeMMX          = 17
	typeLiteral      = 18
	typeName         = 19
	typeIdentified   = 20
	typeFunction     = 21
	typeToken        = 22
	typeAMX          = 24
	typePointer      = 25
	typeTarget       = 26
)

// What comes before an attribute in its group.
const (
	attrFlag      = 0
	attrNumber    = 1
	attrKey       = 3
	attrKeyText   = 4
	attrType      = 6
	attrInterval  = 7
	attrIntervals = 8
)

// The records of constants.
const (
	constSetType        = 1
	constZero           = 2
	constUndef          = 3
	constInt            = 4
	constWideInt        = 5
	constFloat          = 6
	constAggregate      = 7
	constString         = 8
	constCString        = 9
	constBinary         = 10
	constCast           = 11
	constOldGEP         = 12
	constSelect         = 13
	constExtractElement = 14
	constInsertElement  = 15
	constShuffle        = 16
	constCompare        = 17
	constResizeShuffle  = 19
	constOldInBoundsGEP = 20
	constBlockAddress   = 21
	constData           = 22
	constOldInRangeGEP  = 24
	constUnary          = 25
	constPoison         = 26
	constDSOLocal       = 27
	constNoCFI          = 29
	constInlineAsm      = 30
	constInRangeGEP     = 31
	constGEP            = 32
	constOldPtrAuth     = 33
	constPtrAuth        = 34
)

// The records of metadata. Those of debug-info nodes are in nodeLayouts.
const (
	mdValue            = 2
	mdTuple            = 3
	mdName             = 4
	mdDistinctTuple    = 5
	mdKind             = 6
	mdLocation         = 7
	mdNamedNodes       = 10
	mdAttachment       = 11
	mdStrings          = 35
	mdGlobalAttachment = 36
	mdIndexOffset      = 38
	mdIndex            = 39
	mdArgList          = 46
)

// The records of a function's body.
const (
	funcBlockCount     = 1
	funcBinary         = 2
	funcCast           = 3
	funcExtractElement = 6
	funcInsertElement  = 7
	funcShuffle        = 8
	funcRet            = 10
	funcBr             = 11
	funcSwitch         = 12
	funcInvoke         = 13
	funcUnreachable    = 15
	funcPhi            = 16
	funcAlloca         = 19
	funcLoad           = 20
	funcVAArg          = 23
	funcExtractValue   = 26
	funcInsertValue    = 27
	funcCompare        = 28
	funcSelect         = 29
	funcIndirectBr     = 31
	funcSameLoc        = 33
	funcCall           = 34
	funcLoc            = 35
	funcFence          = 36
	funcResume         = 39
	funcAtomicLoad     = 41
	funcGEP            = 43
	funcStore          = 44
	funcAtomicStore    = 45
	funcCmpXchg        = 46
	funcLandingPad     = 47
	funcCleanupRet     = 48
	funcCatchRet       = 49
	funcCatchPad       = 50
	funcCleanupPad     = 51
	funcCatchSwitch    = 52
	funcBundle         = 55
	funcUnary          = 56
	funcCallBr         = 57
	funcFreeze         = 58
	funcAtomicRMW      = 59
	funcAddressUsers   = 60
	funcDebugValue     = 61
	funcDebugDeclare   = 62
	funcDebugAssign    = 63
	funcDebugOperand   = 64 // a value record that names its value as an instruction would
	funcDebugLabel     = 65
	funcDebugDeclValue = 66
)

// The bits beside a call's convention.
const (
	callTail        = 1 << 0
	callConvShift   = 1
	callMustTail    = 1 << 14
	callHasType     = 1 << 15
	callNoTail      = 1 << 16
	callHasFastMath = 1 << 17
	invokeHasType   = 1 << 13

	// bundleMetadata comes before an input of a bundle that is metadata.
	bundleMetadata = 1 << 31
)

// The bits of an alloca, which split its alignment in two.
const (
	allocaLowAlignBits   = 5
	allocaInAlloca       = 1 << 5
	allocaHasType        = 1 << 6
	allocaSwiftError     = 1 << 7
	allocaHighAlignShift = 8
)

// The bits of a variable.
const (
	variableConstant       = 1 << 0
	variableHasType        = 1 << 1
	variableAddrSpaceShift = 2
)

// The bits of inline assembly.
const (
	asmSideEffects = 1 << iota
	asmAlignStack
	asmIntel
	asmCanUnwind
)

// The top byte of a memory attribute says which locations it has. Before version 1, errno was part of other memory.
const (
	memoryVersionShift = 56
	memoryVersion      = 1
)
