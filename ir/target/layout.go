package target

import "strings"

// Pieces that several layouts share.
const (
	mixedPointers = "-p270:32:32-p271:32:32-p272:64:64" // Microsoft's __ptr32 and __ptr64
	gpuVectors    = "-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
	bufferPointer = "p7:160:256:256:32"
	bufferRsrc    = "p8:128:128:128:48"
	bufferStrided = "p9:192:256:256:32"
)

// fixedLayouts holds the layouts that depend on the architecture alone.
var fixedLayouts = [...]string{
	AMDGCN: "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-" + bufferPointer + "-" + bufferRsrc +
		"-" + bufferStrided + gpuVectors + "-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9",
	ARC:   "e-m:e-p:32:32-i1:8:32-i8:8:32-i16:16:32-i32:32:32-f32:32:32-i64:32-f64:32-a:0:32-n32",
	AVR:   "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8",
	BPF:   "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
	BPFBE: "E-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
	CSKY:  "e-m:e-S32-p:32:32-i32:32:32-i64:32:32-f32:32:32-f64:32:32-v64:32:32-v128:32:32-a:0:32-Fi32-n32",
	DXIL: "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64" +
		"-v48:16:16-v96:32:32-v192:64:64",
	Hexagon: "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32" +
		"-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048",
	Lanai:       "E-m:e-p:32:32-i64:64-a:0:32-n32-S64",
	LoongArch32: "e-m:e-p:32:32-i64:64-n32-S128",
	LoongArch64: "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
	M68k:        "E-m:e-p:32:16:32-i8:8:8-i16:16:16-i32:16:32-n8:16:32-a:0:16-S16",
	MSP430:      "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16",
	NVPTX:       "e-p:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
	NVPTX64:     "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
	R600:        "e-m:e-p:32:32" + gpuVectors + "-v2048:2048-n32:64-S32-A5-G1",
	SPARC:       "E-m:e-p:32:32-i64:64-i128:128-f128:64-n32-S64",
	SPARCLE:     "e-m:e-p:32:32-i64:64-i128:128-f128:64-n32-S64",
	SPARC64:     "E-m:e-i64:64-i128:128-n32:64-S128",
	SPIRV:       "e" + gpuVectors + "-n8:16:32:64-G10",
	SPIRV32:     "e-p:32:32" + gpuVectors + "-n8:16:32:64-G1",
	VE: "e-m:e-i64:64-n32:64-S128-v64:64:64-v128:64:64-v256:64:64-v512:64:64-v1024:64:64-v2048:64:64" +
		"-v4096:64:64-v8192:64:64-v16384:64:64",
	XCore:  "e-m:e-p:32:32-i1:8:32-i8:8:32-i16:16:32-i64:32-f64:32-a:0:32-n32",
	Xtensa: "e-m:e-p:32:32-i8:8:32-i16:16:32-i64:64-n32",
}

// DataLayout returns the layout of a module that gives the triple and no
// layout of its own. It is empty for an unknown architecture.
func (t Triple) DataLayout() string {
	switch t.Arch {
	case X86, X86_64:
		return t.x86Layout()
	case AArch64, AArch64BE, AArch64ILP32:
		return t.aarch64Layout()
	case ARM, ARMBE:
		return t.armLayout()
	case PPC, PPCLE, PPC64, PPC64LE:
		return t.powerLayout()
	case MIPS, MIPSLE, MIPS64, MIPS64LE:
		return t.mipsLayout()
	case RISCV32, RISCV32BE, RISCV64, RISCV64BE:
		return t.riscvLayout()
	case Wasm32, Wasm64:
		return "e-m:e" + either(t.Arch == Wasm32, "-p:32:32", "-p:64:64") + "-p10:8:8-p20:8:8-i64:64-i128:128" +
			when(t.OS == Emscripten, "-f128:64") + "-n32:64-S128-ni:1:10:20"
	case SystemZ:
		return "E" + t.mangling() + when(t.OS == ZOS, "-p1:32:32") + "-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"
	case SPIR, SPIR64, SPIRV64:
		return "e" + gpuVectors + either(t.vendor == "amd" && t.OS == AMDHSA, "-n32:64-S32-G1-P4-A0", "-n8:16:32:64-G1")
	}
	return fixedLayouts[t.Arch]
}

func either(cond bool, yes, no string) string {
	if cond {
		return yes
	}
	return no
}

func when(cond bool, s string) string { return either(cond, s, "") }

func (t Triple) byteOrder() string {
	return either(t.is(AArch64BE, ARMBE, PPC, PPC64, MIPS, MIPS64, RISCV32BE, RISCV64BE), "E", "e")
}

func (t Triple) mangling() string {
	switch {
	case t.Format == MachO:
		return "-m:o"
	case t.Format == GOFF:
		return "-m:l"
	case t.Format == XCOFF:
		return "-m:a"
	case t.Format == COFF && (t.OS == Windows || t.OS == UEFI):
		return either(t.Arch == X86, "-m:x", "-m:w")
	}
	return "-m:e"
}

func (t Triple) x86Layout() string {
	wide := t.Arch == X86_64
	s := "e" + t.mangling() + when(!wide || t.Env == GNUX32 || t.Env == MuslX32, "-p:32:32") + mixedPointers
	switch {
	case wide || t.OS == Windows:
		s += "-i64:64-i128:128"
	case t.OS == IAMCU:
		s += "-i64:32-f64:32"
	default:
		s += "-i128:128-f64:32:64"
	}
	s += either(t.OS == IAMCU, "-f128:32", either(wide || t.IsApple() || t.IsMSVC(), "-f80:128", "-f80:32"))
	s += either(wide, "-n8:16:32:64", "-n8:16:32")
	return s + either(!wide && t.OS == Windows || t.OS == IAMCU, "-a:0:32-S32", "-S128")
}

func (t Triple) aarch64Layout() string {
	const tail = "-i64:64-i128:128-n32:64-S128-Fn32"
	switch t.Format {
	case MachO:
		return "e-m:o" + when(t.Arch == AArch64ILP32, "-p:32:32") + mixedPointers + tail
	case COFF:
		return "e-m:w" + mixedPointers + "-p:64:64-i32:32" + tail
	}
	return t.byteOrder() + "-m:e" + when(t.Env == GNUILP32, "-p:32:32") + mixedPointers + "-i8:8:32-i16:16:32" + tail
}

func (t Triple) armLayout() string {
	const (
		apcs    = "-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32"
		aapcs   = "-i64:64-v128:64:128-a:0:32-n32-S64"
		aapcs16 = "-i64:64-a:0:32-n32-S128"
	)
	head := t.byteOrder() + t.mangling() + "-p:32:32-Fi8"
	if t.Format != MachO {
		eabi := t.Env == EABI || t.Env == GNUEABI || t.Env == MuslEABI || t.Env == Android
		return head + either(t.OS == NetBSD && !eabi, apcs, aapcs)
	}
	microcontroller := strings.Contains(t.subArch, "m")
	if t.Env == EABI || t.OS == UnknownOS || microcontroller {
		return head + aapcs
	}
	return head + either(t.subArch == "v7k", aapcs16, apcs)
}

func (t Triple) powerLayout() string {
	wide := t.is(PPC64, PPC64LE)
	s := t.byteOrder() + t.mangling() + when(!wide || t.OS == Lv2, "-p:32:32")
	major, _ := t.osVersion()
	elfV2 := t.isMusl() || t.OS == OpenBSD || t.OS == FreeBSD && (major == 0 || major >= 13)
	if t.Arch == PPC64 && !elfV2 || t.OS == AIX { // function pointers point to descriptors
		s += either(wide, "-Fi64", "-Fi32")
	} else {
		s += "-Fn32"
	}
	s += "-i64:64" + either(wide, "-i128:128-n32:64", "-n32") + when(t.OS == AIX, "-f64:32:64")
	return s + when(wide && (t.OS == AIX || t.OS == Linux), "-S128-v256:256:256-v512:512:512")
}

func (t Triple) mipsLayout() string {
	const smallInts = "-i8:8:32-i16:16:32-i64:64"
	n32 := t.Env == GNUABIN32 || t.Env == MuslABIN32
	if !n32 && t.is(MIPS, MIPSLE) {
		return t.byteOrder() + "-m:m-p:32:32" + smallInts + "-n32-S64"
	}
	return t.byteOrder() + "-m:e" + when(n32, "-p:32:32") + smallInts + "-i128:128-n32:64-S128"
}

func (t Triple) riscvLayout() string {
	const narrow = "-p:32:32-i64:64-n32-S128"
	if t.Format == MachO {
		return "e-m:o" + narrow
	}
	return t.byteOrder() + "-m:e" + either(t.is(RISCV32, RISCV32BE), narrow, "-p:64:64-i64:64-i128:128-n32:64-S128")
}
