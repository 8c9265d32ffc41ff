package ir

// An AttrKind is one of the attributes that LLVM defines, or [AttrString] for all the others.
type AttrKind uint8

// The attributes, in the order in which a set is printed.
const (
	AttrInvalid AttrKind = iota
	AttrAllocAlign
	AttrAllocPtr
	AttrAlwaysInline
	AttrBuiltin
	AttrCold
	AttrConvergent
	AttrCoroDestroyOnlyWhenComplete
	AttrCoroElideSafe
	AttrDeadOnReturn
	AttrDeadOnUnwind
	AttrDisableSanitizerInstrumentation
	AttrFnRetThunkExtern
	AttrHot
	AttrHybridPatchable
	AttrImmArg
	AttrInReg
	AttrInlineHint
	AttrJumpTable
	AttrMinSize
	AttrMustProgress
	AttrNaked
	AttrNest
	AttrNoAlias
	AttrNoBuiltin
	AttrNoCallback
	AttrNoCFCheck
	AttrNoCreateUndefOrPoison
	AttrNoDivergenceSource
	AttrNoDuplicate
	AttrNoExt
	AttrNoFree
	AttrNoImplicitFloat
	AttrNoInline
	AttrNoMerge
	AttrNoProfile
	AttrNoRecurse
	AttrNoRedZone
	AttrNoReturn
	AttrNoSanitizeBounds
	AttrNoSanitizeCoverage
	AttrNoSync
	AttrNoUndef
	AttrNoUnwind
	AttrNonLazyBind
	AttrNonNull
	AttrNullPointerIsValid
	AttrOptForFuzzing
	AttrOptDebug
	AttrOptSize
	AttrOptNone
	AttrPresplitCoroutine
	AttrReadNone
	AttrReadOnly
	AttrReturned
	AttrReturnsTwice
	AttrSignExt
	AttrSafeStack
	AttrSanitizeAddress
	AttrSanitizeAllocToken
	AttrSanitizeHWAddress
	AttrSanitizeMemTag
	AttrSanitizeMemory
	AttrSanitizeNumericalStability
	AttrSanitizeRealtime
	AttrSanitizeRealtimeBlocking
	AttrSanitizeThread
	AttrSanitizeType
	AttrShadowCallStack
	AttrSkipProfile
	AttrSpeculatable
	AttrSpeculativeLoadHardening
	AttrStackProtect
	AttrStackProtectReq
	AttrStackProtectStrong
	AttrStrictFP
	AttrSwiftAsync
	AttrSwiftError
	AttrSwiftSelf
	AttrWillReturn
	AttrWritable
	AttrWriteOnly
	AttrZeroExt
	AttrByRef
	AttrByVal
	AttrElementType
	AttrInAlloca
	AttrPreallocated
	AttrSRet
	AttrAlign
	AttrAllocKind
	AttrAllocSize
	AttrCaptures
	AttrDereferenceable
	AttrDereferenceableOrNull
	AttrMemory
	AttrNoFPClass
	AttrAlignStack
	AttrUWTable
	AttrVScaleRange
	AttrRange
	AttrInitializes
	AttrString // "key" or "key"="value"
)

// An AttrForm says what an attribute carries.
type AttrForm uint8

// The forms of attribute.
const (
	AttrIsFlag AttrForm = iota
	AttrHasType
	AttrHasNumber
	AttrHasIntervals
	AttrHasText
)

type attrPlaces uint8

const (
	fitsFunc attrPlaces = 1 << iota
	fitsParam
	fitsResult
)

// An attrMerge says what becomes of an attribute when two calls become one.
type attrMerge uint8

const (
	mustAgree attrMerge = iota
	keepIfBoth
	keepWeaker
)

var attrTable = [...]struct {
	name   string
	form   AttrForm
	places attrPlaces
	merge  attrMerge
}{
	AttrAllocAlign:                      {"allocalign", AttrIsFlag, fitsParam, keepIfBoth},
	AttrAllocPtr:                        {"allocptr", AttrIsFlag, fitsParam, keepIfBoth},
	AttrAlwaysInline:                    {"alwaysinline", AttrIsFlag, fitsFunc, mustAgree},
	AttrBuiltin:                         {"builtin", AttrIsFlag, fitsFunc, mustAgree},
	AttrCold:                            {"cold", AttrIsFlag, fitsFunc, keepIfBoth},
	AttrConvergent:                      {"convergent", AttrIsFlag, fitsFunc, mustAgree},
	AttrCoroDestroyOnlyWhenComplete:     {"coro_only_destroy_when_complete", AttrIsFlag, fitsFunc, mustAgree},
	AttrCoroElideSafe:                   {"coro_elide_safe", AttrIsFlag, fitsFunc, mustAgree},
	AttrDeadOnReturn:                    {"dead_on_return", AttrIsFlag, fitsParam, keepIfBoth},
	AttrDeadOnUnwind:                    {"dead_on_unwind", AttrIsFlag, fitsParam, keepIfBoth},
	AttrDisableSanitizerInstrumentation: {"disable_sanitizer_instrumentation", AttrIsFlag, fitsFunc, mustAgree},
	AttrFnRetThunkExtern:                {"fn_ret_thunk_extern", AttrIsFlag, fitsFunc, mustAgree},
	AttrHot:                             {"hot", AttrIsFlag, fitsFunc, keepIfBoth},
	AttrHybridPatchable:                 {"hybrid_patchable", AttrIsFlag, fitsFunc, mustAgree},
	AttrImmArg:                          {"immarg", AttrIsFlag, fitsParam, mustAgree},
	AttrInReg:                           {"inreg", AttrIsFlag, fitsParam | fitsResult, mustAgree},
	AttrInlineHint:                      {"inlinehint", AttrIsFlag, fitsFunc, keepIfBoth},
	AttrJumpTable:                       {"jumptable", AttrIsFlag, fitsFunc, mustAgree},
	AttrMinSize:                         {"minsize", AttrIsFlag, fitsFunc, mustAgree},
	AttrMustProgress:                    {"mustprogress", AttrIsFlag, fitsFunc, keepIfBoth},
	AttrNaked:                           {"naked", AttrIsFlag, fitsFunc, mustAgree},
	AttrNest:                            {"nest", AttrIsFlag, fitsParam, mustAgree},
	AttrNoAlias:                         {"noalias", AttrIsFlag, fitsParam | fitsResult, keepIfBoth},
	AttrNoBuiltin:                       {"nobuiltin", AttrIsFlag, fitsFunc, mustAgree},
	AttrNoCallback:                      {"nocallback", AttrIsFlag, fitsFunc, keepIfBoth},
	AttrNoCFCheck:                       {"nocf_check", AttrIsFlag, fitsFunc, mustAgree},
	AttrNoCreateUndefOrPoison:           {"nocreateundeforpoison", AttrIsFlag, fitsFunc, keepIfBoth},
	AttrNoDivergenceSource:              {"nodivergencesource", AttrIsFlag, fitsFunc, keepIfBoth},
	AttrNoDuplicate:                     {"noduplicate", AttrIsFlag, fitsFunc, mustAgree},
	AttrNoExt:                           {"noext", AttrIsFlag, fitsParam | fitsResult, mustAgree},
	AttrNoFree:                          {"nofree", AttrIsFlag, fitsFunc | fitsParam, keepIfBoth},
	AttrNoImplicitFloat:                 {"noimplicitfloat", AttrIsFlag, fitsFunc, mustAgree},
	AttrNoInline:                        {"noinline", AttrIsFlag, fitsFunc, mustAgree},
	AttrNoMerge:                         {"nomerge", AttrIsFlag, fitsFunc, mustAgree},
	AttrNoProfile:                       {"noprofile", AttrIsFlag, fitsFunc, mustAgree},
	AttrNoRecurse:                       {"norecurse", AttrIsFlag, fitsFunc, keepIfBoth},
	AttrNoRedZone:                       {"noredzone", AttrIsFlag, fitsFunc, mustAgree},
	AttrNoReturn:                        {"noreturn", AttrIsFlag, fitsFunc, keepIfBoth},
	AttrNoSanitizeBounds:                {"nosanitize_bounds", AttrIsFlag, fitsFunc, mustAgree},
	AttrNoSanitizeCoverage:              {"nosanitize_coverage", AttrIsFlag, fitsFunc, mustAgree},
	AttrNoSync:                          {"nosync", AttrIsFlag, fitsFunc, keepIfBoth},
	AttrNoUndef:                         {"noundef", AttrIsFlag, fitsParam | fitsResult, keepIfBoth},
	AttrNoUnwind:                        {"nounwind", AttrIsFlag, fitsFunc, keepIfBoth},
	AttrNonLazyBind:                     {"nonlazybind", AttrIsFlag, fitsFunc, mustAgree},
	AttrNonNull:                         {"nonnull", AttrIsFlag, fitsParam | fitsResult, keepIfBoth},
	AttrNullPointerIsValid:              {"null_pointer_is_valid", AttrIsFlag, fitsFunc, mustAgree},
	AttrOptForFuzzing:                   {"optforfuzzing", AttrIsFlag, fitsFunc, mustAgree},
	AttrOptDebug:                        {"optdebug", AttrIsFlag, fitsFunc, mustAgree},
	AttrOptSize:                         {"optsize", AttrIsFlag, fitsFunc, mustAgree},
	AttrOptNone:                         {"optnone", AttrIsFlag, fitsFunc, mustAgree},
	AttrPresplitCoroutine:               {"presplitcoroutine", AttrIsFlag, fitsFunc, mustAgree},
	AttrReadNone:                        {"readnone", AttrIsFlag, fitsParam, keepIfBoth},
	AttrReadOnly:                        {"readonly", AttrIsFlag, fitsParam, keepIfBoth},
	AttrReturned:                        {"returned", AttrIsFlag, fitsParam, keepIfBoth},
	AttrReturnsTwice:                    {"returns_twice", AttrIsFlag, fitsFunc, mustAgree},
	AttrSignExt:                         {"signext", AttrIsFlag, fitsParam | fitsResult, mustAgree},
	AttrSafeStack:                       {"safestack", AttrIsFlag, fitsFunc, mustAgree},
	AttrSanitizeAddress:                 {"sanitize_address", AttrIsFlag, fitsFunc, mustAgree},
	AttrSanitizeAllocToken:              {"sanitize_alloc_token", AttrIsFlag, fitsFunc, mustAgree},
	AttrSanitizeHWAddress:               {"sanitize_hwaddress", AttrIsFlag, fitsFunc, mustAgree},
	AttrSanitizeMemTag:                  {"sanitize_memtag", AttrIsFlag, fitsFunc, mustAgree},
	AttrSanitizeMemory:                  {"sanitize_memory", AttrIsFlag, fitsFunc, mustAgree},
	AttrSanitizeNumericalStability:      {"sanitize_numerical_stability", AttrIsFlag, fitsFunc, mustAgree},
	AttrSanitizeRealtime:                {"sanitize_realtime", AttrIsFlag, fitsFunc, mustAgree},
	AttrSanitizeRealtimeBlocking:        {"sanitize_realtime_blocking", AttrIsFlag, fitsFunc, mustAgree},
	AttrSanitizeThread:                  {"sanitize_thread", AttrIsFlag, fitsFunc, mustAgree},
	AttrSanitizeType:                    {"sanitize_type", AttrIsFlag, fitsFunc, mustAgree},
	AttrShadowCallStack:                 {"shadowcallstack", AttrIsFlag, fitsFunc, mustAgree},
	AttrSkipProfile:                     {"skipprofile", AttrIsFlag, fitsFunc, mustAgree},
	AttrSpeculatable:                    {"speculatable", AttrIsFlag, fitsFunc, keepIfBoth},
	AttrSpeculativeLoadHardening:        {"speculative_load_hardening", AttrIsFlag, fitsFunc, mustAgree},
	AttrStackProtect:                    {"ssp", AttrIsFlag, fitsFunc, mustAgree},
	AttrStackProtectReq:                 {"sspreq", AttrIsFlag, fitsFunc, mustAgree},
	AttrStackProtectStrong:              {"sspstrong", AttrIsFlag, fitsFunc, mustAgree},
	AttrStrictFP:                        {"strictfp", AttrIsFlag, fitsFunc, mustAgree},
	AttrSwiftAsync:                      {"swiftasync", AttrIsFlag, fitsParam, mustAgree},
	AttrSwiftError:                      {"swifterror", AttrIsFlag, fitsParam, mustAgree},
	AttrSwiftSelf:                       {"swiftself", AttrIsFlag, fitsParam, mustAgree},
	AttrWillReturn:                      {"willreturn", AttrIsFlag, fitsFunc, keepIfBoth},
	AttrWritable:                        {"writable", AttrIsFlag, fitsParam, keepIfBoth},
	AttrWriteOnly:                       {"writeonly", AttrIsFlag, fitsParam, keepIfBoth},
	AttrZeroExt:                         {"zeroext", AttrIsFlag, fitsParam | fitsResult, mustAgree},
	AttrByRef:                           {"byref", AttrHasType, fitsParam, mustAgree},
	AttrByVal:                           {"byval", AttrHasType, fitsParam, mustAgree},
	AttrElementType:                     {"elementtype", AttrHasType, fitsParam, mustAgree},
	AttrInAlloca:                        {"inalloca", AttrHasType, fitsParam, mustAgree},
	AttrPreallocated:                    {"preallocated", AttrHasType, fitsFunc | fitsParam, mustAgree},
	AttrSRet:                            {"sret", AttrHasType, fitsParam, mustAgree},
	AttrAlign:                           {"align", AttrHasNumber, fitsParam | fitsResult, keepWeaker},
	AttrAllocKind:                       {"allockind", AttrHasNumber, fitsFunc, mustAgree},
	AttrAllocSize:                       {"allocsize", AttrHasNumber, fitsFunc, mustAgree},
	AttrCaptures:                        {"captures", AttrHasNumber, fitsParam, keepWeaker},
	AttrDereferenceable:                 {"dereferenceable", AttrHasNumber, fitsParam | fitsResult, keepWeaker},
	AttrDereferenceableOrNull:           {"dereferenceable_or_null", AttrHasNumber, fitsParam | fitsResult, keepWeaker},
	AttrMemory:                          {"memory", AttrHasNumber, fitsFunc, keepWeaker},
	AttrNoFPClass:                       {"nofpclass", AttrHasNumber, fitsParam | fitsResult, keepWeaker},
	AttrAlignStack:                      {"alignstack", AttrHasNumber, fitsFunc | fitsParam | fitsResult, mustAgree},
	AttrUWTable:                         {"uwtable", AttrHasNumber, fitsFunc, mustAgree},
	AttrVScaleRange:                     {"vscale_range", AttrHasNumber, fitsFunc, mustAgree},
	AttrRange:                           {"range", AttrHasIntervals, fitsParam | fitsResult, keepWeaker},
	AttrInitializes:                     {"initializes", AttrHasIntervals, fitsParam, mustAgree},
	AttrString:                          {"", AttrHasText, fitsFunc | fitsParam | fitsResult, mustAgree},
}

// String returns k's keyword.
func (k AttrKind) String() string { return attrTable[k].name }

// ParseAttrKind returns the attribute that has this keyword.
func ParseAttrKind(keyword string) (AttrKind, bool) {
	for k := AttrInvalid + 1; k < AttrString; k++ {
		if attrTable[k].name == keyword {
			return k, true
		}
	}
	return AttrInvalid, false
}

// Form returns what attributes of kind k carry.
func (k AttrKind) Form() AttrForm { return attrTable[k].form }

// FitsOn reports whether attributes of kind k may stand in that place.
func (k AttrKind) FitsOn(place AttrPlace) bool {
	switch place {
	case OnFunc:
		return attrTable[k].places&fitsFunc != 0
	case OnResult:
		return attrTable[k].places&fitsResult != 0
	}
	return attrTable[k].places&fitsParam != 0
}
