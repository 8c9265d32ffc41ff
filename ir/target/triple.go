// Package target answers what the optimizer needs to know about the machine
// that a module is for: its default data layout, its registers, which
// operations are cheap there, and which library functions it has.
package target

import (
	"slices"
	"strconv"
	"strings"
)

// A Triple is a parsed target triple. The zero value is the unknown target.
type Triple struct {
	Arch    Arch
	OS      OS
	Env     Env
	Format  Format
	subArch string // what follows "arm" or "thumb", such as "v7em"
	vendor  string
	osName  string // with its version
}

// An Arch is an instruction set, with its pointer width and byte order.
type Arch uint8

// The architectures. ARM includes Thumb.
const (
	UnknownArch Arch = iota
	AArch64
	AArch64BE
	AArch64ILP32
	AMDGCN
	ARC
	ARM
	ARMBE
	AVR
	BPF
	BPFBE
	CSKY
	DXIL
	Hexagon
	Lanai
	LoongArch32
	LoongArch64
	M68k
	MIPS
	MIPSLE
	MIPS64
	MIPS64LE
	MSP430
	NVPTX
	NVPTX64
	PPC
	PPCLE
	PPC64
	PPC64LE
	R600
	RISCV32
	RISCV32BE
	RISCV64
	RISCV64BE
	SPARC
	SPARCLE
	SPARC64
	SPIR
	SPIR64
	SPIRV // logical addressing, for shaders
	SPIRV32
	SPIRV64
	SystemZ
	VE
	Wasm32
	Wasm64
	X86
	X86_64
	XCore
	Xtensa
)

// An OS is an operating system or a runtime.
type OS uint8

// The systems that make a difference to the optimizer. Every other is UnknownOS.
const (
	UnknownOS OS = iota
	AIX
	AMDHSA
	Darwin
	Emscripten
	FreeBSD
	IAMCU
	IOS // and tvOS
	Linux
	Lv2
	MacOS
	NetBSD
	OpenBSD
	OtherApple // watchOS, visionOS and the like
	PlayStation
	UEFI
	Windows
	ZOS
)

// An Env is the ABI or C library that the fourth part of a triple names.
type Env uint8

// The environments that make a difference to the optimizer. Every other is UnknownEnv.
const (
	UnknownEnv Env = iota
	Android
	Cygnus
	EABI
	GNU
	GNUABIN32
	GNUEABI
	GNUILP32
	GNUX32
	Itanium
	MSVC
	Musl
	MuslABIN32
	MuslEABI
	MuslX32
)

// A Format is an object file format.
type Format uint8

// The object file formats.
const (
	ELF Format = iota
	COFF
	GOFF
	MachO
	XCOFF
)

// A spelling gives the meaning of a word of a triple.
type spelling[T any] struct {
	words string // separated by spaces
	value T
}

var archNames = [...]spelling[Arch]{
	{"x86_64 amd64 x86_64h", X86_64}, {"i386 i486 i586 i686 i786 i886 i986", X86},
	{"aarch64 arm64 arm64e arm64ec aarch64_lfi", AArch64}, {"aarch64_be", AArch64BE},
	{"aarch64_32 arm64_32", AArch64ILP32}, {"xscale", ARM}, {"xscaleeb", ARMBE},
	{"wasm32", Wasm32}, {"wasm64", Wasm64}, {"nvptx", NVPTX}, {"nvptx64", NVPTX64}, {"amdgcn", AMDGCN}, {"r600", R600},
	{"riscv32", RISCV32}, {"riscv64", RISCV64}, {"riscv32be", RISCV32BE}, {"riscv64be", RISCV64BE},
	{"powerpc powerpcspe ppc ppc32", PPC}, {"powerpcle ppcle ppc32le", PPCLE},
	{"powerpc64 ppu ppc64", PPC64}, {"powerpc64le ppc64le", PPC64LE},
	{"mips mipseb mipsallegrex mipsisa32r6 mipsr6", MIPS}, {"mipsel mipsallegrexel mipsisa32r6el mipsr6el", MIPSLE},
	{"mips64 mips64eb mipsn32 mipsisa64r6 mips64r6 mipsn32r6", MIPS64},
	{"mips64el mipsn32el mipsisa64r6el mips64r6el mipsn32r6el", MIPS64LE},
	{"sparc", SPARC}, {"sparcel", SPARCLE}, {"sparcv9 sparc64", SPARC64}, {"s390x systemz", SystemZ},
	{"loongarch32", LoongArch32}, {"loongarch64", LoongArch64}, {"bpf bpfel bpf_le", BPF}, {"bpfeb bpf_be", BPFBE},
	{"spir", SPIR}, {"spir64", SPIR64}, {"arc", ARC}, {"avr", AVR}, {"csky", CSKY}, {"hexagon", Hexagon},
	{"lanai", Lanai}, {"m68k", M68k}, {"msp430", MSP430}, {"ve", VE}, {"xcore", XCore}, {"xtensa", Xtensa},
}

// The following are matched as prefixes, since a version may follow.
var (
	archPrefixes = [...]spelling[Arch]{
		{"armeb thumbeb", ARMBE}, {"arm thumb", ARM}, {"spirv32", SPIRV32}, {"spirv64", SPIRV64}, {"spirv", SPIRV},
		{"dxil", DXIL},
	}
	osPrefixes = [...]spelling[OS]{
		{"linux", Linux}, {"darwin", Darwin}, {"macos", MacOS}, {"ios tvos", IOS},
		{"watchos xros visionos bridgeos driverkit", OtherApple}, {"windows win32", Windows}, {"freebsd", FreeBSD},
		{"netbsd", NetBSD}, {"openbsd", OpenBSD}, {"aix", AIX}, {"amdhsa", AMDHSA}, {"emscripten", Emscripten},
		{"elfiamcu", IAMCU}, {"lv2", Lv2}, {"ps4 ps5", PlayStation}, {"uefi", UEFI}, {"zos", ZOS},
	}
	envPrefixes = [...]spelling[Env]{
		{"gnuabin32", GNUABIN32}, {"gnueabi", GNUEABI}, {"gnux32", GNUX32}, {"gnu_ilp32", GNUILP32}, {"gnu", GNU},
		{"muslabin32", MuslABIN32}, {"musleabi", MuslEABI}, {"muslx32", MuslX32}, {"musl ohos", Musl},
		{"android", Android}, {"eabi", EABI}, {"msvc", MSVC}, {"itanium", Itanium}, {"cygnus", Cygnus},
	}
	formatSuffixes = [...]spelling[Format]{
		{"xcoff", XCOFF}, {"coff", COFF}, {"elf", ELF}, {"goff", GOFF}, {"macho", MachO},
	}
)

// find returns the value and the word of the first spelling that s matches.
func find[T any](table []spelling[T], s string, match func(s, word string) bool) (value T, word string) {
	for _, row := range table {
		for word := range strings.SplitSeq(row.words, " ") {
			if match(s, word) {
				return row.value, word
			}
		}
	}
	return value, ""
}

// Parse reads arch-vendor-os-environment. As in LLVM, parts are known by their
// position alone, so "x86_64-linux-gnu" names no system, and a part that is
// missing or not recognized is unknown.
func Parse(triple string) Triple {
	var parts [4]string
	copy(parts[:], strings.SplitN(triple, "-", len(parts)))
	t := Triple{vendor: parts[1], osName: parts[2]}
	t.Arch, _ = find(archNames[:], parts[0], func(s, word string) bool { return s == word })
	if t.Arch == UnknownArch {
		var prefix string
		t.Arch, prefix = find(archPrefixes[:], parts[0], strings.HasPrefix)
		t.subArch = parts[0][len(prefix):]
		if t.Arch == ARM && strings.HasSuffix(t.subArch, "eb") {
			t.Arch = ARMBE
		}
	}
	t.OS, _ = find(osPrefixes[:], parts[2], strings.HasPrefix)
	t.Env, _ = find(envPrefixes[:], parts[3], strings.HasPrefix)
	if strings.HasPrefix(triple, "mipsn32") && triple == parts[0] {
		t.Env = GNUABIN32
	}
	var named string
	if t.Format, named = find(formatSuffixes[:], parts[3], strings.HasSuffix); named == "" {
		t.Format = t.defaultFormat()
	}
	return t
}

func (t Triple) defaultFormat() Format {
	switch {
	case t.is(X86, X86_64, AArch64, AArch64ILP32, ARM) && (t.OS == Windows || t.OS == UEFI):
		return COFF
	case t.is(X86, X86_64, AArch64, AArch64ILP32, ARM, PPC, PPC64) && t.IsApple():
		return MachO
	case t.is(PPC, PPC64) && t.OS == AIX:
		return XCOFF
	case t.Arch == SystemZ && t.OS == ZOS:
		return GOFF
	}
	return ELF
}

func (t Triple) is(archs ...Arch) bool {
	return slices.Contains(archs, t.Arch)
}

// osVersion returns the major and minor version that follow the system's name.
func (t Triple) osVersion() (major, minor int) {
	version := strings.TrimLeft(t.osName, "abcdefghijklmnopqrstuvwxyz")
	first, rest, _ := strings.Cut(version, ".")
	second, _, _ := strings.Cut(rest, ".")
	major, _ = strconv.Atoi(first) // a missing number counts as 0
	minor, _ = strconv.Atoi(second)
	return major, minor
}

// IsGPU reports whether code runs in lockstep groups of threads, so that
// branches can diverge and there is no C library.
func (t Triple) IsGPU() bool {
	return t.is(AMDGCN, R600, NVPTX, NVPTX64, SPIR, SPIR64, SPIRV, SPIRV32, SPIRV64, DXIL)
}

// IsApple reports whether the system is one of Apple's.
func (t Triple) IsApple() bool {
	return t.OS == Darwin || t.OS == MacOS || t.OS == IOS || t.OS == OtherApple
}

// IsMSVC reports whether the target uses Microsoft's ABI and C library.
func (t Triple) IsMSVC() bool { return t.OS == Windows && (t.Env == MSVC || t.Env == UnknownEnv) }

// IsX86 reports whether the architecture is x86, in either width.
func (t Triple) IsX86() bool { return t.is(X86, X86_64) }

// IsAArch64 reports whether the architecture is any form of AArch64.
func (t Triple) IsAArch64() bool { return t.is(AArch64, AArch64BE, AArch64ILP32) }

// IsRISCV reports whether the architecture is any form of RISC-V.
func (t Triple) IsRISCV() bool { return t.is(RISCV32, RISCV32BE, RISCV64, RISCV64BE) }

// IsWasm reports whether the architecture is WebAssembly.
func (t Triple) IsWasm() bool { return t.is(Wasm32, Wasm64) }

func (t Triple) isMusl() bool { return Musl <= t.Env && t.Env <= MuslX32 }

func (t Triple) isGNU() bool { return GNU <= t.Env && t.Env <= GNUX32 }
