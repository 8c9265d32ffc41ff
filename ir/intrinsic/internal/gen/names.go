package main

import "strings"

// spellings lists the name components that are not simply capitalized.
const spellings = `
	ABI ARC ASan AShr CFA CodeView DebugTrap DoNothing EH FAbs FAdd FCmp FCmpS FDiv FMA FMax FMaximum FMin FMinimum
	FMul FMulAdd FNeg FP FP16 FPClass FPEnv FPExt FPMode FPToSI FPToUI FPTrunc FRem FShl FShr FSub GC GCRead GCRoot
	GCWrite HWASan ICmp ID IntToPtr LShr LSDA MCDC MaxNum MaximumNum MinNum MinimumNum ObjC ObjectSize PseudoProbe
	PtrMask PtrToInt RoundEven SAdd SCmp SDiv SEH SExt SIToFP SMax SMin SMul SRem SSA SShl SSub SideEffect StackGuard
	StackProtector StackRestore StackSave StepVector ThreadLocal TLS UAdd UBSan UBSanTrap UCmp UDiv UIToFP UMax UMin
	UMul URem UShl USub VA VP VScale XRay ZExt
	BitReverse BSwap CopySign NearbyInt AddressOfReturnAddress FrameAddress ReturnAddress LocalAddress LocalEscape
	LocalRecover CallBr CompressStore ExpandLoad FF HWAddress ICall InstrProf LandingPad MemAccess PCMarker PtrAuth
	ReadCycleCounter ReadSteadyCounter RecoverFP SjLj SPOnEntry StackAddress TypeID ExceptionCode ExceptionPointer`

// goName turns "sadd.with.overflow" into "SAddWithOverflow".
func goName(name string) string {
	if name == "objc.retain.autorelease" {
		return "ObjCRetainThenAutorelease" // ObjCRetainAutorelease is llvm.objc.retainAutorelease
	}
	var b strings.Builder
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '_' }) {
		b.WriteString(spell(word))
	}
	return b.String()
}

func spell(word string) string {
	for s := range strings.FieldsSeq(spellings) {
		if strings.EqualFold(s, word) {
			return s
		}
	}
	return strings.ToUpper(word[:1]) + word[1:]
}
