package ir

import (
	"slices"
	"strconv"
)

// keywordOf returns the keyword of a member of an enumeration, or "" if it has none.
func keywordOf[E ~uint8 | ~uint16](keywords []string, e E) string {
	if int(e) >= len(keywords) {
		return ""
	}
	return keywords[e]
}

func parseKeyword[E ~uint8 | ~uint16](keywords []string, keyword string) (E, bool) {
	if i := slices.Index(keywords, keyword); i >= 0 && keyword != "" {
		return E(i), true
	}
	return 0, false
}

// An Ordering is the strength of an atomic operation.
type Ordering uint8

// The orderings.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

var orderingNames = []string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

// String returns o's keyword.
func (o Ordering) String() string { return keywordOf(orderingNames, o) }

// ParseOrdering returns the ordering that has this keyword.
func ParseOrdering(keyword string) (Ordering, bool) {
	return parseKeyword[Ordering](orderingNames, keyword)
}

// An RMWOp is the operation of an atomicrmw.
type RMWOp uint8

// The operations of atomicrmw.
const (
	RMWXchg RMWOp = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFMaximum
	RMWFMinimum
)

var rmwNames = []string{
	"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
	"uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
}

// String returns op's keyword.
func (op RMWOp) String() string { return keywordOf(rmwNames, op) }

// ParseRMWOp returns the operation that has this keyword.
func ParseRMWOp(keyword string) (RMWOp, bool) { return parseKeyword[RMWOp](rmwNames, keyword) }

// TakesFloats reports whether op is floating-point arithmetic.
func (op RMWOp) TakesFloats() bool { return op >= RMWFAdd && op <= RMWFMin || op >= RMWFMaximum }

// A TailKind says whether a call may or must reuse its caller's frame.
type TailKind uint8

// The tail-call markers.
const (
	TailUnmarked TailKind = iota
	Tail
	MustTail
	NoTail
)

var tailNames = []string{"", "tail", "musttail", "notail"}

// String returns k's keyword.
func (k TailKind) String() string { return keywordOf(tailNames, k) }

// A CallConv is a calling convention, by LLVM's number.
type CallConv uint16

// The calling conventions that are not particular to a target.
const (
	ConvC         CallConv = 0
	ConvFast      CallConv = 8
	ConvCold      CallConv = 9
	ConvSwift     CallConv = 16
	ConvTail      CallConv = 18
	ConvSwiftTail CallConv = 20

	MaxCallConv CallConv = 1023
)

var callConvNames = []string{
	0: "ccc", 8: "fastcc", "coldcc", "ghccc", 13: "anyregcc", "preserve_mostcc", "preserve_allcc", "swiftcc",
	"cxx_fast_tlscc", "tailcc", "cfguard_checkcc", "swifttailcc", "preserve_nonecc",
	64: "x86_stdcallcc", "x86_fastcallcc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc", "msp430_intrcc",
	"x86_thiscallcc", "ptx_kernel", "ptx_device",
	75: "spir_func", "spir_kernel", "intel_ocl_bicc", "x86_64_sysvcc", "win64cc", "x86_vectorcallcc", "hhvmcc",
	"hhvm_ccc", "x86_intrcc", "avr_intrcc", "avr_signalcc",
	87: "amdgpu_vs", "amdgpu_gs", "amdgpu_ps", "amdgpu_cs", "amdgpu_kernel", "x86_regcallcc", "amdgpu_hs",
	95: "amdgpu_ls", "amdgpu_es", "aarch64_vector_pcs", "aarch64_sve_vector_pcs",
	100: "amdgpu_gfx", 102: "aarch64_sme_preservemost_from_x0", "aarch64_sme_preservemost_from_x2",
	"amdgpu_cs_chain", "amdgpu_cs_chain_preserve", "m68k_rtdcc", "graalcc",
	110: "riscv_vector_cc", "aarch64_sme_preservemost_from_x1",
	"riscv_vls_cc(32)", "riscv_vls_cc(64)", "riscv_vls_cc(128)", "riscv_vls_cc(256)", "riscv_vls_cc(512)",
	"riscv_vls_cc(1024)", "riscv_vls_cc(2048)", "riscv_vls_cc(4096)", "riscv_vls_cc(8192)", "riscv_vls_cc(16384)",
	"riscv_vls_cc(32768)", "riscv_vls_cc(65536)",
	"amdgpu_gfx_whole_wave", "cheriot_compartmentcallcc", "cheriot_compartmentcalleecc", "cheriot_librarycallcc",
}

// String returns cc as it is written.
func (cc CallConv) String() string {
	if name := keywordOf(callConvNames, cc); name != "" {
		return name
	}
	return "cc" + strconv.Itoa(int(cc))
}

// ParseCallConv returns the calling convention that has this keyword.
func ParseCallConv(keyword string) (CallConv, bool) {
	return parseKeyword[CallConv](callConvNames, keyword)
}
