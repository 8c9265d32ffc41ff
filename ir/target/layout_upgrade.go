package target

import (
	"slices"
	"strings"
)

// UpgradeDataLayout adds to a layout what the target has specified since older
// versions of LLVM wrote it. LLVM does this to bitcode, and leaves the layout
// of a text module as it is written.
func (t Triple) UpgradeDataLayout(layout string) string {
	var s specs
	if layout != "" {
		s = strings.Split(layout, "-")
	}
	switch t.Arch {
	case AMDGCN, R600:
		s.upgradeAMDGPU(t.Arch == AMDGCN)
	case SPIR, SPIR64, SPIRV32, SPIRV64:
		s.ensure("G", "G1")
	case LoongArch64, RISCV64, RISCV64BE:
		s.replace("n64", "n32:64")
	case AArch64, AArch64BE, AArch64ILP32:
		if len(s) > 0 {
			s.ensure("Fn32", "Fn32")
		}
		s.addMixedPointers()
	case MIPS64, MIPS64LE:
		if s.index("m:m") < 0 {
			s.alignInt128()
		}
	case SPARC, SPARCLE, SPARC64, PPC64, PPC64LE, Wasm32, Wasm64:
		s.alignInt128()
	case X86, X86_64:
		s.upgradeX86(t)
	}
	if t.OS == AIX && t.is(PPC, PPC64) && len(s) > 0 && s.index("f64:32:64") < 0 {
		at := s.index("S128")
		if at < 0 {
			at = len(s)
		}
		s = slices.Insert(s, at, "f64:32:64")
	}
	return strings.Join(s, "-")
}

// specs is a data layout cut at its dashes.
type specs []string

// index returns the place of the first spec that begins with prefix, or -1.
func (s specs) index(prefix string) int {
	return slices.IndexFunc(s, func(spec string) bool { return strings.HasPrefix(spec, prefix) })
}

// ensure appends spec unless one begins with prefix.
func (s *specs) ensure(prefix, spec string) {
	if s.index(prefix) < 0 {
		*s = append(*s, spec)
	}
}

func (s specs) replace(old, spec string) {
	if i := slices.Index(s, old); i >= 0 {
		s[i] = spec
	}
}

func (s *specs) alignInt128() {
	if i := slices.Index(*s, "i64:64"); i >= 0 && s.index("i128:128") < 0 {
		*s = slices.Insert(*s, i+1, "i128:128")
	}
}

// addMixedPointers applies to layouts that begin the way clang's do.
func (s *specs) addMixedPointers() {
	if len(*s) < 3 || !strings.EqualFold((*s)[0], "e") || s.index("m:") != 1 || s.index("p270:") >= 0 {
		return
	}
	at := 2
	if (*s)[at] == "p:32:32" && len(*s) > 3 {
		at++
	}
	*s = slices.Insert(*s, at, strings.Split(mixedPointers[1:], "-")...)
}

func (s *specs) upgradeX86(t Triple) {
	s.addMixedPointers()
	if t.OS != IAMCU && len(*s) > 0 && (*s)[0] == "e" && s.index("i128:128") < 0 {
		// It goes after the mangling, pointers and integers, if those come first.
		leading := func(spec string) bool { return spec != "" && strings.Contains("mpi", spec[:1]) }
		at := 1
		for at < len(*s) && leading((*s)[at]) {
			at++
		}
		if !slices.ContainsFunc((*s)[at:], leading) {
			*s = slices.Insert(*s, at, "i128:128")
		}
	}
	if t.IsMSVC() && t.Arch == X86 {
		s.replace("f80:32", "f80:128")
	}
}

func (s *specs) upgradeAMDGPU(buffers bool) {
	if s.index("m:e") < 0 {
		*s = slices.Insert(*s, 0, "m:e")
	}
	s.ensure("G", "G1")
	if buffers {
		s.ensure("ni", "ni:7:8:9")
		s.replace("ni:7", "ni:7:8:9")
		s.replace("ni:7:8", "ni:7:8:9")
		s.ensure("p7", bufferPointer)
		s.replace("p8:128:128", bufferRsrc)
		s.ensure("p8", bufferRsrc)
		s.ensure("p9", bufferStrided)
	}
}
